#include <algorithm>

#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "core/language/node/diagnostics.h"
#include "core/language/node/toolchain.h"
#include "core/value/json.h"

namespace proctor::ts {
namespace {

constexpr Bytes largest_stack = 272_MiB;  // Holds any of compiled::stack_size, and Node's frames.
constexpr Bytes beside_heap = 56_MiB;
constexpr Bytes diagnostics_kept = 32_MiB;

struct Settings {
  bool strict = true;
  bool declarations = false;
};

// The same meaning for every tsc from 4.7 on, whatever its defaults are.
File project(const std::vector<std::string>& files, Settings settings) {
  const Value::Map options = {{"target", "es2022"},
                              {"module", "commonjs"},
                              {"lib", Value::List{"esnext"}},
                              {"types", Value::List{}},
                              {"strict", settings.strict},
                              {"strictPropertyInitialization", false},
                              {"useUnknownInCatchVariables", false},
                              {"esModuleInterop", true},
                              {"moduleDetection", "force"},
                              {"skipLibCheck", true},
                              {"sourceMap", true},
                              {"declaration", settings.declarations},
                              {"rootDir", "."},
                              {"outDir", "out"}};
  return {"tsconfig.json",
          json::write(Value::Map{{"compilerOptions", options}, {"files", Value::strings(files)}})};
}

// Tests import "./solution", whatever the file is called where it lies.
void name_as_imported(std::vector<compiled::Source>& sources) {
  const auto imported = [&](const std::string& name) {
    return std::ranges::any_of(sources, [&](const compiled::Source& source) {
      if (source.role == "solution") return false;
      return std::ranges::any_of(std::array{"\"", "'", ".js"}, [&](const char* end) {
        return contains(source.text, cat("./", name, end));
      });
    });
  };
  const bool taken = std::ranges::count(sources, "solution.ts", &compiled::Source::name) > 0;
  if (!taken && imported("solution") && !imported(stem(sources[0].name))) {
    sources[0].name = "solution.ts";
  }
}

// The heap is as large as fits the limit, so that garbage alone never exceeds it.
std::vector<std::string> run_command(const std::string& node, Bytes memory) {
  const std::uint64_t total = std::max(memory, 80_MiB).count >> 20U;
  const std::uint64_t semi_space = std::min<std::uint64_t>(total / 32, 16);
  // The young generation is three semi-spaces.
  const std::uint64_t old_space = total - (beside_heap.count >> 20U) - 3 * semi_space;
  return {node, cat("--stack-size=", compiled::stack_size(memory).count >> 10U),
          cat("--max-semi-space-size=", semi_space), cat("--max-old-space-size=", old_space),
          cat(sandbox::drivers_folder, "/driver.js")};
}

class TypeScriptRuntime : public Runtime {
 public:
  TypeScriptRuntime(const TypeScriptToolchain& toolchain, sandbox::BoxSpec spec)
      : toolchain_(toolchain), spec_(std::move(spec)) {
    spec_.visible.insert(spec_.visible.end(), toolchain.visible.begin(), toolchain.visible.end());
    // Node does not start where it is refused its own build's settings, as Landlock would do.
    spec_.environment.emplace_back("OPENSSL_CONF=/dev/null");
  }

  Build build(const BuildRequest& request) override {
    if (!box_) open_boxes();
    compiled::Inputs inputs(request, ".ts");
    name_as_imported(inputs.sources);
    std::vector<File> files;
    files.reserve(inputs.sources.size());
    for (const compiled::Source& source : inputs.sources) {
      files.push_back({source.name, std::string(source.text)});
    }
    // Honest code is written for either setting, and each rejects some that the other accepts.
    std::string errors;
    for (const bool strict : {true, false}) {
      const sandbox::Finished finished =
          compile(files, {.strict = strict, .declarations = request.purpose == Purpose::calls});
      Diagnostics diagnostics = read_diagnostics(finished.output);
      const bool ran = finished.event == sandbox::Supervisor::Event::ended &&
                       finished.exit.cause == sandbox::Exit::Cause::exited &&
                       (finished.exit.code == 0 || diagnostics.reported > 0);
      if (!ran) return compiled::gave_up(finished.event, finished.exit, finished.errors);
      if (diagnostics.errors.empty())
        return assemble(request, std::move(inputs), finished.exit.files);
      if (strict || diagnostics.errors.size() < errors.size())
        errors = std::move(diagnostics.errors);
    }
    return CompileError{std::move(errors)};
  }

 private:
  void open_boxes() {
    compiler_box_.emplace(spec_);
    sandbox::BoxSpec spec = spec_;
    spec.stack = largest_stack;
    std::vector<File> driver =
        toolchain_.driver.files(cat(guest_digest("node"), file_stamp(toolchain_.compiler.back())),
                                [&] { return compile(guest_files("node"), {}); });
    std::erase_if(driver, [](const File& file) { return !file.name.ends_with(".js"); });
    spec.drivers = sandbox::Drivers(driver);
    box_.emplace(spec);
  }

  sandbox::Finished compile(std::vector<File> files, Settings settings) {
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const File& file : files) names.push_back(file.name);
    files.push_back(project(names, settings));
    sandbox::Job job{.command = toolchain_.compiler,
                     .files = std::move(files),
                     .memory = compiled::compile_memory,
                     .collect = "out"};
    job.command.insert(job.command.end(), {"--project", "tsconfig.json", "--pretty", "false"});
    return sandbox::run_to_end(*compiler_box_, job, compiled::compile_time,
                               {.output_kept = diagnostics_kept});
  }

  Build assemble(const BuildRequest& request, compiled::Inputs inputs,
                 const std::vector<File>& outputs) {
    const auto output = [&](const std::string& name) {
      const auto found = std::ranges::find(outputs, name, &File::name);
      return found != outputs.end() ? found->content : "";
    };
    sandbox::Job job{.command = run_command(toolchain_.node, request.memory),
                     .files = std::move(inputs.data),
                     .memory = request.memory};
    Value::List sources;
    std::string declarations;
    for (const compiled::Source& source : inputs.sources) {
      if (source.role == "support" && source.name.ends_with(".d.ts")) continue;
      const std::string script = stem(source.name) + ".js";
      job.files.push_back({script, output(script)});
      if (job.files.back().content.empty()) return CompileError{source.name + " has no code"};
      declarations += output(stem(source.name) + ".d.ts");
      Value::Map fields = source.fields();
      fields.emplace_back("script", script);
      fields.emplace_back("map", output(script + ".map"));
      sources.emplace_back(std::move(fields));
    }
    return Program{.box = &*box_,
                   .job = std::move(job),
                   .request = {{"purpose", compiled::purpose_name(request.purpose)},
                               {"sources", std::move(sources)},
                               {"declarations", std::move(declarations)}},
                   .out_of_memory_text = "JavaScript heap out of memory"};
  }

  const TypeScriptToolchain& toolchain_;
  sandbox::BoxSpec spec_;
  std::optional<sandbox::Box> compiler_box_, box_;
};

}  // namespace

std::unique_ptr<Runtime> TypeScriptToolchain::make_runtime(const RuntimeOptions& options) const {
  return std::make_unique<TypeScriptRuntime>(*this, options.box);
}

}  // namespace proctor::ts
