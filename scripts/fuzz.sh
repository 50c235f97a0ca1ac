# shellcheck shell=bash
# Builds and runs the fuzz targets of each language.

# fuzz_one NAME SECONDS COMMAND... ends the command with a corpus folder and libFuzzer's options.
fuzz_one() {
  local corpus=build-fuzz/corpus/$1 seconds=$2
  echo "== $1"
  shift 2
  mkdir -p "$corpus"
  "$@" "$corpus" -max_total_time="$seconds" -artifact_prefix=build-fuzz/ -timeout=20 \
    -verbosity=0 -print_final_stats=1
}

fuzz_cpp() {
  local target targets
  install_packages "${BUILD_PACKAGES[@]}" clang-19 libclang-rt-19-dev
  cmake -S . -B build-fuzz -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 \
    -DPROCTOR_FUZZ=ON -DPROCTOR_TESTS=OFF
  mapfile -t targets < <(sources '*_fuzz.cpp' | xargs basename -s .cpp)
  ninja -C build-fuzz -j "$(nproc)" "${targets[@]}"
  for target in "${targets[@]}"; do fuzz_one "$target" "$1" "build-fuzz/fuzz/$target"; done
}

fuzz_python() {
  use_python_tools fuzz/requirements.txt
  fuzz_one frames_fuzz "$1" python3 fuzz/frames_fuzz.py
}

fuzz_java() {
  local version=0.30.0 classes=build-fuzz/java target name jar path
  install_java
  path=$classes:$TOOLS/kotlinc/lib/kotlin-stdlib.jar
  for jar in jazzer jazzer-api; do
    path+=:$TOOLS/jazzer/$jar-$version.jar
    [[ ! -f $TOOLS/jazzer/$jar-$version.jar ]] || continue
    command -v mvn >/dev/null || install_packages maven
    mvn --quiet --batch-mode dependency:copy -DoutputDirectory="$TOOLS/jazzer" \
      -Dartifact="com.code-intelligence:$jar:$version"
  done
  javac -d "$classes" -sourcepath guest/jvm fuzz/*.java
  for target in proctor.compiler.ClassFileFuzz proctor.link.LinkFuzz; do
    name=${target##*.}
    mkdir -p "build-fuzz/corpus/$name"
    java -cp "$path" "$target" "build-fuzz/corpus/$name"
    fuzz_one "$name" "$1" java -cp "$path" com.code_intelligence.jazzer.Jazzer \
      --target_class="$target" --instrumentation_includes='proctor.**' --reproducer_path=build-fuzz
  done
}

# Not guided by coverage: Jazzer.js needs a newer C library than Debian 12's.
fuzz_typescript() {
  install_typescript
  install_npm
  [[ -d $TOOLS/fast-check/node_modules/fast-check ]] ||
    npm install --silent --prefix "$TOOLS/fast-check" fast-check@4
  install_packages_of guest/node
  tsc -p guest/node --noEmit false --outDir build-fuzz/typescript
  local target
  for target in fuzz/*_fuzz.js; do
    echo "== $(basename "$target" .js)"
    NODE_PATH=$TOOLS/fast-check/node_modules node "$target" "$1"
  done
}
