#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "services/dataset/exercism.h"

namespace proctor::cli {
namespace {

class SignaturesCommand : public Command {
 public:
  SignaturesCommand()
      : Command("signatures", "Print what a solution must define for a file of cases",
                "proctor signatures --cases canonical-data.json --language java") {}

  void declare(Flags& flags) override {
    flags.required("--cases", "FILE", cases_, "Tests as data, like Exercism's canonical-data.json");
    flags.option("--language", "NAME", language_,
                 cat(language_choices(TestKind::calls), " (python)").c_str());
  }

  ExitCode run() override {
    const Language& language = language_named(language_.value_or("python"));
    language.require(TestKind::calls);
    const Exercise exercise = read_exercise(cases_);
    std::vector<std::string> lines;
    for (const Signature& signature : exercise.signatures()) {
      lines.push_back(language.declare(signature));
    }
    const std::vector<std::string> notes = exercise_notes(exercise);
    if (json) {
      print_json(Value::Map{{"language", language.name},
                            {"signatures", Value::strings(lines)},
                            {"cases", exercise.cases.size()},
                            {"notes", Value::strings(notes)}});
    } else {
      print(printable(join(lines, "\n")) + '\n');
      for (const std::string& note : notes) print_error("note: " + note);
    }
    return exit_passed;
  }

 private:
  std::string cases_;
  std::optional<std::string> language_;
};

}  // namespace

std::unique_ptr<Command> make_signatures_command() { return std::make_unique<SignaturesCommand>(); }

}  // namespace proctor::cli
