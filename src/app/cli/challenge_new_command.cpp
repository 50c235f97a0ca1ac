#include <algorithm>

#include "app/cli/challenge_command.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/challenge/draft.h"

namespace proctor::cli {
namespace {

using challenge::Draft;
using challenge::Suite;

class NewCommand : public ChallengeCommand {
 public:
  NewCommand()
      : ChallengeCommand("new", "Set a challenge: a built-in one, an exercise, or your own files",
                         "proctor challenge new ranges --language kotlin\n"
                         "  proctor challenge new leap --exercise exercises/leap\n"
                         "  proctor challenge new fees --statement fees.md --public public.json "
                         "--withheld withheld.json --reference fees.py") {}

  void declare(Flags& flags) override {
    flags.required("folder", "DIR", new_folder_, "The learner's folder, which is made");
    flags.option("--language", "NAME", language_,
                 cat(language_choices(), " (that of your files, or python)").c_str());
    flags.option("--builtin", "NAME", builtin_, "One that `list` shows (the folder's name)");
    flags.option("--exercise", "DIR", exercise_, "Split an Exercism exercise");
    flags.option("--withhold", "FRACTION", withhold_, "Of the exercise's cases (0.5)");
    flags.option("--statement", "FILE", statement_, "Your own statement, in Markdown");
    flags.option("--public", "FILE|DIR", public_,
                 "Tests to practise on: a program, cases, or input and output");
    flags.option("--withheld", "FILE|DIR", withheld_, "Tests to score with");
    flags.option("--starter", "FILE", starter_, "What the solution starts as (bare signatures)");
    flags.option("--solution-name", "NAME", solution_name_,
                 "Of the learner's file (solution.py, Solution.java and so on)");
    flags.repeated("--support", "FILE", support_, "Source that tests and solution can import");
    flags.option("--reference", "FILE", reference_, "Check that it passes, and the starter fails");
    flags.option("--author", "WHO", author_, "Who wrote the tests (assistant)");
    flags.option("--tolerance", "ERROR", tolerance_, "For numbers: absolute or relative");
    declare_data(flags);
    judging_.declare(flags);
  }

  ExitCode run() override {
    folder_ = new_folder_;
    check_combination();
    Draft draft = read_draft();
    adjust(draft);
    challenge::check_place(folder(), records());
    if (reference_) {
      JudgeOptions options = judge_options(judging_);
      for (const auto& path : {withheld_, exercise_, reference_}) {
        if (path && exists(*path)) options.hidden.push_back(real_path(*path));
      }
      Judge judge(std::move(options));
      challenge::verify(draft, read_source(*reference_, "the reference"), judge,
                        judging_.settings());
    }
    report(challenge::set_challenge(std::move(draft), folder(), records()));
    return exit_passed;
  }

 private:
  static File read_source(const std::string& path, std::string_view role) {
    return {base_name(path), read_input(path, role, challenge::largest_solution)};
  }

  void check_combination() const {
    const bool own = public_ || withheld_;
    if (int{own} + int{exercise_.has_value()} + int{builtin_.has_value()} > 1) {
      throw InputError("give only one of --builtin, --exercise and your own tests");
    }
    if ((own || statement_) && !(public_ && withheld_ && statement_)) {
      throw InputError("your own challenge needs all of --statement, --public and --withheld");
    }
    if (withhold_ && !exercise_) throw InputError("--withhold goes with --exercise");
  }

  const Language& language() const {
    if (language_) return language_named(*language_);
    for (const auto& path : {starter_, solution_name_, public_, withheld_, reference_}) {
      if (!path || is_folder(*path)) continue;
      for (const Language* known : languages()) {
        if (std::ranges::count(known->extensions, extension(*path)) > 0) return *known;
      }
    }
    return language_named("python");
  }

  Draft read_draft() const {
    if (exercise_) {
      const double fraction = parse_number("--withhold", withhold_.value_or("0.5"));
      if (fraction <= 0 || fraction >= 1) throw InputError("--withhold must be between 0 and 1");
      const bool names_file = exists(*exercise_) && !is_folder(*exercise_);
      return challenge::exercise_draft(names_file ? parent(*exercise_) : *exercise_, fraction,
                                       language());
    }
    if (!public_)
      return challenge::shipped_draft(builtin_.value_or(base_name(folder())), language());
    return challenge::make_draft(read_input(*statement_, "the statement", 1_MiB),
                                 Suite::read(*public_, "the public tests"),
                                 Suite::read(*withheld_, "the withheld tests"), language());
  }

  void adjust(Draft& draft) const {
    challenge::Challenge& challenge = draft.challenge;
    if (author_ && trim(*author_).empty()) throw InputError("--author is empty");
    if (author_) challenge.author = trim(*author_);
    if (starter_) draft.starter = read_source(*starter_, "the starter").content;
    if (solution_name_) challenge.solution_file = *solution_name_;
    for (const std::string& path : support_) {
      for (const auto& secret : {withheld_, reference_}) {
        if (!secret || real_path(path) != real_path(*secret)) continue;
        throw InputError(
            cat("the learner gets each --support file, so '", path, "' cannot be one"));
      }
      challenge.support.push_back(read_source(path, "the support file"));
    }
    if (judging_.timeout) challenge.timeout = judging_.settings().timeout.count();
    if (tolerance_) challenge.tolerance = parse_number("--tolerance", *tolerance_);
    if (challenge.tolerance.value_or(1) <= 0) throw InputError("--tolerance must be above zero");
  }

  void report(const challenge::Entry& entry) const {
    const challenge::Challenge& challenge = entry.challenge;
    if (json) {
      Value::Map fields = challenge.heading();
      fields.insert(fields.end(), {{"folder", entry.folder}, {"verified", reference_.has_value()}});
      return print_json(fields);
    }
    const std::string place = printable(folder());
    print(cat(paint(Colour::bold, printable(challenge.title)), "  ",
              paint(Colour::dim, authorship(challenge.author)), '\n',
              reference_ ? "The reference passes, and the starter fails.\n" : "",
              "\nYour code goes in ", place, '/', printable(challenge.solution_file),
              ". In that folder:\n", "  proctor challenge show\n  proctor challenge test --watch\n",
              "  proctor challenge submit --confidence 0..100\n"));
  }

  std::string new_folder_;
  std::optional<std::string> language_, builtin_, exercise_, withhold_, statement_, public_,
      withheld_, starter_, solution_name_, reference_, author_, tolerance_;
  std::vector<std::string> support_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_challenge_new_command() { return std::make_unique<NewCommand>(); }

}  // namespace proctor::cli
