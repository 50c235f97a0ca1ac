#include "core/language/python/job_files.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/base/text.h"
#include "core/language/python/definitions.h"

namespace proctor {
namespace {

constexpr std::size_t longest_runner_file = 65536;

// pytest or the interpreter would act on these unasked.
constexpr std::array<std::string_view, 3> startup_code = {"conftest.py", "sitecustomize.py",
                                                          "usercustomize.py"};
constexpr std::array<std::string_view, 8> settings = {
    "pytest.ini",     ".pytest.ini", "pytest.toml", ".pytest.toml",
    "pyproject.toml", "tox.ini",     "setup.cfg",   "entry_points.txt"};

bool is_startup_code(const File& file) {
  return std::ranges::count(startup_code, base_name(file.name)) > 0 || file.name.ends_with(".pth");
}

bool is_settings(const File& file) {
  return std::ranges::count(settings, base_name(file.name)) > 0;
}

bool is_data(const File& file) { return !file.name.ends_with(".py") && !is_settings(file); }

Value names_of(const std::vector<File>& files) {
  Value::List names;
  for (const File& file : files) names.emplace_back(file.name);
  return names;
}

// The functions and classes at the top of the reference tell which names the tests are about.
Value names_defined_in(const std::vector<File>& files) {
  Value::List names;
  for (const File& file : files) {
    for (const std::string_view name : defined_at_top(file.content)) names.emplace_back(name);
  }
  return names;
}

bool has_name(const std::vector<File>& files, const std::string& name) {
  return std::ranges::count(files, name, &File::name) > 0;
}

void add_tests(Program& program, const Submission& submission, const TestProgram& tests) {
  File first = tests.file;
  if (tests.shares_globals) {
    if (!first.content.ends_with('\n')) first.content += '\n';
    std::int64_t lines = 0;
    for (std::size_t at = 0; at < first.content.size(); ++at) {
      const char letter = first.content[at];
      lines += letter == '\n' || (letter == '\r' && first.content[at + 1] != '\n') ? 1 : 0;
    }
    program.request.emplace_back("prompt_line", lines + 1);
    first.content += tests.prelude;
  }
  program.job.files.push_back(std::move(first));
  program.job.files.insert(program.job.files.end(), tests.files.begin(), tests.files.end());

  Value::Map runner_files;
  const auto note = [&](const File& file) {
    if (is_startup_code(file) || is_settings(file)) {
      runner_files.emplace_back(file.name, shorten(file.content, longest_runner_file));
    }
  };
  note(submission.solution);
  std::ranges::for_each(submission.files, note);
  program.request.insert(program.request.end(),
                         {{"tests", tests.file.name},
                          {"test_files", names_of(tests.files)},
                          {"reference_files", names_of(tests.reference)},
                          {"reference_names", names_defined_in(tests.reference)},
                          {"runner", tests.runner},
                          {"runner_files", runner_files},
                          {"shares_globals", tests.shares_globals},
                          {"entry_points", Value::strings(tests.entry_points)}});
}

}  // namespace

Program python_job(const BuildRequest& request) {
  const Submission& submission = request.submission;
  Program program{.job = {.files = submission.support, .memory = request.memory}};
  program.request = {{"solution", submission.solution.name},
                     {"solution_files", names_of(submission.files)},
                     {"support", names_of(submission.support)}};
  const bool has_tests = request.tests != nullptr && request.purpose != Purpose::sealed_solution;
  if (has_tests) add_tests(program, submission, *request.tests);
  if (request.purpose == Purpose::sealed_tests) return program;

  std::vector<File>& files = program.job.files;
  const std::vector<File> trusted = submission.files.empty() ? std::vector<File>() : files;
  if (!has_tests || !is_startup_code(submission.solution)) files.push_back(submission.solution);
  for (const File& file : submission.files) {
    if (!has_name(trusted, file.name) && !(has_tests && is_startup_code(file))) {
      files.push_back(file);
    }
  }
  return program;
}

void use_shared_folder(Program& program, const BuildRequest& request) {
  // In a folder that the solution writes to, it could forge a data file that the tests keep
  // private.
  const bool starts_there = std::ranges::none_of(request.tests->files, is_data);
  if (starts_there) {
    std::vector<File>& shared = program.job.shared_files;
    for (const auto* files : {&request.submission.support, &request.submission.files}) {
      for (const File& file : *files) {
        if (is_data(file) && !has_name(shared, file.name)) shared.push_back(file);
      }
    }
  }
  const sandbox::Folders& folders = program.box->folders();
  program.request.insert(program.request.end(), {{"shared_folder", folders.shared},
                                                 {"private_folder", folders.temporary},
                                                 {"starts_in_shared_folder", starts_there}});
}

}  // namespace proctor
