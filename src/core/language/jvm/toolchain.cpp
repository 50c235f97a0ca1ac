#include "core/language/jvm/toolchain.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "core/language/jvm/class_archive.h"
#include "core/language/jvm/compile_server.h"

namespace proctor::jvm {
namespace {

// What the JVM holds outside its heap: its own code, classes, and the JIT's work.
constexpr Bytes beside_heap = 56_MiB;

std::string class_path(std::vector<std::string> jars) {
  jars.emplace_back(sandbox::drivers_folder);
  return join(jars, ":");
}

sandbox::Finished compile_driver(const Jdk& jdk, const sandbox::BoxSpec& spec) {
  sandbox::Job job{.command = jdk.command({"-XX:TieredStopAtLevel=1", "-Xmx512m", "-m",
                                           "jdk.compiler/com.sun.tools.javac.Main", "-proc:none",
                                           "-XDstringConcat=inline", "-d", "classes"}),
                   .files = guest_files("jvm"),
                   .memory = compiled::compile_memory,
                   .collect = "classes"};
  for (const File& file : job.files) job.command.push_back(file.name);
  sandbox::Box box(spec);
  return sandbox::run_to_end(box, job, compiled::compile_time);
}

class JvmRuntime : public Runtime {
 public:
  JvmRuntime(const JvmToolchain& toolchain, RuntimeOptions options)
      : toolchain_(toolchain), options_(std::move(options)), archive_(toolchain) {
    for (const auto* paths : {&toolchain.jdk.visible, &toolchain.visible}) {
      options_.box.visible.insert(options_.box.visible.end(), paths->begin(), paths->end());
    }
  }

  Build build(const BuildRequest& request) override {
    if (!box_) open_boxes();
    compiled::Inputs inputs(request, toolchain_.extension);
    Value::List sources;
    for (const compiled::Source& source : inputs.sources) sources.emplace_back(source.fields());
    Value::Map message = {{"purpose", compiled::purpose_name(request.purpose)},
                          {"sources", std::move(sources)},
                          {"entry", request.tests != nullptr ? request.tests->entry : ""}};

    const std::variant<Value, CompileError> reply = server_->ask(message);
    if (const auto* error = std::get_if<CompileError>(&reply)) return *error;
    const Value& answer = std::get<Value>(reply);
    if (answer.at(0).text() == "rejected") return CompileError{answer.at(1).text()};
    if (answer.at(0).text() == "bad_tests") throw InputError(answer.at(1).text());
    if (std::exchange(first_, false) && !options_.batch && archive_.path().empty()) {
      archive_.count_start(options_.box, server_job(), message);
    }

    message.emplace_back("classes", answer.at(1));
    message.emplace_back("main", answer.at(2));
    message.emplace_back("stack", compiled::stack_size(request.memory).count);
    return Program{.box = &*box_,
                   .job = {.command = run_command(request),
                           .files = std::move(inputs.data),
                           .memory = request.memory},
                   .request = std::move(message)};
  }

 private:
  void open_boxes() {
    sandbox::BoxSpec& spec = options_.box;
    spec.drivers = sandbox::Drivers(
        toolchain_.driver.files(cat(guest_digest("jvm"), toolchain_.jdk.stamp()),
                                [&] { return compile_driver(toolchain_.jdk, spec); }));
    server_.emplace(spec, server_job(), archive_.path());
    box_.emplace(spec);
  }

  sandbox::Job server_job() const {
    // The optimising JIT would not earn its keep in thousands of compiles.
    std::vector<std::string> command = toolchain_.jdk.command(
        {"-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=160m", "-Xms256m", "-Xmn128m",
         "-Xmx1400m", "-Xss16m", "-XX:MetaspaceSize=256m", "-XX:+UnlockDiagnosticVMOptions",
         "-XX:-BytecodeVerificationRemote", "-cp", class_path(toolchain_.compiler_jars),
         "proctor.compiler.CompileServer"});
    command.insert(command.end(), toolchain_.server_arguments.begin(),
                   toolchain_.server_arguments.end());
    return {.command = std::move(command), .memory = compiled::compile_memory};
  }

  // The heap is as large as fits the limit, so that garbage alone never exceeds it. Most of it is
  // the old generation, which is where a large array must fit. It starts smaller, so that garbage
  // is collected before it takes the room of a deep stack.
  std::vector<std::string> run_command(const BuildRequest& request) const {
    const std::uint64_t memory = std::max(request.memory, 72_MiB).count;
    const std::uint64_t heap = (memory - memory / 64 - beside_heap.count) >> 20U;
    const std::uint64_t young = std::min<std::uint64_t>(heap / 8, 128);
    return toolchain_.jdk.command(
        {cat("-Xmx", heap, 'm'), cat("-Xms", std::min<std::uint64_t>(heap / 3, 512), 'm'),
         cat("-Xmn", young, 'm'), "-Xss16m", "-ea",
         // A failure without its frames could not be put down to the solution or the tests.
         "-XX:-OmitStackTraceInFastThrow", "-cp", class_path(toolchain_.library_jars),
         "proctor.Driver"});
  }

  const JvmToolchain& toolchain_;
  RuntimeOptions options_;
  ClassArchive archive_;
  bool first_ = true;
  std::optional<CompileServer> server_;
  std::optional<sandbox::Box> box_;
};

}  // namespace

std::unique_ptr<Runtime> JvmToolchain::make_runtime(const RuntimeOptions& options) const {
  return std::make_unique<JvmRuntime>(*this, options);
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
  shell.tools.push_back({"kotlin", tool("java", "",
                                        {home, "-cp", jars + "/kotlin-runner.jar",
                                         "org.jetbrains.kotlin.runner.Main"})});
  return shell;
}

}  // namespace proctor::jvm
