#include <cmath>

#include "app/cli/challenge_command.h"
#include "app/cli/terminal.h"
#include "app/cli/verdict_text.h"
#include "core/base/text.h"
#include "features/challenge/scoring.h"

namespace proctor::cli {
namespace {

std::string attempt_line(const challenge::ScoredAttempt& attempt) {
  const bool passed = attempt.passed();
  return cat(
      paint(passed ? Colour::green : Colour::red, cat(passed ? "✓ " : "✗ ", name(*attempt.status))),
      attempt.failed_public ? " on the public tests" : "", "  ",
      paint(Colour::dim, cat("attempt ", attempt.number, " · confidence ", attempt.confidence,
                             "% · sha256 ", attempt.sha256.substr(0, 12))),
      '\n');
}

class SubmitCommand : public ChallengeCommand {
 public:
  SubmitCommand()
      : ChallengeCommand("submit",
                         "Record your solution and confidence, then run the withheld tests",
                         "proctor challenge submit ranges --confidence 80") {}

  void declare(Flags& flags) override {
    declare_folder(flags);
    flags.required("--confidence", "0..100", confidence_,
                   "The chance, in percent, that it passes every test");
    declare_data(flags);
    judging_.declare(flags);
  }

  ExitCode run() override {
    const std::int64_t confidence = parse_confidence();
    const RunSettings settings = judging_.settings();
    const challenge::Challenge challenge = records().in_folder(folder()).challenge;
    Judge judge(judge_options(judging_));
    const challenge::ScoredAttempt attempt =
        challenge::submit(challenge, challenge::read_solution(folder(), challenge), confidence,
                          records(), judge, settings);
    if (json) {
      print_json(attempt.to_json());
    } else {
      print(attempt_line(attempt));
      if (!attempt.passed()) print("Try to find it yourself, or: proctor challenge reveal\n");
    }
    return attempt.passed() ? exit_passed : exit_not_passing;
  }

 private:
  std::int64_t parse_confidence() const {
    std::string_view text = trim(confidence_);
    if (text.ends_with('%')) text.remove_suffix(1);
    const double number = parse_number("--confidence", text);
    if (number < 0 || number > 100 || number != std::floor(number)) {
      throw InputError(cat("--confidence takes a whole number from 0 to 100, not ", confidence_));
    }
    return static_cast<std::int64_t>(number);
  }

  std::string confidence_;
  JudgingFlags judging_;
};

class RevealCommand : public ChallengeCommand {
 public:
  RevealCommand()
      : ChallengeCommand("reveal", "Show one step more about your latest submission",
                         "proctor challenge reveal ranges") {}

  void declare(Flags& flags) override {
    declare_folder(flags);
    declare_data(flags);
    // An attempt that was cut short is scored here, under the limits that it was submitted with.
    flags.option("--isolation", "TIER", judging_.isolation,
                 "auto, namespaces, landlock or none (auto)");
    flags.option("--python", "PATH", judging_.python, "The interpreter (python3 on PATH)");
  }

  ExitCode run() override {
    const challenge::Challenge challenge = records().in_folder(folder()).challenge;
    Judge judge(judge_options(judging_));
    const challenge::Revelation revelation = challenge::reveal_more(challenge, records(), judge);
    json ? print_json(revelation.to_json()) : print(text(revelation));
    return exit_passed;
  }

 private:
  static std::string text(const challenge::Revelation& revelation) {
    std::string out =
        cat(attempt_line(revelation.attempt), revelation.passed, " of ", revelation.total,
            revelation.attempt.failed_public ? " public" : " withheld", " cases passed.\n\n");
    if (!revelation.test_program.empty()) {
      for (const std::string_view line : split(trim_end(revelation.test_program), '\n')) {
        out += cat("  ", printable(trim_end(line)), '\n');
      }
      out += '\n';
    }
    for (const CaseResult& result : revelation.shown.cases) {
      if (result.status != Status::passed) continue;
      out += cat(paint(Colour::green, "✓ "), printable(result.name), '\n');
    }
    out += details(revelation.shown);
    if (revelation.next().empty()) return out;
    return cat(out, paint(Colour::dim, cat("Reveal again to see ", revelation.next(), '.')), '\n');
  }

  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_challenge_submit_command() {
  return std::make_unique<SubmitCommand>();
}

std::unique_ptr<Command> make_challenge_reveal_command() {
  return std::make_unique<RevealCommand>();
}

}  // namespace proctor::cli
