#include "core/language/native/compiler.h"

#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "core/base/bounded_cache.h"
#include "core/base/cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/language/compiled.h"
#include "core/language/guest_files.h"
#include "core/language/native/tokens.h"

namespace proctor::native {
namespace {

constexpr Seconds program_compile_time{30};
constexpr int tasks_of_tests = 2048;  // Tests of concurrency start a thousand threads.
constexpr std::size_t checkers_kept = 4;

template <typename Header>
Header header_at(std::string_view image, std::size_t offset) {
  Header header{};
  if (offset < image.size() && image.size() - offset >= sizeof header) {
    std::memcpy(&header, image.data() + offset, sizeof header);
  }
  return header;
}

// A source can fill the `.interp` section, and a program that cannot start would be a judge error.
bool names_a_false_loader(std::string_view image) {
  const auto file = header_at<Elf64_Ehdr>(image, 0);
  for (std::size_t at = 0; at < file.e_phnum; ++at) {
    const auto segment = header_at<Elf64_Phdr>(image, file.e_phoff + at * sizeof(Elf64_Phdr));
    if (segment.p_type != PT_INTERP) continue;
    const std::string_view text =
        image.substr(std::min<std::size_t>(segment.p_offset, image.size()), segment.p_filesz);
    const std::string path(text.substr(0, text.find('\0')));
    return path.size() + 1 != text.size() || !base_name(path).starts_with("ld") ||
           !contains(path, ".so") || contains(path, "..") || !path.starts_with('/') ||
           path.starts_with("/proc/") || ::access(path.c_str(), X_OK) != 0;
  }
  return false;
}

// Tests that leave a bracket open compile with no solution. Spare closing ones prove nothing, since
// tests may finish the solution's function, and neither do brackets under the preprocessor's
// control.
void require_closed_brackets(const File& tests) {
  const std::string ending = extension(tests.name);
  const Syntax syntax = ending == ".go" ? Syntax::go : ending == ".rs" ? Syntax::rust : Syntax::c;
  const Tokens tokens(tests.content, syntax);
  if (tokens.has({"#", "if"}) || tokens.has({"#", "else"}) || tokens.has({"#", "define"})) return;
  for (const auto& [open, close] : {std::pair{"{", "}"}, {"(", ")"}, {"[", "]"}}) {
    if (tokens.find({open}).size() > tokens.find({close}).size()) {
      throw InputError(cat("the tests cannot be read: ", tests.name, " leaves a ", open, " open"));
    }
  }
}

class NativeRuntime : public Runtime {
 public:
  NativeRuntime(const Compiler& compiler, const sandbox::BoxSpec& spec)
      : compiler_(compiler),
        stamp_(cat(compiler.version, file_stamp(compiler.path), join(compiler.visible, ":"))),
        workshop_(spec, stamp_),
        box_(spec) {}

  Build build(const BuildRequest& request) override {
    if (request.purpose == Purpose::shared_tests) return build_tests(request);
    if (request.purpose != Purpose::standard_io) {
      throw JudgeError("a compiled language runs only programs and shared tests");
    }
    Project project(request);
    Program program = prepare(project, request.memory);
    // Contests let the stack take all of the memory.
    program.job.stack = request.memory;
    const std::string key = request.trusted ? key_of(project) : "";
    if (request.trusted) program.job.program = known_checker(key);
    if (program.job.program) return program;

    workshop_.begin(request.trusted ? compiled::compile_time : program_compile_time);
    Compiled compiled = compiler_.program(workshop_, project);
    if (auto* error = std::get_if<CompileError>(&compiled)) return std::move(*error);
    const std::string& image = std::get<0>(compiled).at(0).image;
    if (request.trusted) cache::store("checkers", key, image);
    program.job.program = load(image);
    program.notes = std::move(project.notes);
    return program;
  }

 private:
  static std::shared_ptr<const Fd> load(std::string_view image) {
    return std::make_shared<const Fd>(make_sealed_file(image));
  }

  Program prepare(const Project& project, Bytes memory) {
    Program program{.box = &box_,
                    .job = {.command = {"./program"},
                            .memory = memory,
                            .environment = compiler_.run_environment(memory)},
                    .out_of_memory_text = compiler_.out_of_memory_text,
                    .crash_marks = compiler_.crash_marks};
    // Tests may start tools on the solution's source, but a program has no use for its own.
    const File& unneeded = project.tests.empty() ? project.solution[0] : project.tests[0];
    for (File& file : project.files()) {
      if (file.name != unneeded.name && compiler_.is_data(file))
        program.job.files.push_back(std::move(file));
    }
    return program;
  }

  Build build_tests(const BuildRequest& request) {
    Project project(request);
    Program program = prepare(project, request.memory);
    workshop_.begin(compiled::compile_time);
    Compiled compiled = compiler_.tests(workshop_, project);
    if (auto* error = std::get_if<CompileError>(&compiled)) {
      require_closed_brackets(request.tests->file);
      return std::move(*error);
    }
    program.job.tasks = tasks_of_tests;
    program.job.stack = compiled::stack_size(request.memory);
    if (request.tests->runs_switched_off) program.job.environment.emplace_back("PROCTOR_ALL=1");
    for (const Executable& executable : std::get<0>(compiled)) {
      sandbox::Job& job = program.further_jobs.emplace_back(program.job);
      job.program = load(executable.image);
      append(job.environment, executable.environment);
    }
    program.job = std::move(program.further_jobs.at(0));
    program.further_jobs.erase(program.further_jobs.begin());
    program.notes = std::move(project.notes);
    return program;
  }

  std::string key_of(const Project& project) const {
    std::string key = cat(stamp_, guest_digest("native"));
    for (const File& file : project.files()) key += cat(file.name, sha256(file.content));
    return key;
  }

  std::shared_ptr<const Fd> known_checker(const std::string& key) {
    if (std::shared_ptr<const Fd> kept = checkers_.find(key)) return kept;
    const std::optional<std::string> image = cache::load("checkers", key);
    return image ? checkers_.add(key, load(*image)) : nullptr;
  }

  const Compiler& compiler_;
  std::string stamp_;
  Workshop workshop_;
  sandbox::Box box_;
  BoundedCache<std::string, const Fd> checkers_{checkers_kept};
};

}  // namespace

Project::Project(const BuildRequest& request)
    : solution{request.submission.solution},
      support(request.submission.support),
      program(request.tests) {
  if (program != nullptr) {
    tests = {program->file};
    if (!program->prelude.empty()) tests[0].content.insert(0, program->prelude + '\n');
    tests.insert(tests.end(), program->files.begin(), program->files.end());
    std::erase_if(support, [&](const File& file) {
      return std::ranges::count(tests, file.name, &File::name) > 0;
    });
  }
  std::string& main_name = solution[0].name;
  while (trusted_file(main_name) != nullptr) {
    main_name.insert(folder_of(main_name).size(), "own-");
  }
  solution.insert(solution.end(), request.submission.files.begin(), request.submission.files.end());
  std::erase_if(solution, [&](const File& file) { return trusted_file(file.name) != nullptr; });
  ignore([](const File& file) { return contains(file.name, ".proctor-"); }, "the name is reserved");
}

std::vector<File> Project::files() const {
  std::vector<File> all = solution;
  all.insert(all.end(), support.begin(), support.end());
  all.insert(all.end(), tests.begin(), tests.end());
  return all;
}

const File* Project::trusted_file(std::string_view name) const {
  for (const std::vector<File>* files : {&tests, &support}) {
    const auto found = std::ranges::find(*files, name, &File::name);
    if (found != files->end()) return &*found;
  }
  return nullptr;
}

void Project::ignore(const std::function<bool(const File&)>& unwanted, std::string_view why) {
  const auto ignored = std::stable_partition(solution.begin() + 1, solution.end(),
                                             [&](const File& file) { return !unwanted(file); });
  if (ignored == solution.end()) return;
  const auto others = solution.end() - ignored - 1;
  notes.push_back(cat("ignored the solution's ", ignored->name,
                      others > 0 ? cat(" and ", others, " more") : "", ": ", why));
  solution.erase(ignored, solution.end());
}

std::unique_ptr<Runtime> Compiler::make_runtime(const RuntimeOptions& options) const {
  sandbox::BoxSpec spec = options.box;
  append(spec.visible, visible);
  return std::make_unique<NativeRuntime>(*this, spec);
}

Compiled as_executable(Products products, Words environment) {
  if (products.error) return CompileError{std::move(*products.error)};
  if (products.files.size() != 1 || !products.files[0].content.starts_with("\177ELF")) {
    return CompileError{"the source is not a program: it has no main function"};
  }
  if (names_a_false_loader(products.files[0].content)) {
    return CompileError{"the program names a dynamic loader that is not the system's"};
  }
  return std::vector<Executable>{{std::move(products.files[0].content), std::move(environment)}};
}

std::string folder_of(std::string_view name) {
  return std::string(name.substr(0, name.rfind('/') + 1));
}

std::string as_argument(const std::string& name) {
  return name.starts_with('-') || name.starts_with('@') ? "./" + name : name;
}

}  // namespace proctor::native
