#include <map>

#include "app/cli/judging_flags.h"
#include "app/cli/terminal.h"
#include "app/cli/verdict_text.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "features/eval/report/junit.h"
#include "features/eval/report/output_file.h"
#include "services/dataset/exercism.h"
#include "services/dataset/io_cases.h"

namespace proctor::cli {
namespace {

constexpr Bytes largest_source = 32_MiB;

File read_source(const std::string& path, std::string_view role) {
  return {base_name(path), read_input(path, role, largest_source)};
}

class RunCommand : public Command {
 public:
  RunCommand()
      : Command("run", "Judge one solution",
                "proctor run --solution solution.py --tests test_solution.py") {}

  void declare(Flags& flags) override {
    flags.required("--solution", "FILE", solution_, "The code to judge");
    flags.option("--tests", "FILE", tests_, "Tests as a program");
    flags.option("--cases", "FILE", cases_, "Tests as data, like Exercism's canonical-data.json");
    flags.option("--io", "DIR|FILE", io_, "Tests as standard input and output");
    flags.option("--language", "NAME", language_,
                 "python, typescript, java or kotlin (by extension)");
    flags.repeated("--support", "FILE", support_,
                   "Source that the tests and the solution can import");
    flags.option("--entry", "CLASS", entry_,
                 "The class of the tests that has main (the file's name)");
    flags.option("--checker", "FILE", checker_,
                 "For --io: a program given input, output and answer");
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

    Submission submission{.solution = read_source(solution_, "the solution")};
    const Language& language = language_ ? language_named(*language_) : language_of_file(solution_);
    submission.language = language.name;
    for (const std::string& path : support_) {
      submission.support.push_back(read_source(path, "the support file"));
    }
    const Tests tests = read_tests(language);
    check_names(options.hidden);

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
      verdict = judge.judge(submission, tests, settings);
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
    if (tests_.has_value() + cases_.has_value() + io_.has_value() != 1) {
      throw InputError("give exactly one of --tests, --cases and --io");
    }
    if (checker_ && !io_) throw InputError("--checker goes with --io");
    if (tolerance_ && tests_) throw InputError("--tolerance goes with --io or --cases");
    if (tolerance_ && checker_) throw InputError("give --tolerance or --checker, not both");
  }

  std::vector<std::string> secret_paths() const {
    std::vector<std::string> paths;
    for (const auto* path : {&tests_, &cases_, &io_, &checker_}) {
      if (*path) paths.push_back(real_path(**path));
    }
    if (io_) {
      // A case may be a link to somewhere else.
      for (const std::string& name : list_folder(*io_)) {
        const std::string target = real_path(cat(*io_, '/', name));
        if (!is_within(target, paths.front())) paths.push_back(target);
      }
    }
    return paths;
  }

  // The source files share one folder, which the solution can read.
  void check_names(const std::vector<std::string>& secrets) const {
    std::vector<std::string> sources = support_;
    sources.push_back(solution_);
    std::map<std::string, std::string> by_name;
    if (tests_) by_name[base_name(*tests_)] = *tests_;
    for (const std::string& path : sources) {
      for (const std::string& secret : secrets) {
        if (secret.empty() || real_path(path) != secret) continue;
        throw InputError(cat("'", path, "' holds the tests, so the solution may not have it too"));
      }
      const std::string& other = by_name.emplace(base_name(path), path).first->second;
      if (real_path(other) != real_path(path)) {
        throw InputError(cat("'", other, "' and '", path, "' have the same name: rename one"));
      }
    }
  }

  Tests read_tests(const Language& language) const {
    std::optional<double> tolerance;
    if (tolerance_) tolerance = parse_number("--tolerance", *tolerance_);
    if (tolerance.value_or(0) < 0) throw InputError("--tolerance must not be negative");
    if (cases_) return exercise_tests(read_exercise(*cases_), language, tolerance);
    if (io_) {
      Tests tests = read_io_cases(*io_);
      auto& io = std::get<IoTests>(tests.content);
      io.tolerance = tolerance;
      if (checker_) io.checker = read_source(*checker_, "the checker");
      return tests;
    }
    const File file = read_source(*tests_, "the tests");
    if (trim(file.content).empty()) throw InputError(cat("the tests '", *tests_, "' are empty"));
    return {ProgramTests{{.file = file, .entry = entry_.value_or("")}}, sha256(file.content)};
  }

  std::string solution_;
  std::optional<std::string> tests_, cases_, io_, language_, entry_, checker_, tolerance_, reveal_,
      junit_;
  std::vector<std::string> support_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace proctor::cli
