#pragma once

#include <string>
#include <vector>

namespace proctor::jvm {

/// A Java installation that has the compiler's module.
struct Jdk {
  std::string home;
  std::string version;               ///< "17.0.15".
  std::vector<std::string> visible;  ///< What a box must show for it to run.

  std::string java() const { return home + "/bin/java"; }
  /// Changes when the installation does. For cache keys.
  std::string stamp() const;
  /// `java` with the options that every use here shares.
  std::vector<std::string> command(const std::vector<std::string>& arguments) const;
};

/// That of `javac` or `java` on PATH, or else of JAVA_HOME, or else `fallback_home`.
/// Throws MissingToolchain.
Jdk find_jdk(const std::string& fallback_home = "");

/// The value of a system property in the output of `-XshowSettings:properties`, or "".
std::string shown_property(std::string_view output, std::string_view name);

}  // namespace proctor::jvm
