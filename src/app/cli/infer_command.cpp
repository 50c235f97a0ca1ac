#include <algorithm>

#include "app/cli/batch_flags.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "features/review/environments/baseline.h"
#include "features/review/environments/workshop.h"
#include "features/review/rubric/scorecard.h"
#include "services/agent/model/catalogue.h"

namespace proctor::cli {
namespace {

std::string setting(const char* variable, const char* otherwise = "") {
  const std::string text(trim(environment(variable)));
  return text.empty() ? otherwise : text;
}

int count_setting(const char* variable, const char* otherwise) {
  return static_cast<int>(parse_count(variable, setting(variable, otherwise), 1'000'000));
}

review::BaselineSettings read_settings() {
  if (setting("ANTHROPIC_API_KEY").empty()) {
    std::vector<std::string> missing;
    if (setting("API_BASE_URL").empty() && setting("OPENAI_BASE_URL").empty()) {
      missing.emplace_back("API_BASE_URL");
    }
    if (setting("MODEL_NAME").empty()) missing.emplace_back("MODEL_NAME");
    if (setting("HF_TOKEN").empty() && setting("OPENAI_API_KEY").empty()) {
      missing.emplace_back("HF_TOKEN or OPENAI_API_KEY");
    }
    if (!missing.empty()) throw InputError("these are not set: " + join(missing, ", "));
  }
  const double temperature = parse_number("TEMPERATURE", setting("TEMPERATURE", "0"));
  if (temperature < 0) throw InputError("TEMPERATURE may not be negative");
  return {.endpoint = model::configured_endpoint(),
          .max_steps = count_setting("MAX_STEPS", "3"),
          .temperature = temperature,
          .max_tokens = count_setting("MAX_TOKENS", "900")};
}

class Report {
 public:
  Report(std::string path, std::string model) : path_(std::move(path)), model_(std::move(model)) {
    try {
      save();
    } catch (const JudgeError& error) {
      throw InputError(cat("INFERENCE_REPORT_PATH: ", error.what()));
    }
  }

  void add(const Value& task) {
    tasks_.push_back(task);
    // A fault of the model's server or of the judge says nothing about the model.
    if (task["error"].is_null()) {
      total_ += task["score"].real();
    } else {
      ++errors_;
    }
    save();
  }
  void abandon(std::string_view cause) {
    error_ = cause;
    save();
  }

  std::size_t errors() const { return errors_; }
  double mean() const {
    const std::size_t scored = tasks_.size() - errors_;
    return scored == 0 ? 0 : review::rounded(total_ / static_cast<double>(scored));
  }
  Value document() const {
    return Value::Map{{"model", model_},
                      {"tasks", tasks_},
                      {"mean_score", mean()},
                      {"errors", errors_},
                      {"error", error_}};
  }
  const std::string& path() const { return path_; }

 private:
  void save() const { write_file(path_, json::write(document()) + '\n'); }

  std::string path_, model_;
  Value::List tasks_;
  Value error_;
  double total_ = 0;
  std::size_t errors_ = 0;
};

class InferCommand : public Command {
 public:
  InferCommand()
      : Command("infer", "Let a model play the review environment, and write a report",
                "API_BASE_URL=http://127.0.0.1:8080/v1 MODEL_NAME=my-model OPENAI_API_KEY=none "
                "proctor infer") {}

  void declare(Flags& flags) override {
    flags.option("--tasks", "DIR", tasks_, "Further tasks, for an environment in this process");
    judging_.declare(flags);
  }

  ExitCode run() override {
    const review::BaselineSettings settings = read_settings();
    const auto most_tasks = static_cast<std::size_t>(count_setting("MAX_TASKS", "3"));
    Report report(setting("INFERENCE_REPORT_PATH", "inference_results.json"),
                  settings.endpoint.model);
    try {
      const std::unique_ptr<review::Connection> connection = connect();
      std::vector<std::string> ids = connection->task_ids();
      ids.resize(std::min(ids.size(), most_tasks));
      for (const std::string& id : ids) {
        const Value task = play_task(*connection, id, settings);
        report.add(task);
        if (!task["error"].is_null()) print_error(cat(id, ": ", task["error"].text()));
        if (json || !task["error"].is_null()) continue;
        print(cat(padded(printable(id), 32), ' ', fixed(task["score"].real(), 3), '\n'));
      }
    } catch (const std::runtime_error& error) {
      report.abandon(error.what());
      throw;
    }
    json ? print_json(report.document())
         : print(cat(padded("mean", 33), fixed(report.mean(), 3), "\nThe report is in ",
                     printable(report.path()), ".\n"));
    return report.errors() == 0 ? exit_passed : exit_cannot_judge;
  }

 private:
  std::unique_ptr<review::Connection> connect() {
    const std::string url = setting("ENV_BASE_URL"), image = setting("PYTHON_ENV_IMAGE");
    if (!url.empty()) return review::connect_to_url(url, setting("PROCTOR_API_KEY"));
    if (!image.empty()) return review::connect_to_image(image);
    const review::Sources sources{.tasks = tasks_.value_or("")};
    JudgeOptions options = judging_.options();
    std::ranges::move(paths_with_answers(sources), std::back_inserter(options.hidden));
    judge_.emplace(options);
    return connect_in_process(workshop_.emplace(*judge_, judging_.settings(), sources, nullptr));
  }

  std::optional<std::string> tasks_;
  JudgingFlags judging_;
  std::optional<Judge> judge_;
  std::optional<review::Workshop> workshop_;
};

}  // namespace

std::unique_ptr<Command> make_infer_command() { return std::make_unique<InferCommand>(); }

}  // namespace proctor::cli
