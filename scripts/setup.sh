# shellcheck shell=bash
# shellcheck disable=SC2034  # ./dev uses the lists.
# What ./dev installs, and how. Debian packages go to the system, everything else to .tools/.

# "a|b" is whichever of the two the distribution has.
BUILD_PACKAGES=(
  g++ cmake ninja-build ccache python3 python3-venv
  libcli11-dev nettle-dev zlib1g-dev libgtest-dev librapidcheck-dev
  libboost-dev libsqlite3-dev
  libcurl4-openssl-dev
)
TEST_PACKAGES=(fish man-db zsh curl dpkg-dev file openssl)
LINT_PACKAGES=(clang-format-19 'clang-tidy-22|clang-tidy-19' git shellcheck)

TOOLS=${PROCTOR_TOOLS:-$PWD/.tools}
PATH=$TOOLS/bin:$PATH

die() {
  echo "dev: $*" >&2
  exit 3
}

is_installed() {
  local name
  for name in ${1//|/ }; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) != installed ]] || return 0
  done
  return 1
}

first_available() {
  local name
  for name in ${1//|/ }; do
    [[ -z $(apt-cache madison "$name") ]] || break
  done
  echo "$name"
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "dev: not Debian or Ubuntu, so assuming the equivalents of: $*" >&2
    return
  fi
  local package missing=() chosen=() as_root=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! sudo -n true 2>/dev/null && ! { [[ -t 0 ]] && sudo -v; }; then
      die "install these first: sudo apt-get install ${missing[*]%%|*}"
    fi
  fi
  echo "dev: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  for package in "${missing[@]}"; do chosen+=("$(first_available "$package")"); done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${chosen[@]}" >/dev/null
}

# Puts a virtual environment with these requirements first on PATH.
use_python_tools() {
  local venv=$TOOLS/venv stamp
  stamp=$venv/installed-${1//\//-}
  install_packages python3 python3-venv
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  if ! cmp -s "$1" "$stamp"; then
    echo "dev: installing $1" >&2
    "$venv/bin/pip" install --quiet -r "$1"
    cp "$1" "$stamp"
  fi
  PATH=$venv/bin:$PATH
}

# Beside the program, where it looks first, and from where the .deb takes it.
supply_ruff() {
  local wanted folder=build/lib/proctor wheel=$TOOLS/ruff
  wanted=$(grep '^ruff==' requirements-dev.txt)
  [[ $("$folder/ruff" --version 2>/dev/null) != "${wanted/==/ }" ]] || return 0
  python3 -m venv "$wheel" && "$wheel/bin/pip" install --quiet --retries 1 "$wanted" &&
    install -D -m 644 "$wheel"/lib/*/site-packages/ruff-*/licenses/LICENSE "$folder/ruff.LICENSE" &&
    install "$wheel/bin/ruff" "$folder/ruff"
}

link_tool() {
  mkdir -p "$TOOLS/bin"
  ln -sf "$1" "$TOOLS/bin/"
}

# Each file NAME.sh there defines setup_NAME, which installs what one family of languages needs.
FAMILIES=()
for family in scripts/setup/*.sh; do
  # shellcheck source=/dev/null
  source "$family"
  FAMILIES+=("$(basename "$family" .sh)")
done

install_toolchains() {
  local family
  for family in "${FAMILIES[@]}"; do "setup_$family"; done
}
