#include "core/judge/jury.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Kind = Ruling::Kind;
using Role = JuryProgram::Role;

constexpr Bytes memory = 2048_MiB;
constexpr std::size_t longest_detail = 2000;
constexpr int kattis_accepts = 42, kattis_rejects = 43;
constexpr int testlib_fails = 3, testlib_gives_points = 7;

const std::string feedback = "feedback";
const std::string transcript_name = "transcript";

std::string_view name(Role role) { return role == Role::checker ? "checker" : "interactor"; }

// By its extension, or else by its "#!" line, whose own interpreter may not be in the sandbox.
const Language* language_of(const File& file) {
  const std::string_view first_line =
      std::string_view(file.content).substr(0, file.content.find('\n'));
  for (const Language* language : languages()) {
    if (language->is_source(file.name)) return language;
  }
  if (!first_line.starts_with("#!")) return nullptr;
  for (const std::string_view word : split(first_line, ' ')) {
    const std::string program = base_name(trim(word));
    const std::string unversioned = program.substr(0, program.find_first_of("0123456789"));
    for (const Language* language : languages()) {
      if (language->name == unversioned) return language;
    }
  }
  return nullptr;
}

Program build(Lane& lane, const File& file, const std::vector<File>& beside, Role role) {
  if (const Language* language = language_of(file)) {
    const Submission source{std::string(language->name), file, beside};
    Build built = lane.checker_runtime(*language).build(
        {.purpose = Purpose::standard_io, .submission = source, .memory = memory, .trusted = true});
    if (const auto* error = std::get_if<CompileError>(&built)) {
      const bool lacks_header = contains(error->message, "No such file");
      throw InputError(cat("the ", name(role), " does not compile: ", error->message,
                           lacks_header ? "\nPut the header beside it, in 'checker_files', or in "
                                          "a folder that --library names."
                                        : ""));
    }
    return std::get<Program>(std::move(built));
  }
  Program program{.box = &lane.plain_box(), .job = {.files = {file}, .memory = memory}};
  if (is_program(file.content)) {
    program.job.command = {"./" + file.name};
  } else if (extension(file.name) == ".sh") {
    program.job.command = {"/bin/sh", "./" + file.name};
  } else {
    throw InputError(cat("the ", name(role), " '", file.name,
                         "' is not an executable, a script with a #! line, or source in a "
                         "language that proctor knows"));
  }
  if (!file.content.starts_with("\177ELF")) std::erase(program.job.files[0].content, '\r');
  program.job.files.insert(program.job.files.end(), beside.begin(), beside.end());
  return program;
}

std::vector<std::string> arguments_of(CheckerStyle style, Role role) {
  if (style == CheckerStyle::kattis) return {"case.in", "case.ans", feedback + '/'};
  if (role == Role::interactor) return {"case.in", cat(feedback, '/', transcript_name), "case.ans"};
  if (style == CheckerStyle::score) return {"case.in", "case.ans", "case.out"};
  return {"case.in", "case.out", "case.ans"};
}

// As open-r1's runner hands both texts to its checkers.
std::string without_empty_lines(std::string_view text) {
  std::string kept;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!line.empty()) kept.append(line) += '\n';
  }
  return kept;
}

std::string feedback_file(const sandbox::Finished& finished, std::string_view file_name) {
  const auto found = std::ranges::find(finished.exit.files, file_name, &File::name);
  return found == finished.exit.files.end() ? "" : found->content;
}

std::optional<std::string> crash_of(const sandbox::Finished& finished, const Program& program) {
  const sandbox::Exit& exit = finished.exit;
  if (finished.succeeded()) return std::nullopt;
  try {
    if (!finished.last_frame.empty())
      return wire::decode(finished.last_frame).at(1)["message"].text();
  } catch (const ValueError& error) {
    return error.what();
  }
  std::string errors(trim(finished.errors));
  if (exit.cause == sandbox::Exit::Cause::signalled) return cat("signal ", exit.code, ' ', errors);
  if (finished.event != sandbox::Supervisor::Event::ended ||
      exit.cause != sandbox::Exit::Cause::exited) {
    return "it passed its limit on time, memory or output";
  }
  const bool not_started = exit.code == 126 || exit.code == 127;  // As a shell says it.
  const auto is_marked = [&](std::string_view mark) { return contains(errors, mark); };
  if (not_started || std::ranges::any_of(program.crash_marks, is_marked)) return errors;
  return std::nullopt;
}

Ruling as_score(int code, const std::string& printed, const std::string& said) {
  if (code != 0) return {Kind::crashed, cat("exit code ", code, ' ', said)};
  // The score is the last line, or the first where a comment follows it.
  const std::vector<std::string_view> lines = split(printed, '\n');
  for (const std::string_view line : {lines.back(), lines.front()}) {
    const std::string text(trim(line));
    char* end = nullptr;
    const double score = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0') continue;
    return {score == 1 || score == 100 ? Kind::accepted : Kind::rejected, "it printed " + said};
  }
  return {Kind::broken,
          "prints no score; a checker that answers by its exit code has the style "
          "exit or testlib"};
}

Ruling by_style(CheckerStyle style, int code, const std::string& printed, std::string said) {
  const bool is_kattis_code = code == kattis_accepts || code == kattis_rejects;
  if (style == CheckerStyle::kattis) {
    if (is_kattis_code) return {code == kattis_accepts ? Kind::accepted : Kind::rejected, said};
    if (code != 0) return {Kind::crashed, cat("exit code ", code, ' ', said)};
    return {Kind::broken, "exits with 0, not 42 or 43; its style may be testlib, exit or score"};
  }
  if (code == kattis_accepts) return {Kind::broken, "exits with 42; its style is probably kattis"};
  if (style == CheckerStyle::score) return as_score(code, printed, said);
  if (code == testlib_fails && (style == CheckerStyle::testlib || said.starts_with("FAIL"))) {
    return {Kind::broken, "failed: " + said};
  }
  // testlib's partial scores: `_pc(0)` even exits with 0.
  const bool partial = code == testlib_gives_points || said.starts_with("partially correct");
  if (code == kattis_rejects && said.empty()) said = "exit code 43, as in the style kattis";
  return {code == 0 && !partial ? Kind::accepted : Kind::rejected, std::move(said)};
}

}  // namespace

JuryProgram::JuryProgram(Lane& lane, const IoTests& tests, Role role)
    : tests_(tests),
      role_(role),
      file_(role == Role::checker ? *tests.checker : *tests.interactor),
      program_(build(lane, file_, tests.checker_files, role)) {
  std::vector<std::string> arguments = arguments_of(tests.checker_style, role);
  arguments.insert(arguments.end(), tests.checker_arguments.begin(), tests.checker_arguments.end());
  // A warm fork has no command line of its own.
  std::vector<std::string>& command = program_.job.command;
  if (!command.empty()) command.insert(command.end(), arguments.begin(), arguments.end());
  program_.request.emplace_back("arguments", Value::strings(arguments));
  program_.job.files.push_back({feedback + "/.keep", ""});
  program_.job.collect = feedback;
}

JuryProgram::Call JuryProgram::call(const IoTests::Case& test, std::string_view output) const {
  const auto prepared = [&](std::string_view text) {
    return tests_.checker_style == CheckerStyle::score ? without_empty_lines(text)
                                                       : std::string(text);
  };
  Call call{*program_.box, program_.job, wire::frame(program_.request)};
  call.job.files.push_back({"case.in", test.input});
  call.job.files.push_back({"case.out", prepared(output)});
  call.job.files.push_back({"case.ans", prepared(test.answer)});
  return call;
}

sandbox::Finished JuryProgram::run(const IoTests::Case& test, std::string_view output,
                                   Seconds limit) const {
  const bool reads_input =
      role_ == Role::interactor || tests_.checker_style == CheckerStyle::kattis;
  const Call one = call(test, reads_input ? "" : output);
  return run_to_end(one.box, one.job, limit, {.input = reads_input ? output : ""}, one.request);
}

Ruling JuryProgram::ruling(const sandbox::Finished& finished) const {
  const std::string printed(role_ == Role::checker ? trim(finished.output) : "");
  Ruling ruling{Kind::crashed};
  if (std::optional<std::string> crash = crash_of(finished, program_)) {
    ruling.detail = std::move(*crash);
  } else {
    // Kattis's validators log as they go, and end with their verdict.
    const std::string log = feedback_file(finished, "judgemessage.txt");
    const std::string said =
        cat(split(trim(log), '\n').back(), '\n', printed, '\n', finished.errors);
    ruling = by_style(tests_.checker_style, finished.exit.code, printed, std::string(trim(said)));
  }
  ruling.detail = shorten(trim(ruling.detail), longest_detail);
  ruling.printed = printed;
  return ruling;
}

std::string JuryProgram::transcript(const sandbox::Finished& finished) {
  return feedback_file(finished, transcript_name);
}

std::string JuryProgram::identity() const {
  constexpr std::size_t sampled = 1000;
  const IoTests::Case& first = tests_.cases.at(0);
  std::string all = cat(name(role_), name(tests_.checker_style), file_.name, file_.content,
                        join(tests_.checker_arguments, " "), tests_.cases.size(),
                        first.input.substr(0, sampled), first.answer.substr(0, sampled));
  for (const File& file : tests_.checker_files) all += cat(file.name, file.content);
  return sha256(all);
}

void JuryProgram::refuse(std::string_view fault) const {
  throw JudgeError(cat("the ", name(role_), " ", file_.name, " (style ", name(tests_.checker_style),
                       ") ", fault));
}

}  // namespace proctor
