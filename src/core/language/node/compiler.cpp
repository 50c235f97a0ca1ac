#include "core/language/node/compiler.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/language/compiled.h"
#include "core/language/node/names.h"
#include "core/value/json.h"

namespace proctor::node {
namespace {

using Member = Project::Member;

constexpr Bytes diagnostics_kept = 32_MiB;

bool is_compiled(const Member& member) {
  const bool is_tool = is_setting(member.name) || stem(member.name).ends_with(".config");
  return is_code(member.name) && !is_tool;
}

// Errors count only in these, and not in a project's own tests or scripts.
std::vector<std::string> typescript_in_use(const Project& project) {
  std::multimap<std::string, const Member*> unused;
  std::vector<const Member*> used;
  const bool has_tests = !project.first_test.empty();
  const bool is_tree =
      std::ranges::count(project.members, Project::Role::solution, &Member::role) > 1;
  for (const Member& member : project.members) {
    if (!is_compiled(member)) continue;
    const bool is_main = &member == project.members.data() && !(has_tests && is_tree);
    const bool is_entry = has_tests && stem(member.name) == "index";
    if (is_main || is_entry || member.role != Project::Role::solution ||
        is_declarations(member.name)) {
      used.push_back(&member);
    } else {
      unused.emplace(module_key(member.name), &member);
    }
  }
  std::vector<std::string> names;
  for (std::size_t next = 0; next < used.size(); ++next) {
    const Member& member = *used[next];
    if (is_typescript(member.name)) names.push_back(member.name);
    for (const std::string& path : relative_imports(member.name, member.text)) {
      while (auto found = unused.extract(module_key(path))) used.push_back(found.mapped());
    }
  }
  return names;
}

// The driver knows which imports these explain, and fails the others.
bool may_have_aliases(const Project& project) {
  return std::ranges::any_of(project.members, [](const Member& member) {
    return member.name == "package.json" || base_name(member.name).starts_with("jest.config.");
  });
}

}  // namespace

Compiler::Compiler(const NodeToolchain& toolchain, sandbox::BoxSpec spec)
    : toolchain_(toolchain), spec_(std::move(spec)) {
  for (const auto* folders : {&toolchain.package_folders, &toolchain.runner_folders}) {
    for (const std::string& folder : *folders) {
      if (!types_folder_.empty() || !is_folder(folder + "/@types/node")) continue;
      types_folder_ = folder + "/@types";
      spec_.visible.push_back(folder);
    }
  }
}

const Compiler::Result& Compiler::compile(const Project& project, bool declarations) {
  if (project.members != latest_members_ || declarations != latest_declarations_) {
    latest_ = check(project, declarations);
    latest_members_ = project.members;
    latest_declarations_ = declarations;
  }
  return latest_;
}

Compiler::Result Compiler::check(const Project& project, bool declarations) {
  const std::vector<std::string> used = typescript_in_use(project);
  if (used.empty()) return Outputs{};
  if (toolchain_.compiler.empty()) {
    const std::string cause = used[0] + " is TypeScript, and the language is JavaScript";
    const auto is_trusted = [&](const std::string& name) {
      return project.find(name)->role != Project::Role::solution;
    };
    if (std::ranges::none_of(used, is_trusted)) return CompileError{cause};
    throw InputError(cause + ": pass --language typescript");
  }
  const Surroundings surroundings{
      .is_trusted_file =
          [&](std::string_view name) {
            const Member* member = project.find(name);
            return member != nullptr && member->role != Project::Role::solution;
          },
      .is_unused_file =
          [&](std::string_view name) {
            return project.find(name) != nullptr && std::ranges::count(used, name) == 0;
          },
      .is_installed_package =
          [&](std::string_view name) {
            return may_have_aliases(project) || toolchain_.has_library(name);
          }};
  Settings settings{.declarations = declarations};
  std::string fewest_errors;
  for (;;) {
    sandbox::Finished finished = run(project, settings);
    Diagnostics diagnostics = read_diagnostics(finished.output, surroundings);
    const bool ran = finished.event == sandbox::Supervisor::Event::ended &&
                     finished.exit.cause == sandbox::Exit::Cause::exited &&
                     (finished.exit.code == 0 || diagnostics.reported > 0);
    if (!ran) return compiled::gave_up(finished.event, finished.exit, finished.errors);
    if (!diagnostics.broken_tests.empty()) refuse_broken_tests(project, surroundings);
    if (diagnostics.errors.empty()) {
      Outputs outputs;
      for (File& file : finished.exit.files) outputs[file.name] = std::move(file.content);
      return outputs;
    }
    if (diagnostics.needs_modules && !std::exchange(settings.modules, true)) continue;
    if (diagnostics.needs_old_decorators && !std::exchange(settings.old_decorators, true)) continue;
    if (fewest_errors.empty() || diagnostics.errors.size() < fewest_errors.size()) {
      fewest_errors = std::move(diagnostics.errors);
    }
    // Honest code is written for any of these settings, and each rejects some that others accept.
    if (std::exchange(settings.strict, false)) continue;
    if (settings.node_types || !diagnostics.lacks_types || types_folder_.empty()) {
      return CompileError{fewest_errors};
    }
    settings.node_types = settings.strict = true;
  }
}

// tsc quotes the solution in its messages, so only a run without the solution can be believed.
void Compiler::refuse_broken_tests(Project project, const Surroundings& surroundings) {
  std::erase_if(project.members,
                [](const Member& member) { return member.role == Project::Role::solution; });
  const std::string error = read_diagnostics(run(project, {}).output, surroundings).broken_tests;
  if (!error.empty()) throw InputError("the tests cannot be read: " + shorten(error, 500));
}

sandbox::Finished Compiler::run(const Project& project, Settings settings) {
  if (!box_) box_.emplace(spec_);
  sandbox::Job job{
      .command = toolchain_.compiler, .memory = compiled::compile_memory, .collect = ".out"};
  std::vector<std::string> roots;
  for (const Member& member : project.members) {
    if (is_typescript(member.name) && is_compiled(member)) roots.push_back(member.name);
    const bool is_source = is_code(member.name) || extension(member.name) == ".json";
    // A package.json could make tsc read the same text in another way.
    if (is_source && !is_setting(member.name) && base_name(member.name) != "package.json") {
      job.files.push_back({member.name, member.text});
    }
  }
  const Value::Map config = {{"compilerOptions", options(settings)},
                             {"files", Value::strings(roots)}};
  job.files.push_back({"tsconfig.json", json::write(config)});
  job.command.insert(job.command.end(), {"--project", "tsconfig.json", "--pretty", "false"});
  return sandbox::run_to_end(*box_, job, compiled::compile_time, {.output_kept = diagnostics_kept});
}

// The same meaning for every tsc from 4.7 on, whatever its defaults are.
Value::Map Compiler::options(Settings settings) const {
  Value::Map options = {{"target", "es2022"},
                        {"lib", Value::List{"esnext"}},
                        {"types", settings.node_types ? Value::List{"node"} : Value::List{}},
                        {"experimentalDecorators", settings.old_decorators},
                        {"preserveConstEnums", true},
                        {"strict", settings.strict},
                        {"strictPropertyInitialization", false},
                        {"useUnknownInCatchVariables", false},
                        {"esModuleInterop", true},
                        {"resolveJsonModule", true},
                        {"moduleDetection", "force"},
                        {"skipLibCheck", true},
                        {"sourceMap", true},
                        {"declaration", settings.declarations},
                        {"rootDir", "."},
                        {"outDir", ".out"}};
  if (settings.node_types) options.emplace_back("typeRoots", Value::List{types_folder_});
  if (!settings.modules) {
    options.emplace_back("module", "commonjs");
  } else if (toolchain_.compiler_version >= Version{5, 4}) {
    options.emplace_back("module", "preserve");
  } else {
    options.insert(options.end(), {{"module", "es2022"}, {"moduleResolution", "node"}});
  }
  return options;
}

}  // namespace proctor::node
