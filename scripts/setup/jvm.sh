# shellcheck shell=bash
# The toolchains and test runners of Java and Kotlin.

# Debian's own Kotlin is 1.3.
install_kotlin() {
  local conda
  command -v kotlinc >/dev/null && ! dpkg-query -S "$(command -v kotlinc)" &>/dev/null && return
  conda=$(command -v micromamba mamba conda | head -n 1) || true
  [[ -n $conda ]] || die "Kotlin 2 comes from conda-forge: install micromamba, mamba or conda first"
  "$conda" create --yes --quiet --prefix "$TOOLS/kotlin" --override-channels -c conda-forge \
    'kotlin>=2,<3'
  link_tool "$TOOLS/kotlin/bin/kotlinc"
}

install_java() {
  command -v javac >/dev/null || install_packages default-jdk-headless
}

setup_jvm() {
  install_java
  install_kotlin
}
