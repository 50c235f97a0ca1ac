# shellcheck shell=bash
# The toolchains and test runners of Java and Kotlin.

# Where proctor looks for jars, beside a folder on PATH.
JARS=$TOOLS/share/proctor/jars

# copy_jars NAME FOLDER [OPTION...] fills the folder with what scripts/setup/jvm/NAME.xml lists.
copy_jars() {
  local list=scripts/setup/jvm/$1.xml folder=$2
  ! cmp -s "$list" "$folder/installed.xml" || return 0
  command -v mvn >/dev/null || install_packages maven
  echo "dev: installing $list" >&2
  rm -f "$folder"/*.jar
  mvn --quiet --batch-mode --file "$list" dependency:copy-dependencies -DexcludeTransitive \
    -DoutputDirectory="$folder" "${@:3}"
  cp "$list" "$folder/installed.xml"
}

# Debian's own Kotlin is 1.3.
install_kotlin() {
  local home=$TOOLS/kotlinc found
  found=$(command -v kotlinc) || true
  if [[ -n $found && $found != "$TOOLS"/* ]] && ! dpkg-query -S "$found" &>/dev/null; then return; fi
  copy_jars kotlin "$home/lib" -Dmdep.stripVersion
  sed -n 's|.*<kotlin>\(.*\)</kotlin>|\1|p' scripts/setup/jvm/kotlin.xml >"$home/build.txt"
  # The name by which the compiler's manifest asks for it.
  cp "$home/lib/annotations.jar" "$home/lib/annotations-13.0.jar"
  install -D scripts/setup/jvm/kotlinc "$home/bin/kotlinc"
  link_tool "$home/bin/kotlinc"
}

install_java() {
  command -v javac >/dev/null || install_packages default-jdk-headless
  copy_jars jars "$JARS"
}

setup_jvm() {
  install_java
  install_kotlin
}
