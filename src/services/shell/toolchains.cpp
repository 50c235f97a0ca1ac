#include "core/base/text.h"
#include "core/language/jvm/toolchain.h"
#include "core/language/node/toolchain.h"
#include "core/language/python/interpreter.h"
#include "services/shell/session.h"
#include "services/shell/shell.h"

// What is on the user's PATH is often a version manager's shim, or a wrapper that needs more than
// a session sees. So each tool is a short script that starts what the judge would.
namespace proctor::shell {
namespace {

using Words = std::vector<std::string>;

void add_program(Spec& spec, const char* name, const Words& command) {
  std::string script = "#!/bin/sh\nexec";
  for (const std::string& word : command) script += ' ' + as_word(word);
  std::erase_if(spec.programs, [&](const File& program) { return program.name == name; });
  spec.programs.push_back({name, script + " \"$@\"\n"});
}

void append(Words& to, const Words& more) { to.insert(to.end(), more.begin(), more.end()); }

void add_python(Spec& spec, const Interpreter& python) {
  append(spec.visible, python.visible);
  append(spec.hidden, python.data_sets);
  for (const char* name : {"python3", "python"}) add_program(spec, name, {python.path});
  for (const char* name : {"pip3", "pip"}) add_program(spec, name, {python.path, "-m", "pip"});
}

void add_typescript(Spec& spec, const ts::TypeScriptToolchain& typescript) {
  append(spec.visible, typescript.visible);
  add_program(spec, "node", {typescript.node});
  add_program(spec, "tsc", typescript.compiler);
}

void add_jvm(Spec& spec, const jvm::JvmToolchain& toolchain) {
  const jvm::Jdk& jdk = toolchain.jdk;
  append(spec.visible, jdk.visible);
  append(spec.visible, toolchain.visible);
  // Left alone, a JVM sizes its heap and its threads by the machine, not by the session.
  const Words options = {"-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=2",
                         cat("-Xmx", spec.limits.memory.count / 2)};
  const auto tool = [&](const char* name, const std::string& prefix, const Words& arguments = {}) {
    Words command = {cat(jdk.home, "/bin/", name)};
    for (const std::string& option : options) command.push_back(prefix + option);
    append(command, arguments);
    return command;
  };
  add_program(spec, "java", tool("java", ""));
  for (const char* name : {"javac", "jar"}) add_program(spec, name, tool(name, "-J"));
  if (toolchain.extension != ".kt") return;

  const std::string jars = parent(toolchain.compiler_jars.at(0));
  const std::string home = "-Dkotlin.home=" + parent(jars);
  add_program(spec, "kotlinc",
              tool("java", "",
                   {"-XX:TieredStopAtLevel=1", home, "-cp", toolchain.compiler_jars[0],
                    "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"}));
  add_program(spec, "kotlin",
              tool("java", "",
                   {home, "-cp", jars + "/kotlin-runner.jar", "org.jetbrains.kotlin.runner.Main"}));
}

}  // namespace

void add_toolchains(Spec& spec, const std::string& python) {
  for (const Language* language : languages()) {
    std::unique_ptr<Toolchain> found;
    try {
      found = language->find_toolchain({python});
    } catch (const MissingToolchain&) {
      continue;
    }
    const Toolchain* any = found.get();
    if (const auto* one = dynamic_cast<const Interpreter*>(any)) add_python(spec, *one);
    if (const auto* one = dynamic_cast<const jvm::JvmToolchain*>(any)) add_jvm(spec, *one);
    if (const auto* one = dynamic_cast<const ts::TypeScriptToolchain*>(any)) {
      add_typescript(spec, *one);
    }
  }
}

}  // namespace proctor::shell
