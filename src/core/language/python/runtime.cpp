#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/language/python/interpreter.h"
#include "core/language/python/job_files.h"
#include "core/language/python/literal_reader.h"
#include "core/language/python/warm_modules.h"
#include "core/sandbox/supervisor.h"
#include "core/value/wire.h"

// A Python job is a fork of a warm server. There is a box for each mode of the driver, so one
// that has held tests never runs a solution, and for each set of modules imported ahead.
namespace proctor {
namespace {

constexpr Seconds compile_time{30};
constexpr Bytes tool_memory = 4096_MiB;
// A fork holds part of its server's packages, which must not tip a job over a tight limit.
constexpr Bytes least_memory_for_packages = 512_MiB;
constexpr std::string_view without_server = "once";
constexpr std::string_view pytest_driver = "_proctor.testing.pytest_session";

/// The driver's module for the purpose.
std::string mode_for(Purpose purpose) {
  if (purpose == Purpose::standard_io) return "script";
  return purpose == Purpose::shared_tests ? "shared_tests" : std::string(purpose_name(purpose));
}

bool may_need_pytest(const TestProgram& tests) {
  const std::string& text = tests.file.content;
  return !tests.files.empty() || tests.runner == "pytest" || contains(text, "pytest") ||
         (contains(text, "class Test") && !contains(text, "unittest"));
}

// A variable such as MPLBACKEND is read by an import that follows it, maybe in another file.
bool prepares_imports(const File& file) {
  return std::ranges::any_of(std::array{"\nos.environ", "\nenviron", "\nos.putenv"},
                             [&](const char* start) { return contains(file.content, start); });
}

class PythonRuntime : public Runtime {
 public:
  PythonRuntime(const Interpreter& interpreter, RuntimeOptions options)
      : interpreter_(interpreter), options_(std::move(options)) {}

  ~PythonRuntime() override {
    literal_reader_.reset();
    for (auto& entry : boxes_) entry.second.close();
  }

  Build build(const BuildRequest& request) override {
    Program program = python_job(request);
    program.request.emplace_back("mode", mode_for(request.purpose));
    if (runs_tests(request.purpose)) {
      program.request.emplace_back("pytest_plugins", interpreter_.pytest_plugins);
    }
    program.box = &warm_box(request, program.job);
    program.holds_others = std::ranges::any_of(program.job.warm_modules, [&](const auto& name) {
      return interpreter_.installed.contains(name);
    });
    if (!program.box->folders().shared.empty()) use_shared_folder(program, request);
    if (request.purpose == Purpose::standard_io) return compile(std::move(program));
    return program;
  }

  std::optional<Program> tool(std::string_view name) override {
    return Program{.box = &box("tool", {"ast"}),
                   .job = {.memory = tool_memory},
                   .request = {{"mode", "tool"}, {"tool", name}}};
  }

  // For one submission, the reader's own box would cost more than it saves.
  bool reads_literal_cases() const override { return options_.batch; }

  Value literal_cases(const File& tests, const std::string& module) override {
    if (!literal_reader_) {
      const std::string mode = "tools.literal_file";
      literal_reader_.emplace(Program{
          .box = &box(mode, {}), .job = {.memory = tool_memory}, .request = {{"mode", mode}}});
    }
    return literal_reader_->read(tests, module);
  }

 private:
  static Build compile(Program program) {
    Value::Map request = program.request;
    request.emplace_back("mode", "compiler");
    sandbox::Job job = program.job;
    job.memory = std::max(job.memory, 1024_MiB);
    const sandbox::Finished finished =
        run_to_end(*program.box, job, compile_time, {}, wire::frame(request));
    if (finished.last_frame.empty()) return CompileError{"the source is too much for the compiler"};
    const Value answer = wire::decode(finished.last_frame);
    if (answer.is_string()) return CompileError{answer.text()};
    program.request.emplace_back("code", answer);
    return program;
  }

  /// Of the solution's imports only the top-level names count, unless the tests name the rest too:
  /// a solution must not pick the code that a lasting server runs.
  std::vector<std::string> packages_to_warm(const BuildRequest& request,
                                            const std::set<std::string>& imports) const {
    std::set<std::string> trusted;
    if (request.tests != nullptr) {
      trusted = imports_in(cat(request.tests->file.content, '\n', request.tests->prelude));
    }
    std::set<std::string> packages;
    for (const std::string& name : imports) {
      const std::string top = top_of(name);
      if (!interpreter_.installed.contains(top) || top == "pytest") continue;
      packages.insert({top, trusted.contains(name) ? name : top});
    }
    return {packages.begin(), packages.end()};
  }

  /// Each import slows every later fork, so jobs with few needs have servers of their own.
  sandbox::Box& warm_box(const BuildRequest& request, sandbox::Job& job) {
    const std::string mode = mode_for(request.purpose);
    const bool has_many_cases = request.purpose == Purpose::standard_io;
    // A single run waits for the tests' side, which then saves the fork. The solution's server
    // still shows whether the interpreter starts at all.
    if (!options_.batch && request.purpose == Purpose::sealed_tests &&
        std::exchange(is_first_, false)) {
      job.command = command({"--once", "_proctor." + mode});
      return box(mode, {}, without_server);
    }
    if (!options_.batch && !has_many_cases) return box(mode, {});
    std::set<std::string> imports;
    for (const File& file : job.files) {
      if (file.name.ends_with(".py")) imports.merge(imports_in(file.content));
    }
    const bool needs_pytest =
        runs_tests(request.purpose) && interpreter_.has_pytest() && may_need_pytest(*request.tests);
    if (request.memory >= least_memory_for_packages && request.submission.files.empty() &&
        !request.cold && std::ranges::none_of(job.files, prepares_imports)) {
      job.warm_modules = packages_to_warm(request, imports);
    }
    const bool has_packages = !job.warm_modules.empty();
    if (needs_pytest) job.warm_modules.emplace_back(pytest_driver);
    if (has_packages) return box(mode, modules_for_tests(), "packages");
    if (needs_pytest) return box(mode, modules_for_tests(), "pytest");
    if (imports.contains("unittest") || imports.contains("unittest.mock")) {
      return box(mode, modules_for_tests(), "unittest");
    }
    if (request.tests == nullptr && is_light(imports)) return box(mode, {});
    job.warm_modules = further_standard_modules(imports);
    return box(mode, usual_modules(), "usual");
  }

  std::vector<std::string> command(const std::vector<std::string>& arguments) const {
    std::vector<std::string> words = {interpreter_.path, "-SsB", "-Xutf8",
                                      cat(sandbox::drivers_folder, "/main.pyc")};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
  }

  sandbox::Box& box(const std::string& mode, std::vector<std::string> modules,
                    std::string_view kind = "") {
    modules.push_back("_proctor." + mode);
    const std::string key = cat(mode, ' ', kind);
    if (const auto found = boxes_.find(key); found != boxes_.end()) return found->second;

    sandbox::BoxSpec spec = options_.box;
    spec.visible = interpreter_.visible;
    spec.hidden.insert(spec.hidden.end(), interpreter_.data_sets.begin(),
                       interpreter_.data_sets.end());
    spec.drivers = interpreter_.drivers;
    if (mode == "sealed_tests") spec.sharing = sandbox::Sharing::as_tests;
    if (mode == "sealed_solution") spec.sharing = sandbox::Sharing::as_solution;
    spec.stack = 512_MiB;
    // Numerical libraries must start no threads in a server that forks.
    spec.environment = {"PYTHONHASHSEED=0",  "PYTHONINTMAXSTRDIGITS=0", "OPENBLAS_NUM_THREADS=1",
                        "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1",       "MPLBACKEND=Agg"};
    if (const std::vector<std::string>& supplied = interpreter_.supplied; !supplied.empty()) {
      const std::vector<std::string>& paths = interpreter_.supply_paths;
      spec.visible.insert(spec.visible.end(), paths.begin(), paths.end());
      spec.environment.push_back("PROCTOR_SUPPLIED=" + join(supplied, "\n"));
    }
    // Otherwise each fork looks up the C library's functions again.
    if (options_.batch) {
      spec.environment.insert(spec.environment.end(), {"PROCTOR_BATCH=1", "LD_BIND_NOW=1"});
    }
    if (spec.isolation == sandbox::Isolation::landlock) {
      spec.environment.emplace_back("PROCTOR_LANDLOCK=1");
    }
    if (kind != without_server) spec.fork_server = command(modules);
    return boxes_.try_emplace(key, spec).first->second;
  }

  const Interpreter& interpreter_;
  RuntimeOptions options_;
  std::map<std::string, sandbox::Box> boxes_;
  std::optional<LiteralReader> literal_reader_;
  bool is_first_ = true;  ///< No sealed tests have been built yet.
};

}  // namespace

std::unique_ptr<Runtime> Interpreter::make_runtime(const RuntimeOptions& options) const {
  return std::make_unique<PythonRuntime>(*this, options);
}

}  // namespace proctor
