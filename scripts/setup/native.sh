# shellcheck shell=bash
# The toolchains and test runners of C, C++, Go and Rust.

setup_native() {
  install_packages g++ catch2 libgtest-dev
  command -v go >/dev/null || install_packages golang-go
  command -v rustc >/dev/null || install_packages rustc cargo
}
