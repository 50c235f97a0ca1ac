#include "core/language/jvm/toolchain.h"

#include "core/base/text.h"
#include "core/language/jvm/libraries.h"
#include "core/language/jvm/runtime.h"

namespace proctor::jvm {

std::unique_ptr<Runtime> JvmToolchain::make_runtime(const RuntimeOptions& options) const {
  return make_jvm_runtime(*this, options);
}

void JvmToolchain::use_libraries(const ToolchainOptions& options) {
  for (const std::string& jar : find_libraries(options.libraries)) {
    library_jars.push_back(jar);
    visible.push_back(jar);
  }
}

std::vector<Toolchain::Extra> JvmToolchain::extras() const {
  return describe_libraries(library_jars);
}

ShellTools JvmToolchain::shell_tools(Bytes memory) const {
  // Left alone, a JVM sizes its heap and its threads by the machine, not by the sandbox.
  const Recipe::Words options = {"-XX:+UseSerialGC", "-XX:-UsePerfData",
                                 "-XX:ActiveProcessorCount=2", cat("-Xmx", memory.count / 2)};
  const auto tool = [&](const char* name, const std::string& prefix,
                        const Recipe::Words& arguments = {}) {
    Recipe::Words command = {cat(jdk.home, "/bin/", name)};
    for (const std::string& option : options) command.push_back(prefix + option);
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
  };
  ShellTools shell{.tools = {{"java", tool("java", "")},
                             {"javac", tool("javac", "-J")},
                             {"jar", tool("jar", "-J")}},
                   .visible = jdk.visible};
  shell.visible.insert(shell.visible.end(), visible.begin(), visible.end());
  if (extension != ".kt") return shell;

  const std::string jars = parent(compiler_jars.at(0));
  const std::string home = "-Dkotlin.home=" + parent(jars);
  shell.tools.push_back({"kotlinc", tool("java", "",
                                         {"-XX:TieredStopAtLevel=1", home, "-cp", compiler_jars[0],
                                          "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"})});
  // Maven Central does not have the runner's jar.
  const std::string runner = jars + "/kotlin-runner.jar";
  const Recipe::Words run =
      exists(runner) ? Recipe::Words{home, "-cp", runner, "org.jetbrains.kotlin.runner.Main"}
                     : Recipe::Words{"-Xbootclasspath/a:" + join(library_jars, ":")};
  shell.tools.push_back({"kotlin", tool("java", "", run)});
  return shell;
}

}  // namespace proctor::jvm
