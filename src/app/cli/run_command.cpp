#include <algorithm>

#include "app/cli/judging_flags.h"
#include "app/cli/terminal.h"
#include "app/cli/verdict_text.h"
#include "core/base/text.h"
#include "features/eval/report/junit.h"
#include "features/eval/report/output_file.h"
#include "services/dataset/exercism.h"
#include "services/dataset/io_cases.h"
#include "services/dataset/time_limits.h"
#include "services/request/file_tree.h"
#include "services/request/project.h"
#include "services/request/tests_source.h"

namespace proctor::cli {
namespace {

class RunCommand : public Command {
 public:
  RunCommand()
      : Command("run", "Judge one solution",
                "proctor run --solution solution.py --tests test_solution.py") {}

  void declare(Flags& flags) override {
    flags.required("--solution", "FILE|DIR", solution_, "The code to judge");
    flags.repeated("--tests", "FILE|DIR", tests_,
                   "Tests as a program, with their fixtures and settings");
    flags.option("--cases", "FILE", cases_, "Tests as data, like Exercism's canonical-data.json");
    flags.option("--io", "DIR|FILE", io_, "Tests as standard input and output");
    flags.option("--language", "NAME", language_,
                 cat(language_choices(), " (by extension)").c_str());
    flags.repeated("--support", "FILE", support_,
                   "Source that the tests and the solution can import");
    flags.option("--runner", "NAME", runner_, "The test runner (told from the tests)");
    flags.option("--reference", "FILE|DIR", reference_, "A solution that is trusted to be right");
    flags.option("--entry", "CLASS", entry_,
                 "The class of the tests that has main (the file's name)");
    flags.option("--checker", "FILE", checker_,
                 "For --io: a program given input, output and answer");
    flags.option("--interactor", "FILE", interactor_,
                 "For --io: a program that talks with the solution");
    flags.option("--checker-style", "STYLE", checker_style_,
                 "How those two are called: exit, testlib, kattis or score (exit)");
    flags.repeated("--checker-argument", "WORD", checker_arguments_, "A further argument for them");
    flags.option("--tolerance", "ERROR", tolerance_, "For --io and --cases: absolute or relative");
    flags.option("--reveal", "LEVEL", reveal_,
                 "full, or class for only the status and counts (full)");
    flags.option("--junit", "FILE", junit_, "Also write the verdict as JUnit XML");
    judging_.declare(flags);
  }

  ExitCode run() override {
    check_combination();
    const auto reveal =
        static_cast<Reveal>(parse_choice("--reveal", reveal_.value_or("full"), {"class", "full"}));
    RunSettings settings = judging_.settings();
    settings.describe_passed = json && reveal == Reveal::full;
    JudgeOptions options = judging_.options();
    options.hidden = secret_paths();

    request::Project project =
        request::read_project({solution_, tests_, support_, reference_, options.hidden});
    if (reference_) options.hidden.push_back(real_path(*reference_));
    const Language& language = language_of(project);
    std::vector<std::string> trusted;
    for (const auto* files : {&project.tests, &project.support}) {
      for (const File& file : *files) trusted.push_back(file.name);
    }
    Tests tests = request::make_tests(read_tests(project, language), language);
    tests.notes.insert(tests.notes.end(), project.notes.begin(), project.notes.end());
    if (is_folder(solution_)) {
      const auto is_code = [&](const File& file) {
        return language.is_source(file.name) || extension(file.name) == ".h";
      };
      if (std::ranges::none_of(project.solution, is_code)) {
        throw InputError(cat("the folder '", solution_, "' has no ", language.name, " file"));
      }
      project.solution = request::with_main_first(std::move(project.solution), language, trusted);
    }
    const Submission submission =
        request::as_submission(std::move(project.solution), language, std::move(project.support));

    std::optional<report::OutputFile> junit;
    if (junit_) {
      std::vector<std::string> inputs = options.hidden;
      inputs.insert(inputs.end(), support_.begin(), support_.end());
      inputs.push_back(solution_);
      junit.emplace("--junit", *junit_, inputs);
      // An earlier report has the expected values.
      if (const std::string place = real_path(*junit_); !is_within(place, "/dev"))
        options.hidden.push_back(place);
    }

    Judge judge(std::move(options));
    Verdict verdict;
    try {
      if (settings.time_source == TimeSource::reference && !project.reference.empty()) {
        const Submission reference = request::as_submission(
            request::with_main_first(project.reference, language), language, submission.support);
        verdict = AutoTimeout().judge(judge, {submission, tests}, {reference, tests}, settings);
      } else {
        verdict = judge.judge(submission, tests, settings);
      }
    } catch (const JudgeError& error) {
      if (junit) junit->write(report::junit_of_judge_error(solution_, error.what()));
      throw;
    }
    if (junit) junit->write(report::junit(solution_, verdict, reveal));
    if (json) {
      print_json(to_json(verdict, reveal));
    } else {
      print(verdict_text(verdict, reveal));
    }
    return verdict.status == Status::passed ? exit_passed : exit_not_passing;
  }

 private:
  void check_combination() const {
    if (static_cast<int>(!tests_.empty()) + cases_.has_value() + io_.has_value() != 1) {
      throw InputError("give exactly one of --tests, --cases and --io");
    }
    if (checker_ && !io_) throw InputError("--checker goes with --io");
    if (interactor_ && !io_) throw InputError("--interactor goes with --io");
    if (checker_style_ && !io_) throw InputError("--checker-style goes with --io");
    if (runner_ && tests_.empty()) throw InputError("--runner goes with --tests");
    if (tolerance_ && !tests_.empty()) throw InputError("--tolerance goes with --io or --cases");
    if (tolerance_ && checker_) throw InputError("give --tolerance or --checker, not both");
  }

  std::vector<std::string> secret_paths() const {
    std::vector<std::string> paths;
    for (const auto* path : {&cases_, &io_, &checker_, &interactor_}) {
      if (*path) paths.push_back(real_path(**path));
    }
    if (io_) {
      // A case may be a link to somewhere else.
      for (const std::string& name : list_folder(*io_)) {
        const std::string target = real_path(cat(*io_, '/', name));
        if (!is_within(target, paths.front())) paths.push_back(target);
      }
    }
    for (const std::string& path : tests_) paths.push_back(real_path(path));
    return paths;
  }

  // The tests have the first word on a project's language, as they are trusted.
  const Language& language_of(const request::Project& project) const {
    if (language_) return language_named(*language_);
    if (!is_folder(solution_)) return language_of_file(solution_);
    for (const auto* files : {&project.tests, &project.solution}) {
      if (const Language* language = request::language_of_tree(*files)) return *language;
    }
    return language_of_file(solution_);
  }

  request::TestsSource read_tests(request::Project& project, const Language& language) const {
    request::TestsSource source;
    if (tolerance_) source.tolerance = parse_number("--tolerance", *tolerance_);
    if (source.tolerance.value_or(0) < 0) throw InputError("--tolerance must not be negative");
    request::JurySource& jury = source.jury;
    if (checker_) jury.checker = jury.read(*checker_, "the checker", project.support);
    if (interactor_) jury.interactor = jury.read(*interactor_, "the interactor", project.support);
    if (checker_style_) jury.style = checker_style_named(*checker_style_);
    jury.arguments = checker_arguments_;
    if (cases_) {
      source.content = read_exercise(*cases_);
    } else if (io_) {
      source.content = read_io_cases(*io_);
    } else {
      TestProgram program = request::as_test_program(std::move(project.tests), language);
      program.entry = entry_.value_or("");
      program.runner = runner_.value_or("");
      program.reference = project.reference.size() > 1
                              ? request::with_main_first(project.reference, language)
                              : project.reference;
      source.content = std::move(program);
    }
    return source;
  }

  std::string solution_;
  std::optional<std::string> cases_, io_, language_, entry_, runner_, reference_, checker_,
      interactor_, checker_style_, tolerance_, reveal_, junit_;
  std::vector<std::string> tests_, support_, checker_arguments_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace proctor::cli
