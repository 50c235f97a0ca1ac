#include "core/language/jvm/jdk.h"

#include <charconv>

#include "core/base/text.h"
#include "core/language/language.h"
#include "core/language/probe.h"

namespace proctor::jvm {
namespace {

constexpr int oldest_feature = 11;
constexpr const char* install_command = "sudo apt-get install default-jdk-headless";

// The rest of the line after `start`.
std::string_view line_after(std::string_view text, std::string_view start) {
  const std::size_t at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find('\n'));
}

bool is_home(const std::string& folder) {
  return !folder.empty() && exists(folder + "/lib/modules") && exists(folder + "/bin/java");
}

std::string home_of(std::string_view program) {
  const std::optional<std::string> path = find_on_path(program);
  if (!path) return "";
  std::string home = parent(parent(real_path(*path)));
  if (is_home(home)) return home;
  // A version manager's shim.
  const std::string prefix = program == "javac" ? "-J" : "";
  return probe(
      {*path, prefix + "-XshowSettings:properties", prefix + "-version"},
      [](std::string_view output) { return real_path(shown_property(output, "java.home")); });
}

// "" for a runtime without the compiler's module.
std::string compiler_version(const std::string& home) {
  if (const std::optional<std::string> release = try_read_file(home + "/release")) {
    if (contains(*release, "jdk.compiler")) {
      return std::string(split(line_after(*release, "JAVA_VERSION=\""), '"').at(0));
    }
  }
  return probe({home + "/bin/java", "--list-modules"}, [](std::string_view output) {
    return std::string(line_after(output, "jdk.compiler@"));
  });
}

std::vector<std::string> needed_paths(const std::string& home) {
  std::vector<std::string> paths = {home};
  // Distributions move the settings to /etc and the time zones to /usr/share, and leave links.
  const std::string security = real_path(home + "/conf/security/java.security");
  if (!security.empty()) paths.push_back(parent(parent(security)));
  for (const char* file : {"jvm.cfg", "tzdb.dat", "security/default.policy"}) {
    paths.push_back(cat(home, "/lib/", file));
  }
  // Conda keeps these beside the JDK.
  for (const char* library : {"libz.so.1", "libstdc++.so.6", "libgcc_s.so.1"}) {
    paths.push_back(cat(parent(home), '/', library));
  }
  return paths;
}

std::optional<Jdk> usable_jdk(const std::string& folder) {
  Jdk jdk{.home = real_path(folder)};
  if (!is_home(jdk.home)) return std::nullopt;
  jdk.version = compiler_version(jdk.home);
  int feature = 0;
  std::from_chars(jdk.version.data(), jdk.version.data() + jdk.version.size(), feature);
  if (feature < oldest_feature) return std::nullopt;
  jdk.visible = needed_paths(jdk.home);
  return jdk;
}

}  // namespace

std::string Jdk::stamp() const { return file_stamp(home + "/lib/modules"); }

std::vector<std::string> Jdk::command(const std::vector<std::string>& arguments) const {
  std::vector<std::string> words = {
      java(), "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:-UseContainerSupport",
      // The same number of threads on any machine.
      "-XX:ActiveProcessorCount=2",
      // No handler for SIGTERM, so that the keeper can tell one from outside.
      "-Xrs",
      // The JVM's own messages would be taken for the program's output.
      "-Xlog:disable", "-XX:+DisplayVMOutputToStderr",
      // With reserved pages, an overflow of a deep stack costs several times its size in memory.
      "-XX:StackReservedPages=0", "-Djava.io.tmpdir=.", "-Dfile.encoding=UTF-8",
      "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8", "-Duser.language=en",
      "-Duser.country=US"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

Jdk find_jdk(const std::string& fallback_home) {
  for (const char* program : {"javac", "java"}) {
    if (std::optional<Jdk> jdk = usable_jdk(home_of(program))) return *jdk;
  }
  for (const std::string& home : {environment("JAVA_HOME"), fallback_home}) {
    if (std::optional<Jdk> jdk = usable_jdk(home)) return *jdk;
  }
  throw MissingToolchain(cat("no JDK of version ", oldest_feature, " or later is on PATH"),
                         install_command);
}

std::string shown_property(std::string_view output, std::string_view name) {
  return std::string(trim(line_after(output, cat(' ', name, " = "))));
}

}  // namespace proctor::jvm
