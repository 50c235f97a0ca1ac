#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/language/python/interpreter.h"
#include "core/sandbox/supervisor.h"
#include "core/value/wire.h"

// Every Python job is a fork of a warm server. There is a box for each mode of the driver, so one
// that has held tests never runs a solution, and for each set of modules imported ahead.
namespace proctor {
namespace {

constexpr Seconds compile_time{30};
constexpr Bytes tool_memory = 4096_MiB;

std::string mode_for(Purpose purpose) {
  switch (purpose) {
    case Purpose::calls:
      return "calls";
    case Purpose::standard_io:
      return "script";
    case Purpose::shared_tests:
      return "shared_tests";
    case Purpose::sealed_tests:
      return "sealed_tests";
    case Purpose::sealed_solution:
      return "sealed_solution";
  }
  throw JudgeError("an unknown purpose");
}

// `sys` is always there.
bool imports_a_library(std::string_view source) {
  for (std::size_t at = 0; (at = source.find("import ", at)) != std::string_view::npos;) {
    const std::size_t begin = source.rfind('\n', at) + 1;
    at = std::min(source.find('\n', at), source.size());
    const std::string_view line = trim(source.substr(begin, at - begin));
    if (line != "import sys" && !line.starts_with("from sys ")) return true;
  }
  return false;
}

// A guess that bears only on speed: a module imported ahead saves its import, but slows each fork.
std::vector<std::string> modules_to_warm(const std::vector<std::string_view>& sources) {
  const auto mentioned = [&](std::string_view word) {
    return std::ranges::any_of(sources, [&](auto source) { return contains(source, word); });
  };
  if (std::ranges::none_of(sources, imports_a_library)) return {};
  std::vector<std::string> modules = {"typing", "collections", "functools", "itertools",
                                      "math",   "operator",    "heapq",     "bisect",
                                      "string", "copy",        "re"};
  if (mentioned("numpy")) {
    modules.emplace_back("numpy");
  } else if (mentioned("unittest")) {
    modules.emplace_back("unittest");
  } else if (std::ranges::any_of(std::array{"random", "fractions", "decimal", "statistics",
                                            "datetime", "json", "dataclasses", "hashlib"},
                                 [&](const char* name) {
                                   return mentioned(cat("import ", name)) ||
                                          mentioned(cat("from ", name));
                                 })) {
    modules.insert(modules.end(), {"random", "statistics", "datetime", "json", "dataclasses"});
  }
  return modules;
}

class PythonRuntime : public Runtime {
 public:
  PythonRuntime(const Interpreter& interpreter, RuntimeOptions options)
      : interpreter_(interpreter), options_(std::move(options)) {}

  ~PythonRuntime() override {
    for (auto& entry : boxes_) entry.second.close();
  }

  Build build(const BuildRequest& request) override {
    const Submission& submission = request.submission;
    const std::string mode = mode_for(request.purpose);
    Program program{.job = {.files = submission.support, .memory = request.memory}};
    Value::List support;
    for (const File& file : submission.support) support.emplace_back(file.name);
    program.request = {
        {"mode", mode}, {"solution", submission.solution.name}, {"support", support}};
    if (request.purpose != Purpose::sealed_tests) program.job.files.push_back(submission.solution);
    if (const TestProgram* tests = request.tests;
        tests && request.purpose != Purpose::sealed_solution) {
      program.job.files.push_back(tests->file);
      program.request.insert(program.request.end(),
                             {{"tests", tests->file.name},
                              {"shares_globals", tests->shares_globals},
                              {"prelude", tests->prelude},
                              {"entry_points", Value::strings(tests->entry_points)}});
    }

    std::vector<std::string_view> sources;
    if (options_.batch || request.purpose == Purpose::standard_io) {
      for (const File& file : program.job.files) sources.emplace_back(file.content);
      if (request.tests != nullptr && request.purpose != Purpose::sealed_solution)
        sources.emplace_back(request.tests->prelude);
    }
    program.box = &box(mode, modules_to_warm(sources));
    if (request.purpose == Purpose::standard_io) return compile(std::move(program));
    return program;
  }

  std::optional<Program> tool(std::string_view name) override {
    return Program{.box = &box("tool", {"ast"}),
                   .job = {.memory = tool_memory},
                   .request = {{"mode", "tool"}, {"tool", name}}};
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

  sandbox::Box& box(const std::string& mode, std::vector<std::string> modules) {
    modules.push_back("_proctor." + mode);
    const std::string key = join(modules, " ");
    if (const auto found = boxes_.find(key); found != boxes_.end()) return found->second;

    sandbox::BoxSpec spec = options_.box;
    spec.visible = interpreter_.visible;
    spec.hidden.insert(spec.hidden.end(), interpreter_.data_sets.begin(),
                       interpreter_.data_sets.end());
    spec.drivers = interpreter_.drivers;
    spec.stack = 512_MiB;
    // Numerical libraries must start no threads in a server that forks.
    spec.environment = {"PYTHONHASHSEED=0", "PYTHONINTMAXSTRDIGITS=0", "OPENBLAS_NUM_THREADS=1",
                        "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1"};
    // Otherwise each fork looks up the C library's functions again.
    if (options_.batch) {
      spec.environment.insert(spec.environment.end(), {"PROCTOR_BATCH=1", "LD_BIND_NOW=1"});
    }
    if (spec.isolation == sandbox::Isolation::landlock) {
      spec.environment.emplace_back("PROCTOR_NO_SHM=1");
    }
    spec.fork_server = {interpreter_.path, "-SsB", "-Xutf8",
                        cat(sandbox::drivers_folder, "/main.pyc")};
    spec.fork_server.insert(spec.fork_server.end(), modules.begin(), modules.end());
    return boxes_.try_emplace(key, spec).first->second;
  }

  const Interpreter& interpreter_;
  RuntimeOptions options_;
  std::map<std::string, sandbox::Box> boxes_;
};

}  // namespace

std::unique_ptr<Runtime> Interpreter::make_runtime(const RuntimeOptions& options) const {
  return std::make_unique<PythonRuntime>(*this, options);
}

}  // namespace proctor
