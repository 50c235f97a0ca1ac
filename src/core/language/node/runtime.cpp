#include <algorithm>

#include "core/base/text.h"
#include "core/language/compiled.h"
#include "core/language/guest_files.h"
#include "core/language/node/compiler.h"
#include "core/language/node/names.h"

namespace proctor::node {
namespace {

using Member = Project::Member;
using Role = Project::Role;

constexpr Bytes largest_stack = 272_MiB;  // Holds any of compiled::stack_size, and Node's frames.
constexpr Bytes beside_heap = 56_MiB;
constexpr Bytes memory_for_jest = 256_MiB;

// `--memory` is the solution's, so a runner's own needs come on top.
Bytes memory_for(const BuildRequest& request, const Project& project) {
  const auto may_use_jest = [](const Member& member) {
    return member.role == Role::tests && contains(member.text, "expect(");
  };
  const bool needs_more = request.purpose == Purpose::sealed_tests ||
                          (request.purpose == Purpose::shared_tests &&
                           std::ranges::any_of(project.members, may_use_jest));
  return Bytes{request.memory.count + (needs_more ? memory_for_jest.count : 0)};
}

const sandbox::Drivers& drivers() {
  static const sandbox::Drivers packed = [] {
    std::vector<File> files = guest_files("node");
    for (File& file : files) file.name = base_name(file.name);
    return sandbox::Drivers(files);
  }();
  return packed;
}

class NodeRuntime : public Runtime {
 public:
  NodeRuntime(const NodeToolchain& toolchain, sandbox::BoxSpec spec)
      : toolchain_(toolchain), spec_(with_node(std::move(spec))), compiler_(toolchain, spec_) {}

  Build build(const BuildRequest& request) override {
    const Project project(request, toolchain_.dialect == Dialect::typescript ? ".ts" : ".js");
    const Compiler::Result& result = compiler_.compile(project, request.purpose == Purpose::calls);
    if (const auto* error = std::get_if<CompileError>(&result)) return *error;
    const auto& outputs = std::get<Compiler::Outputs>(result);

    const Bytes memory = memory_for(request, project);
    Program program{.box = &box_for(request.purpose),
                    .job = {.command = command(request.purpose, memory), .memory = memory},
                    .request = {{"purpose", purpose_name(request.purpose)},
                                {"libraries", Value::strings(toolchain_.package_folders)}},
                    .out_of_memory_text = "JavaScript heap out of memory"};
    add_files(program, request.purpose, project, outputs);
    if (runs_tests(request.purpose)) add_tests(program, *request.tests, project);
    return program;
  }

 private:
  sandbox::BoxSpec with_node(sandbox::BoxSpec spec) const {
    spec.visible.insert(spec.visible.end(), toolchain_.visible.begin(), toolchain_.visible.end());
    // Node does not start where it is refused its own build's settings, as Landlock would do.
    spec.environment.emplace_back("OPENSSL_CONF=/dev/null");
    return spec;
  }

  std::vector<std::string> folders_for(Purpose purpose) const {
    std::vector<std::string> folders = toolchain_.package_folders;
    const std::vector<std::string>& runner = toolchain_.runner_folders;
    if (runs_tests(purpose)) folders.insert(folders.end(), runner.begin(), runner.end());
    return folders;
  }

  sandbox::Box& box_for(Purpose purpose) {
    std::optional<sandbox::Box>& box = runs_tests(purpose) ? tests_box_ : solution_box_;
    if (box) return *box;
    sandbox::BoxSpec spec = spec_;
    const std::vector<std::string> folders = folders_for(purpose);
    spec.visible.insert(spec.visible.end(), folders.begin(), folders.end());
    spec.environment.push_back("NODE_PATH=" + join(folders, ":"));
    spec.stack = largest_stack;
    spec.drivers = drivers();
    return box.emplace(spec);
  }

  // The heap is as large as fits the limit, so that garbage alone never exceeds it.
  std::vector<std::string> command(Purpose purpose, Bytes memory) const {
    const std::uint64_t total = std::max(memory, 80_MiB).count >> 20U;
    const std::uint64_t semi_space = std::min<std::uint64_t>(total / 32, 16);
    // The young generation is three semi-spaces.
    const std::uint64_t old_space = total - (beside_heap.count >> 20U) - 3 * semi_space;
    std::vector<std::string> words = {
        toolchain_.node, cat("--stack-size=", compiled::stack_size(memory).count >> 10U),
        cat("--max-semi-space-size=", semi_space), cat("--max-old-space-size=", old_space),
        "--experimental-vm-modules"};
    if (runs_tests(purpose) && toolchain_.reports_tests()) {
      words.push_back(cat("--test-reporter=", sandbox::drivers_folder, "/plug_in.js"));
    }
    words.push_back(cat(sandbox::drivers_folder, "/driver.js"));
    return words;
  }

  // A sealed solution gets nothing of the tests. Sealed tests get its code only as text to quote.
  static void add_files(Program& program, Purpose purpose, const Project& project,
                        const Compiler::Outputs& outputs) {
    const auto output = [&](const std::string& name) {
      const auto found = outputs.find(name);
      return found != outputs.end() ? found->second : "";
    };
    Value::List sources;
    std::string declarations;
    for (const Member& member : project.members) {
      if (member.role == Role::tests && !runs_tests(purpose)) continue;
      const bool stands_in = member.role == Role::solution && purpose == Purpose::sealed_tests;
      Value::Map fields = {{"name", member.name}, {"role", name(member.role)}};
      if (is_code(member.name) && !is_declarations(member.name)) {
        const std::string script = script_name(member.name);
        const std::string code = is_typescript(member.name) ? output(script) : member.text;
        if (!stands_in) program.job.files.push_back({script, code});
        declarations += output(script.substr(0, script.rfind('.')) + ".d.ts");
        fields.insert(
            fields.end(),
            {{"text", member.text}, {"script", script}, {"map", output(script + ".map")}});
      } else if (!stands_in || extension(member.name) == ".json") {
        program.job.files.push_back({member.name, member.text});
      }
      sources.emplace_back(std::move(fields));
    }
    program.request.insert(program.request.end(), {{"files", std::move(sources)},
                                                   {"declarations", std::move(declarations)}});
  }

  void add_tests(Program& program, const TestProgram& tests, const Project& project) const {
    std::vector<std::string> likely = {project.first_test};
    for (const Member& member : project.members) {
      if (member.role == Role::tests && member.name != likely[0] && is_test_file(member.name)) {
        likely.push_back(member.name);
      }
    }
    const Value::Map fields = {
        {"likely", Value::strings(likely)},
        {"runner", tests.runner},
        {"runsSwitchedOff", tests.runs_switched_off},
        {"planted", Value::strings(project.planted)},
        {"packageFolders", Value::strings(folders_for(Purpose::shared_tests))},
        {"installJest", install_jest},
        {"installNode", toolchain_.reports_tests() ? "" : install_newer_node}};
    program.request.emplace_back("tests", fields);
    program.notes = project.notes;
  }

  const NodeToolchain& toolchain_;
  sandbox::BoxSpec spec_;
  Compiler compiler_;
  std::optional<sandbox::Box> solution_box_, tests_box_;
};

}  // namespace

std::unique_ptr<Runtime> NodeToolchain::make_runtime(const RuntimeOptions& options) const {
  return std::make_unique<NodeRuntime>(*this, options.box);
}

}  // namespace proctor::node
