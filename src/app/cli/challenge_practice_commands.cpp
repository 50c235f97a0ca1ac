#include <unistd.h>

#include <thread>

#include "app/cli/challenge_command.h"
#include "app/cli/terminal.h"
#include "app/cli/verdict_text.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/repr.h"
#include "features/challenge/warm_judge.h"

namespace proctor::cli {
namespace {

using challenge::Challenge;

constexpr std::size_t longest_example = 2000;
constexpr std::chrono::milliseconds watch_interval{50};

// A carriage return would otherwise be shown as an escape.
std::string printable_lines(std::string_view text, std::string_view indent = "") {
  std::string out;
  for (const std::string_view line : split(trim_end(text), '\n')) {
    out += cat(indent, printable(trim_end(line)), '\n');
  }
  return out;
}

std::string example_text(const Value& example, const Language& language) {
  const std::string title = paint(Colour::dim, printable(example["name"].text()));
  if (example["function"].is_null()) {
    return cat("  ", title, " input\n", printable_lines(example["input"].text(), "    "), "  ",
               title, " output\n", printable_lines(example["expected"].text(), "    "));
  }
  const auto shown = [&](const Value& value) {
    return shorten(language.show != nullptr ? language.show(value) : json::write(value),
                   longest_example);
  };
  std::vector<std::string> arguments;
  for (const auto& entry : example["input"].entries()) arguments.push_back(shown(entry.second));
  const std::string result =
      example["throws"].boolean() ? "throws an error" : "→ " + shown(example["expected"]);
  return cat("  ", title, "\n    ",
             printable(cat(example["function"].text(), '(', join(arguments, ", "), ") ", result)),
             '\n');
}

class ShowCommand : public ChallengeCommand {
 public:
  ShowCommand()
      : ChallengeCommand("show", "Print the statement and the public examples",
                         "proctor challenge show ranges") {}

  void declare(Flags& flags) override {
    declare_folder(flags);
    declare_data(flags);
  }

  ExitCode run() override {
    const Challenge challenge = challenge::read_folder(folder());
    if (json) {
      print_json(challenge.to_json());
      return exit_passed;
    }
    std::string text = cat(printable_lines(challenge.statement), '\n',
                           paint(Colour::bold, "Public examples"), '\n');
    for (const Value& example : challenge.public_tests.examples(*challenge.language)) {
      text += example_text(example, *challenge.language);
    }
    if (challenge.public_tests.kind == challenge::Suite::Kind::program) {
      text += printable_lines(challenge.public_tests.file.content, "  ");
    }
    print(cat(text, '\n',
              paint(Colour::dim,
                    cat(printable(challenge.solution_file), " · ", authorship(challenge.author))),
              '\n'));
    return exit_passed;
  }
};

class TestCommand : public ChallengeCommand {
 public:
  TestCommand()
      : ChallengeCommand("test", "Run the public tests", "proctor challenge test ranges --watch") {}

  void declare(Flags& flags) override {
    declare_folder(flags);
    flags.toggle("--watch", watch_, "Run them again on each save");
    flags.option("--keep-warm", "SECONDS", keep_warm_,
                 "How long an idle compiler stays in the background (PROCTOR_KEEP_WARM, or 600)");
    declare_data(flags);
    judging_.declare(flags);
  }

  ExitCode run() override {
    RunSettings settings = judging_.settings();
    settings.describe_passed = json;
    const Challenge challenge = read();
    if (watch_) watch(settings);
    return report(challenge::test_warm(challenge, challenge::read_solution(folder(), challenge),
                                       judge_options(judging_), settings, data_folder(), keep()));
  }

 private:
  Challenge read() const {
    Challenge challenge = challenge::read_folder(folder());
    if (judging_.timeout) challenge.timeout.reset();
    return challenge;
  }

  Seconds keep() const {
    const std::string text = keep_warm_.value_or(environment("PROCTOR_KEEP_WARM"));
    if (text.empty()) return Seconds(600);
    return Seconds(parse_number(keep_warm_ ? "--keep-warm" : "PROCTOR_KEEP_WARM", trim(text)));
  }

  ExitCode report(const Verdict& verdict) const {
    json ? print_json(to_json(verdict, Reveal::full)) : print(verdict_text(verdict, Reveal::full));
    return verdict.status == Status::passed ? exit_passed : exit_not_passing;
  }

  // Polled, which also works on shared and remote folders, and for editors that save by renaming.
  static std::string stamp(const std::vector<std::string>& paths) {
    std::string stamps;
    for (const std::string& path : paths) stamps += file_stamp(path);
    return stamps;
  }

  [[noreturn]] void watch(const RunSettings& settings) const {
    Judge judge(judge_options(judging_));
    std::vector<std::string> paths;
    for (const File& file : challenge::folder_files(read(), "")) {
      paths.push_back(cat(folder(), '/', file.name));
    }
    for (std::string judged, seen = stamp(paths);; std::this_thread::sleep_for(watch_interval)) {
      // Only once the files have stood still for a moment, so that half a save is not judged.
      const std::string before = std::exchange(seen, stamp(paths));
      if (seen != before || seen == judged) continue;
      judged = seen;
      try {
        const Challenge challenge = read();
        const Verdict verdict =
            challenge.test(judge, challenge::read_solution(folder(), challenge), settings);
        if (!json && ::isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb") {
          print("\033[H\033[2J");
        }
        report(verdict);
      } catch (const InputError& error) {
        print_error(error.what());
      }
      if (!json) print(paint(Colour::dim, "Watching for the next save; Ctrl-C ends.") + "\n\n");
    }
  }

  bool watch_ = false;
  std::optional<std::string> keep_warm_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_challenge_show_command() { return std::make_unique<ShowCommand>(); }
std::unique_ptr<Command> make_challenge_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace proctor::cli
