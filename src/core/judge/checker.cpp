#include "core/judge/checker.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/sandbox/supervisor.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

constexpr Seconds checker_time{30};
constexpr Bytes checker_memory = 2048_MiB;

// By its extension, or else by its "#!" line, whose own interpreter may not be in the sandbox.
const Language* language_of(const File& file) {
  const std::string_view first_line =
      std::string_view(file.content).substr(0, file.content.find('\n'));
  for (const Language* language : languages()) {
    if (std::ranges::count(language->extensions, extension(file.name)) > 0 ||
        (first_line.starts_with("#!") && contains(first_line, language->name))) {
      return language;
    }
  }
  return nullptr;
}

Program build(Lane& lane, const File& file) {
  if (const Language* language = language_of(file)) {
    const Submission source{.language = std::string(language->name), .solution = file};
    Build built = lane.checker_runtime(*language).build(
        {.purpose = Purpose::standard_io, .submission = source, .memory = checker_memory});
    if (const auto* error = std::get_if<CompileError>(&built)) {
      throw InputError(cat("the checker does not compile: ", error->message));
    }
    return std::get<Program>(std::move(built));
  }
  Program program{.box = &lane.plain_box(), .job = {.files = {file}, .memory = checker_memory}};
  if (is_program(file.content)) {
    program.job.command = {"./" + file.name};
  } else if (extension(file.name) == ".sh") {
    program.job.command = {"/bin/sh", "./" + file.name};
  } else {
    throw InputError(cat("the checker '", file.name,
                         "' is not an executable, a script with a #! line, or source in a "
                         "language that proctor knows"));
  }
  if (file.content.starts_with("#!")) std::erase(program.job.files[0].content, '\r');
  return program;
}

}  // namespace

Checker::Checker(Lane& lane, const File& file) : program_(build(lane, file)) {
  const std::vector<std::string> paths = {"case.in", "case.out", "case.ans"};
  // A warm fork has no command line of its own.
  std::vector<std::string>& command = program_.job.command;
  if (!command.empty()) command.insert(command.end(), paths.begin(), paths.end());
  program_.request.emplace_back("arguments", Value::strings(paths));
}

std::optional<std::string> Checker::objection(const IoTests::Case& test,
                                              const std::string& output) const {
  sandbox::Job job = program_.job;
  job.files.insert(job.files.end(),
                   {{"case.in", test.input}, {"case.out", output}, {"case.ans", test.answer}});
  const sandbox::Finished finished =
      run_to_end(*program_.box, job, checker_time, {}, wire::frame(program_.request));
  if (finished.succeeded()) return std::nullopt;
  // An output can make a checker crash or hang, so that is a rejection, not a fault of ours.
  if (finished.event != sandbox::Supervisor::Event::ended) {
    return "the checker passed its own limits on this output";
  }
  std::string said(trim(finished.output + finished.errors));
  try {
    if (!finished.last_frame.empty()) {
      said += wire::decode(finished.last_frame).at(1)["message"].text();
    }
  } catch (const ValueError& error) {
    said += error.what();
  }
  return cat("the checker rejects the output", said.empty() ? "" : ": ", shorten(said, 2000));
}

}  // namespace proctor
