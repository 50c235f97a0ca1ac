# shellcheck shell=bash
# pytest, for interpreters that have none. It goes beside the program, from where the .deb takes it.
setup_python() {
  local wanted folder=build/lib/proctor/python venv=$TOOLS/pip
  wanted=$(grep '^pytest==' requirements-dev.txt)
  [[ ! -d $folder/${wanted/==/-}.dist-info ]] || return 0
  rm -rf "$folder"
  # Python 3.10 needs the last two, whichever Python installs them. Later tomlis are compiled.
  python3 -m venv "$venv" &&
    "$venv/bin/pip" install --quiet --retries 1 --target "$folder" "$wanted" exceptiongroup "tomli<2.2" &&
    rm -rf "${folder:?}/bin"
}
