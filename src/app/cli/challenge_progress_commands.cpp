#include "app/cli/challenge_command.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/challenge/progress.h"

namespace proctor::cli {
namespace {

// In points of percent. A smaller gap is within what chance does to a few attempts.
constexpr double notable_gap = 10;

std::string entry_text(const Value& entry) {
  const std::string& folder = entry["folder"].text();
  std::string out = cat(
      entry["solved"].boolean() ? paint(Colour::green, "✓ ") : "· ",
      paint(Colour::bold, printable(entry["title"].text())), "  ",
      paint(Colour::dim, cat(entry["language"].text(), " · ", authorship(entry["author"].text()),
                             " · ", printable(folder), exists(folder) ? "" : " (missing)")),
      '\n');
  for (const Value& attempt : entry["attempts"].items()) {
    out +=
        cat("    ", padded(cat(attempt["attempt"].integer(), '.'), 4),
            padded(cat(attempt["confidence"].integer(), "% sure"), 11), attempt["status"].text(),
            attempt["after_reveal"].boolean() ? paint(Colour::dim, "  after a reveal") : "", '\n');
  }
  return out;
}

class ListCommand : public ChallengeCommand {
 public:
  ListCommand()
      : ChallengeCommand("list", "List your challenges and attempts, and the built-in challenges",
                         "proctor challenge list") {}

  void declare(Flags& flags) override { declare_data(flags); }

  ExitCode run() override {
    const Value listing = challenge::listing(records());
    if (json) {
      print_json(listing);
      return exit_passed;
    }
    std::string text;
    for (const Value& entry : listing["challenges"].items()) text += entry_text(entry);
    text +=
        cat(text.empty() ? "" : "\n", "Built in; start one with `proctor challenge new NAME`:\n");
    for (const Value& one : listing["shipped"].items()) {
      text += cat("  ", padded(one["name"].text(), 14), one["title"].text(), '\n');
    }
    print(text);
    return exit_passed;
  }
};

std::string percent(const Value& number) { return fixed(number.real(), 0) + '%'; }

std::string calibration_row(std::string_view label, const Value& group) {
  if (group["attempts"].integer() == 0) return "";
  const double gap = group["overconfidence"].real();
  const std::string remark = gap >= notable_gap    ? paint(Colour::red, "overconfident")
                             : gap <= -notable_gap ? paint(Colour::yellow, "underconfident")
                                                   : paint(Colour::green, "about right");
  return cat(padded(shorten(printable(label), 28), 32),
             padded(cat(group["attempts"].integer()), 10), padded(percent(group["confidence"]), 12),
             padded(percent(group["pass_rate"]), 8), remark, '\n');
}

class StatsCommand : public ChallengeCommand {
 public:
  StatsCommand()
      : ChallengeCommand("stats", "Compare your confidence with your results",
                         "proctor challenge stats") {}

  void declare(Flags& flags) override { declare_data(flags); }

  ExitCode run() override {
    const Value stats = challenge::statistics(records());
    json ? print_json(stats) : print(text(stats));
    return exit_passed;
  }

 private:
  static std::string text(const Value& stats) {
    const std::int64_t unscored = stats["unscored"].integer();
    const std::string waiting =
        unscored == 0
            ? ""
            : cat("Cut short: ", unscored, ", to be scored by the next submit or reveal.\n");
    if (stats["attempts"].integer() == 0) return "No scored attempts yet.\n" + waiting;
    std::string out = paint(Colour::dim, padded("", 32) + "attempts  confidence  passed") + '\n';
    out += calibration_row("All", stats);
    out += calibration_row("Before any reveal", stats["before_any_reveal"]) + '\n';
    for (const Value& band : stats["bands"].items()) {
      out += calibration_row(
          cat("When ", band["from"].integer(), " to ", band["to"].integer(), "% sure"), band);
    }
    for (const auto& [list, label] :
         {std::pair{"challenges", "title"}, {"languages", "language"}}) {
      out += '\n';
      for (const Value& group : stats[list].items())
        out += calibration_row(group[label].text(), group);
    }
    return cat(out, "\nBrier score ", fixed(stats["brier"].real(), 3),
               paint(Colour::dim, " (0 is perfect; always saying 50% gives 0.25)"), '\n', waiting);
  }
};

}  // namespace

std::unique_ptr<Command> make_challenge_list_command() { return std::make_unique<ListCommand>(); }
std::unique_ptr<Command> make_challenge_stats_command() { return std::make_unique<StatsCommand>(); }

}  // namespace proctor::cli
