#include "core/language/jvm/runtime.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "core/language/jvm/class_archive.h"
#include "core/language/jvm/compile_server.h"
#include "core/language/jvm/libraries.h"
#include "core/language/jvm/project.h"
#include "core/value/wire.h"

namespace proctor::jvm {
namespace {

using Words = std::vector<std::string>;

// What the JVM holds outside its heap: its own code, classes, and the JIT's work.
constexpr Bytes beside_heap = 56_MiB;
// Tests of locking start a thousand threads, and each has a twin in a sealed solution.
constexpr int tasks_under_test = 1280;

std::string class_path(Words jars, std::string_view drivers = sandbox::drivers_folder) {
  jars.emplace_back(drivers);
  return join(jars, ":");
}

std::string driver_key(const JvmToolchain& toolchain) {
  return cat(guest_digest("jvm"), toolchain.jdk.stamp(),
             has_junit(toolchain.library_jars) ? "+" : "-",
             can_rehearse(toolchain.library_jars) ? "+" : "-");
}

sandbox::Finished compile_driver(const JvmToolchain& toolchain, const sandbox::BoxSpec& spec) {
  // Only the runner's jars, so that a damaged library is reported by the compile server.
  Words jars = toolchain.library_jars;
  std::erase_if(jars, [](const std::string& jar) {
    return !base_name(jar).starts_with("junit") && !base_name(jar).starts_with("assertj");
  });
  sandbox::Job job{.command = toolchain.jdk.command(
                       {"-XX:TieredStopAtLevel=1", "-Xmx512m", "-m",
                        "jdk.compiler/com.sun.tools.javac.Main", "-proc:none", "-nowarn",
                        "-XDstringConcat=inline", "-cp", class_path(jars, "."), "-d", "classes"}),
                   .files = guest_files("jvm"),
                   .memory = compiled::compile_memory,
                   .collect = "classes"};
  for (const File& file : job.files) {
    if (file.name.starts_with("proctor/junit/") && !has_junit(jars)) continue;
    if (file.name.ends_with("/Rehearsal.java") && !can_rehearse(jars)) continue;
    job.command.push_back(file.name);
  }
  sandbox::Box box(spec);
  return sandbox::run_to_end(box, job, compiled::compile_time);
}

Value::Map compile_request(const BuildRequest& request, const Project& project) {
  Value::Map message = {{"purpose", purpose_name(request.purpose)}, {"sources", project.sources}};
  if (const TestProgram* tests = request.tests) {
    message.insert(message.end(), {{"entry", tests->entry},
                                   {"runner", tests->runner},
                                   {"runs_switched_off", tests->runs_switched_off},
                                   {"reference", project.reference},
                                   {"one_folder", project.one_folder},
                                   {"known_packages", Value::strings(known_packages())}});
  }
  return message;
}

/// Of two files with one name, the later is kept.
std::vector<File> merged(std::initializer_list<const std::vector<File>*> lists) {
  std::vector<File> files;
  for (const std::vector<File>* list : lists) {
    for (const File& file : *list) {
      std::erase_if(files, [&](const File& earlier) { return earlier.name == file.name; });
      files.push_back(file);
    }
  }
  return files;
}

class JvmRuntime : public Runtime {
 public:
  JvmRuntime(const JvmToolchain& toolchain, RuntimeOptions options)
      : toolchain_(toolchain),
        options_(std::move(options)),
        compiler_archive_(toolchain.jdk, toolchain.compiler_jars, toolchain.server_arguments.at(0)),
        runner_archive_(toolchain.jdk, toolchain.library_jars,
                        toolchain.server_arguments.at(0) + "-tests") {
    for (const auto* paths : {&toolchain.jdk.visible, &toolchain.visible}) {
      options_.box.visible.insert(options_.box.visible.end(), paths->begin(), paths->end());
    }
  }

  Build build(const BuildRequest& request) override {
    // The judge asks for the solution's side right after the tests'.
    if (request.purpose == Purpose::sealed_solution)
      return std::exchange(solution_side_, {}).value();
    if (!server_) start_server();
    const Project project(request, toolchain_.extension);
    if (!project.refusal.empty()) return CompileError{project.refusal};

    const Value message = compile_request(request, project);
    const std::variant<Value, CompileError>& reply = compile(message);
    if (const auto* error = std::get_if<CompileError>(&reply)) return *error;
    const Value& answer = std::get<Value>(reply);
    const std::string& kind = answer.at(0).text();
    if (kind == "rejected") return CompileError{answer.at(1).text()};
    if (kind == "unsealable") return Unsealable{answer.at(1).text()};
    if (kind == "bad_input") throw InputError(answer.at(1).text());
    if (kind == "missing") throw missing_library(answer.at(1).text());
    if (std::exchange(first_, false) && !options_.batch && compiler_archive_.path().empty()) {
      compiler_archive_.count_start(options_.box, server_job(), message);
    }
    return request.purpose == Purpose::sealed_tests ? sealed(request, project, answer)
                                                    : alone(request, project, answer.at(1));
  }

 private:
  void start_server() {
    sandbox::BoxSpec& spec = options_.box;
    spec.drivers = sandbox::Drivers(toolchain_.driver.files(
        driver_key(toolchain_), [&] { return compile_driver(toolchain_, spec); }));
    server_.emplace(spec, server_job(), compiler_archive_.path());
  }

  /// A run that starts again after a case has cut it short is not compiled again.
  const std::variant<Value, CompileError>& compile(const Value& message) {
    std::string encoded = wire::encode(message);
    if (encoded != last_request_) {
      last_reply_ = server_->ask(message);
      last_request_ = std::move(encoded);
    }
    return last_reply_;
  }

  Program alone(const BuildRequest& request, const Project& project, const Value& compiled) {
    if (!box_) box_.emplace(options_.box);
    Program made =
        program(*box_, request, request.purpose, compiled,
                merged({&project.solution_data, &project.support_data, &project.test_data}));
    made.notes = project.notes;
    return made;
  }

  Program sealed(const BuildRequest& request, const Project& project, const Value& answer) {
    open_sealed_boxes(answer.at(1).find("suites") != nullptr);
    Program tests = program(*tests_box_, request, Purpose::sealed_tests, answer.at(1),
                            merged({&project.support_data, &project.test_data}));
    // Stubs would not pass the verifier, and tests seldom run long enough for the optimising JIT.
    Words options = {"-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
                     "-XX:TieredStopAtLevel=1"};
    if (!shown_archive_.empty()) options.push_back("-XX:SharedArchiveFile=" + shown_archive_);
    tests.job.command.insert(tests.job.command.begin() + 1, options.begin(), options.end());
    tests.notes = project.notes;

    solution_side_ = program(*solution_box_, request, Purpose::sealed_solution, answer.at(2),
                             merged({&project.solution_data, &project.support_data}));
    if (project.one_folder) {
      for (sandbox::Job* job : {&tests.job, &solution_side_->job}) {
        job->starts_in_shared_folder = true;
        job->shared_files = solution_side_->job.files;
      }
    }
    return tests;
  }

  void open_sealed_boxes(bool for_junit) {
    if (for_junit && runner_archive_.path().empty() && can_rehearse(toolchain_.library_jars)) {
      const Words command = {"-XX:TieredStopAtLevel=1", "-Xmx256m", "-cp",
                             class_path(toolchain_.library_jars), "proctor.junit.Rehearsal"};
      runner_archive_.count_start(
          options_.box,
          {.command = toolchain_.jdk.command(command), .memory = compiled::compile_memory}, {});
    }
    sandbox::BoxSpec spec = options_.box;
    spec.sharing = sandbox::Sharing::as_solution;
    if (!solution_box_) solution_box_.emplace(spec);
    const std::string archive = runner_archive_.path();
    if (tests_box_ && archive == shown_archive_) return;
    shown_archive_ = archive;
    if (!archive.empty()) spec.visible.push_back(archive);
    spec.sharing = sandbox::Sharing::as_tests;
    tests_box_.emplace(spec);
  }

  Program program(sandbox::Box& box, const BuildRequest& request, Purpose purpose,
                  const Value& compiled, std::vector<File> data) const {
    Words resources = resource_folders(data);
    for (std::string& folder : resources) folder = cat(box.folders().work, '/', folder);
    Value::Map message = compiled.entries();
    message.insert(message.end(), {{"purpose", purpose_name(purpose)},
                                   {"resources", Value::strings(resources)},
                                   {"stack", compiled::stack_size(request.memory).count}});
    sandbox::Job job{.command = run_command(request.memory, purpose, box.folders().drivers),
                     .files = std::move(data),
                     .memory = request.memory};
    if (request.tests != nullptr) job.tasks = tasks_under_test;
    return {.box = &box, .job = std::move(job), .request = std::move(message)};
  }

  sandbox::Job server_job() const {
    // The optimising JIT would not earn its keep in thousands of compiles.
    Words command = toolchain_.jdk.command(
        {"-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=160m", "-Xms256m", "-Xmn128m",
         "-Xmx1400m", "-Xss16m", "-XX:MetaspaceSize=256m", "-XX:+UnlockDiagnosticVMOptions",
         "-XX:-BytecodeVerificationRemote", "-cp", class_path(toolchain_.compiler_jars),
         "proctor.compiler.CompileServer", join(toolchain_.library_jars, ":")});
    command.insert(command.end(), toolchain_.server_arguments.begin(),
                   toolchain_.server_arguments.end());
    return {.command = std::move(command), .memory = compiled::compile_memory};
  }

  // The heap is as large as fits the limit, so that garbage alone never exceeds it. Most of it is
  // the old generation, which is where a large array must fit. It starts smaller, so that garbage
  // is collected before it takes the room of a deep stack.
  Words run_command(Bytes limit, Purpose purpose, const std::string& drivers) const {
    const std::uint64_t memory = std::max(limit, 72_MiB).count;
    const std::uint64_t heap = (memory - memory / 64 - beside_heap.count) >> 20U;
    const std::uint64_t young = std::min<std::uint64_t>(heap / 8, 128);
    // Finding the driver after the jars would open them all, but an archive needs them first.
    Words path = toolchain_.library_jars;
    path.insert(purpose == Purpose::sealed_tests ? path.end() : path.begin(), drivers);
    return toolchain_.jdk.command(
        {cat("-Xmx", heap, 'm'), cat("-Xms", std::min<std::uint64_t>(heap / 3, 512), 'm'),
         cat("-Xmn", young, 'm'), "-Xss16m", "-ea",
         // A failure without its frames could not be put down to the solution or the tests.
         "-XX:-OmitStackTraceInFastThrow", "-cp", join(path, ":"), "proctor.Driver"});
  }

  const JvmToolchain& toolchain_;
  RuntimeOptions options_;
  ClassArchive compiler_archive_, runner_archive_;
  std::string shown_archive_;  ///< The runner's, as the tests' box was made with it.
  bool first_ = true;
  std::string last_request_;
  std::variant<Value, CompileError> last_reply_;
  std::optional<CompileServer> server_;
  std::optional<sandbox::Box> box_, tests_box_, solution_box_;
  std::optional<Program> solution_side_;
};

}  // namespace

std::unique_ptr<Runtime> make_jvm_runtime(const JvmToolchain& toolchain, RuntimeOptions options) {
  return std::make_unique<JvmRuntime>(toolchain, std::move(options));
}

}  // namespace proctor::jvm
