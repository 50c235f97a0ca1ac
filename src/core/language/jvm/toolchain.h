#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/language/compiled.h"
#include "core/language/jvm/jdk.h"

namespace proctor::jvm {

/// A JDK and a compiler that runs on it. Java and Kotlin differ only in these fields.
class JvmToolchain : public Toolchain {
 public:
  std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options) const override;
  ShellTools shell_tools(Bytes memory) const override;
  std::vector<Extra> extras() const override;

  /// Adds the jars of `--library`, and the usual ones that are installed.
  void use_libraries(const ToolchainOptions& options);

  Jdk jdk;
  std::string_view extension;
  std::vector<std::string> visible;           ///< Beyond the JDK's own paths.
  std::vector<std::string> compiler_jars;     ///< The class path of the compile server.
  std::vector<std::string> server_arguments;  ///< See CompileServer.java.
  std::vector<std::string> library_jars;      ///< The class path of a program.
  compiled::Driver driver;
};

}  // namespace proctor::jvm
