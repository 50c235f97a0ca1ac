#include "core/language/jvm/libraries.h"

#include <algorithm>
#include <cctype>
#include <functional>

#include "core/base/text.h"

namespace proctor::jvm {
namespace {

constexpr int deepest_folder = 8;
constexpr std::size_t most_jars = 500;

struct Library {
  std::string_view name, package;
  std::string_view artifacts;  ///< Maven's coordinates, between spaces. The first has the package.
  bool usual = false;          ///< Also listed in scripts/setup/jvm/jars.xml.
};

constexpr Library libraries[] = {
    {"JUnit 4 and 5", "org.junit", "org.junit.platform:junit-platform-console-standalone:1.13.4",
     true},
    {"AssertJ", "org.assertj", "org.assertj:assertj-core:3.27.3 net.bytebuddy:byte-buddy:1.17.6",
     true},
    {"Hamcrest", "org.hamcrest", "org.hamcrest:hamcrest:2.2", true},
    {"javatuples", "org.javatuples", "org.javatuples:javatuples:1.2", true},
    {"org.json", "org.json", "org.json:json:20250517", true},
    {"RxJava 2", "io.reactivex",
     "io.reactivex.rxjava2:rxjava:2.2.21 org.reactivestreams:reactive-streams:1.0.4", true},
    {"Mockito", "org.mockito",
     "org.mockito:mockito-core:5.18.0 net.bytebuddy:byte-buddy:1.17.6 "
     "net.bytebuddy:byte-buddy-agent:1.17.6 org.objenesis:objenesis:3.3"},
    {"Guava", "com.google.common",
     "com.google.guava:guava:33.4.0-jre com.google.guava:failureaccess:1.0.2"},
    {"Gson", "com.google.gson", "com.google.code.gson:gson:2.11.0"},
    {"Jackson", "com.fasterxml.jackson",
     "com.fasterxml.jackson.core:jackson-databind:2.18.2 "
     "com.fasterxml.jackson.core:jackson-core:2.18.2 "
     "com.fasterxml.jackson.core:jackson-annotations:2.18.2"},
    {"Commons Lang", "org.apache.commons.lang3", "org.apache.commons:commons-lang3:3.17.0"},
    {"kotlinx.coroutines", "kotlinx.coroutines",
     "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.8.0"},
    // These have no one jar, or need a runner that is not here.
    {"Truth", "com.google.common.truth", ""},
    {"Apache Commons", "org.apache.commons", ""},
    {"jqwik", "net.jqwik", ""},
    {"Kotest", "io.kotest", ""},
    {"MockK", "io.mockk", ""},
    {"TestNG", "org.testng", ""},
    {"Spring", "org.springframework", ""},
    {"SLF4J", "org.slf4j", ""},
};

std::string users_folder() {
  const std::string data = environment("XDG_DATA_HOME");
  return (data.empty() ? environment("HOME") + "/.local/share" : data) + "/proctor/jars";
}

std::vector<std::string> installed_folders() {
  std::vector<std::string> folders = {users_folder()};
  const std::string path = environment("PATH");
  for (const std::string_view folder : split(path, ':')) {
    if (folder.starts_with('/')) folders.push_back(parent(folder) + "/share/proctor/jars");
  }
  // Where `./dev` puts them, seen from build/proctor.
  folders.push_back(parent(parent(real_path("/proc/self/exe"))) + "/.tools/share/proctor/jars");
  return folders;
}

/// "assertj-core" for assertj-core-3.25.1.jar.
std::string artifact_of(std::string_view jar) {
  std::string name = stem(jar);
  for (std::size_t at = 0; at + 1 < name.size(); ++at) {
    if (name[at] == '-' && std::isdigit(static_cast<unsigned char>(name[at + 1])) != 0)
      name.resize(at);
  }
  return name;
}

const std::string* find_artifact(const std::vector<std::string>& jars, std::string_view artifact) {
  const auto found = std::ranges::find(jars, artifact, artifact_of);
  return found == jars.end() ? nullptr : &*found;
}

void add_jars(const std::string& path, int depth, std::vector<std::string>& jars) {
  if (!is_folder(path)) {
    if (extension(path) == ".jar") jars.push_back(path);
  } else if (depth > 0 && base_name(path) != "node_modules") {
    for (const std::string& name : list_folder(path))
      add_jars(cat(path, '/', name), depth - 1, jars);
  }
  if (jars.size() > most_jars)
    throw InputError(cat("--library names more than ", most_jars, " jars"));
}

std::string install_command(const Library& library) {
  if (library.artifacts.empty()) return "its jars, given with --library";
  std::vector<std::string> commands;
  for (const std::string_view artifact : split(library.artifacts, ' ')) {
    commands.push_back(cat("mvn -q dependency:copy -Dartifact=", artifact, " -DoutputDirectory='",
                           users_folder(), '\''));
  }
  return join(commands, " && ");
}

}  // namespace

std::vector<std::string> find_libraries(const std::vector<std::string>& given) {
  std::vector<std::string> jars;
  for (const std::string& path : given) add_jars(path, deepest_folder, jars);
  const bool own_runner = has_junit(jars);
  const auto is_junit = [](const std::string& jar) { return base_name(jar).starts_with("junit"); };
  // Parts of JUnit that come without its launcher must not mix with the installed one.
  const auto parts = std::ranges::stable_partition(jars, std::not_fn(is_junit));
  const std::vector<std::string> junit_parts(parts.begin(), parts.end());
  if (!own_runner) jars.erase(parts.begin(), parts.end());

  std::vector<std::string> installed;
  for (const std::string& folder : installed_folders()) add_jars(folder, 1, installed);
  // The runner's jar holds an old Hamcrest, so it comes last.
  std::ranges::stable_partition(installed, std::not_fn(is_junit));
  for (const std::string& jar : installed) {
    if (find_artifact(jars, artifact_of(jar)) == nullptr && !(own_runner && is_junit(jar))) {
      jars.push_back(real_path(jar));
    }
  }
  if (!own_runner) jars.insert(jars.end(), junit_parts.begin(), junit_parts.end());
  for (const std::string& jar : jars) {
    if (contains(jar, ":")) throw InputError("the JVM cannot take a path with a colon: " + jar);
  }
  return jars;
}

std::vector<Toolchain::Extra> describe_libraries(const std::vector<std::string>& jars) {
  std::vector<Toolchain::Extra> extras;
  for (const Library& library : libraries) {
    if (!library.usual) continue;
    const std::string_view artifact = split(split(library.artifacts, ' ').at(0), ':').at(1);
    const std::string* jar = find_artifact(jars, artifact);
    std::string version;
    if (jar != nullptr) {
      const std::string name = stem(*jar);
      version = name == artifact ? "installed" : name.substr(artifact.size() + 1);
    }
    extras.push_back({std::string(library.name), version, install_command(library)});
  }
  return extras;
}

bool has_junit(const std::vector<std::string>& jars) {
  return find_artifact(jars, "junit-platform-console-standalone") != nullptr ||
         find_artifact(jars, "junit-platform-launcher") != nullptr;
}

bool can_rehearse(const std::vector<std::string>& jars) {
  return find_artifact(jars, "junit-platform-console-standalone") != nullptr &&
         find_artifact(jars, "assertj-core") != nullptr;
}

std::vector<std::string> known_packages() {
  std::vector<std::string> packages;
  for (const Library& library : libraries) packages.emplace_back(library.package);
  return packages;
}

MissingToolchain missing_library(std::string_view package) {
  const Library& library = *std::ranges::find(libraries, package, &Library::package);
  return {cat("the tests need ", library.name, ", which was not found"), install_command(library)};
}

}  // namespace proctor::jvm
