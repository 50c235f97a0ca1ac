#include "app/cli/judging_flags.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/sandbox/keeper/headroom.h"
#include "features/review/static/ruff.h"

namespace proctor::cli {
namespace {

constexpr std::size_t label_width = 12;
constexpr int own_tasks = 8;  // Of a sealed run: the judge, two keepers, two servers, two jobs.

std::string line(bool good, std::string_view label, std::string_view text) {
  return cat(good ? paint(Colour::green, "✓ ") : paint(Colour::red, "✗ "),
             padded(label, label_width), printable(text), '\n');
}

// Without room for a few processes, a toolchain's probe may hang.
void require_tasks() {
  if (const sandbox::TaskHeadroom host; host.scarce()) host.require_another(own_tasks);
}

// `find` gives the version and the path.
Value examine(const std::function<std::pair<std::string, std::string>()>& find) {
  Value version, path, hint, problem;
  try {
    require_tasks();
    std::tie(version, path) = find();
  } catch (const MissingToolchain& error) {
    hint = error.hint;
    problem = error.what();
  } catch (const JudgeError& error) {
    problem = error.what();
  }
  return Value::Map{{"available", problem.is_null()},
                    {"version", version},
                    {"path", path},
                    {"hint", hint},
                    {"message", problem}};
}

Value examine(Judge& judge, const Language& language) {
  Value::List extras;
  Value::Map report =
      examine([&] {
        const Toolchain& toolchain = judge.toolchain(language);
        for (const auto& [name, version, install_command] : toolchain.extras()) {
          const bool available = !version.empty();
          extras.emplace_back(Value::Map{{"name", name},
                                         {"available", available},
                                         {"version", available ? Value(version) : Value()},
                                         {"hint", available ? Value() : Value(install_command)}});
        }
        return std::pair(toolchain.version, toolchain.path);
      }).entries();
  report.emplace_back("extras", std::move(extras));
  return report;
}

Value examine_ruff(Judge& judge) {
  return examine([&] {
    static_review::Ruff ruff(judge.isolation());
    return std::pair(ruff.version(), ruff.path());
  });
}

std::string line(std::string_view label, const Value& report) {
  const bool available = report["available"].boolean();
  return line(available, label,
              available ? cat(report["version"].text(), "  ", report["path"].text())
                        : report["message"].text());
}

// A runner or library that is missing matters only to tests that use it.
std::string lines_of_extras(const Value& report) {
  std::string text;
  for (const Value& extra : report["extras"].items()) {
    const std::string state = extra["available"].boolean()
                                  ? extra["version"].text()
                                  : "is missing; install it with: " + extra["hint"].text();
    text +=
        cat(padded("", label_width + 2), printable(cat(extra["name"].text(), ' ', state)), '\n');
  }
  return text;
}

class DoctorCommand : public Command {
 public:
  DoctorCommand()
      : Command("doctor", "Show which sandbox and languages work here", "proctor doctor --json") {}

  void declare(Flags& flags) override {
    flags.option("--isolation", "TIER", isolation_, "The tier to try (the strongest that works)");
    flags.option("--python", "PATH", python_, "The interpreter (python3 on PATH)");
  }

  ExitCode run() override {
    Judge judge({.isolation = parse_isolation(isolation_), .toolchains = {python_.value_or("")}});
    Value isolation, message;
    try {
      require_tasks();
      isolation = sandbox::name(judge.isolation());
      if (const std::string why = judge.why_not_namespaces(); !why.empty()) message = why;
    } catch (const JudgeError& error) {
      message = error.what();
    }
    std::string text = isolation.is_null() ? line(false, "isolation", message.text())
                                           : line(true, "isolation", isolation.text());
    if (!isolation.is_null() && !message.is_null()) {
      text += cat(padded("", label_width + 2), printable(message.text()), '\n');
    }

    Value::Map reports;
    bool any_language = false;
    for (const Language* language : languages()) {
      const Value& report = reports.emplace_back(language->name, examine(judge, *language)).second;
      any_language = any_language || report["available"].boolean();
      text += line(language->name, report) + lines_of_extras(report);
    }
    const Value ruff = examine_ruff(judge);
    text += line("ruff", ruff);
    if (json) {
      print_json(Value::Map{
          {"isolation", isolation}, {"message", message}, {"languages", reports}, {"ruff", ruff}});
    } else {
      print(text);
    }
    return any_language && !isolation.is_null() ? exit_passed : exit_cannot_judge;
  }

 private:
  std::optional<std::string> isolation_, python_;
};

}  // namespace

std::unique_ptr<Command> make_doctor_command() { return std::make_unique<DoctorCommand>(); }

}  // namespace proctor::cli
