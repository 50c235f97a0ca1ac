#include "services/request/tests_source.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/judge/project_files.h"

namespace proctor::request {
namespace {

void check_runner(std::string& runner, const Language& language) {
  runner = lower(runner);
  if (runner.empty() || std::ranges::count(language.runners, runner) > 0) return;
  const std::string known = join({language.runners.begin(), language.runners.end()}, ", ");
  throw InputError(cat(language.name, " has no runner '", shorten(runner, 60), '\'',
                       known.empty() ? "" : ": choose from " + known));
}

Tests program_tests(TestProgram program, const Language& language, Value::Map& settings) {
  if (program.files.empty() && trim(program.file.content).empty()) {
    throw InputError(cat("the tests '", program.file.name, "' are empty"));
  }
  check_runner(program.runner, language);
  if (!program.entry.empty()) settings.emplace_back("entry", program.entry);
  if (!program.runner.empty()) settings.emplace_back("runner", program.runner);
  if (!program.reference.empty()) {
    settings.emplace_back("reference", digest_of(program.reference.front(), program.reference));
  }
  std::string digest = digest_of(program.file, program.files);
  return {ProgramTests{std::move(program)}, std::move(digest)};
}

}  // namespace

Tests make_tests(TestsSource source, const Language& language) {
  Value::Map settings;
  if (source.tolerance) settings.emplace_back("tolerance", *source.tolerance);
  source.jury.describe(settings);

  Tests tests;
  if (auto* program = std::get_if<TestProgram>(&source.content)) {
    tests = program_tests(std::move(*program), language, settings);
  } else if (const auto* exercise = std::get_if<Exercise>(&source.content)) {
    tests = exercise_tests(*exercise, language, source.tolerance, source.left_out);
    for (const std::size_t position : source.left_out) settings.emplace_back("without", position);
  } else {
    tests = std::get<TestsSource::IoCases>(std::move(source.content));
    auto& io = std::get<IoTests>(tests.content);
    io.tolerance = source.tolerance;
    std::move(source.jury).apply_to(io);
  }
  tests.sha256 = covering(tests.sha256, settings);
  return tests;
}

}  // namespace proctor::request
