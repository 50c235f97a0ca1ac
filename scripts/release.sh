# shellcheck shell=bash
# ./dev release: a tarball and a manylinux wheel that run wherever glibc is 2.28 or newer.

# Prints the path of the compiler.
install_release_compiler() {
  local prefix=$TOOLS/release subdir specs
  subdir=$(uname -m | sed 's/x86_64/64/')
  if ! cmp -s packaging/release-tools.txt "$prefix/installed"; then
    command -v micromamba >/dev/null || die "a release needs micromamba, for an old glibc to link with"
    mapfile -t specs < <(sed "/^#/d; s/SUBDIR/$subdir/" packaging/release-tools.txt)
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${specs[@]}" >&2 ||
      die "could not install ${specs[*]}"
    # Otherwise the program would look for libraries in this folder, on every user's machine.
    sed -i 's/%{!static:-rpath [^}]*}//' "$prefix"/lib/gcc/*/*/specs
    cp packaging/release-tools.txt "$prefix/installed"
  fi
  echo "$prefix/bin/$(uname -m)-conda-linux-gnu-g++"
}

# The sysroot gives only the C library. The kernel's headers there are too old, so the system's
# come first; those of other libraries come last, where they cannot hide the sysroot's.
release_flags() {
  local multiarch kernel=$PWD/build-release/kernel
  multiarch=/usr/include/$(c++ -print-multiarch)
  mkdir -p "$kernel"
  ln -sf /usr/include/linux /usr/include/asm-generic "$multiarch/asm" "$kernel/"
  echo "-isystem $kernel -idirafter /usr/include -idirafter $multiarch"
}

release() {
  local compiler flags platform version name
  install_packages "${BUILD_PACKAGES[@]}"
  use_python_tools packaging/release-requirements.txt
  compiler=$(install_release_compiler)
  flags=$(release_flags)
  platform=manylinux_2_28_$(uname -m)

  rm -rf build-release/wheel
  cc -O2 -fPIC -c packaging/old_glibc.c -o build-release/old_glibc.o
  CXX=$compiler CXXFLAGS=$flags python3 -m pip wheel . --quiet --no-deps --no-build-isolation \
    --wheel-dir build-release/wheel --config-settings build-dir=build-release \
    --config-settings "cmake.define.CMAKE_EXE_LINKER_FLAGS=$PWD/build-release/old_glibc.o" \
    --config-settings "cmake.define.CMAKE_LIBRARY_ARCHITECTURE=$(c++ -print-multiarch)"
  # Fails if the program needs a newer symbol than the platform has.
  auditwheel repair --only-plat --plat "$platform" --wheel-dir dist build-release/wheel/*.whl

  version=$(build-release/proctor --version)
  name=proctor-${version##* }-linux-$(uname -m)
  rm -rf "build-release/$name" build-release/lib
  cp -r build/lib build-release/
  cmake --install build-release --component Unspecified --strip --prefix "$PWD/build-release/$name" >/dev/null
  tar --create --gzip --owner 0 --group 0 --file "dist/$name.tar.gz" --directory build-release "$name"
  ls dist/"$name".tar.gz dist/*"$platform".whl
}
