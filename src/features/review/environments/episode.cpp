#include "features/review/environments/episode.h"

#include <algorithm>
#include <ctime>

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "features/review/environments/environment.h"

namespace proctor::review {
namespace {

constexpr std::string_view instructions =
    "Review the code. Report each defect once, with its line and what is wrong; there may be none. "
    "You may send the whole corrected file as patched_code. End with finalize.";

std::string feedback_on(const std::vector<FindingResult>& results) {
  const auto count = [&](FindingResult result) { return std::ranges::count(results, result); };
  std::string text = cat("Findings: ", count(FindingResult::accepted), " accepted, ",
                         count(FindingResult::duplicate), " repeated, ",
                         count(FindingResult::false_positive), " not accepted.");
  if (const auto unclear = count(FindingResult::not_understood); unclear > 0) {
    text += cat(' ', unclear, " not understood, at no cost: say what goes wrong in other words.");
  }
  return text;
}

Value::List names_of(const std::vector<FindingResult>& results) {
  Value::List names;
  for (const FindingResult result : results) names.emplace_back(name(result));
  return names;
}

}  // namespace

Episode::Episode(std::string id, TaskPointer task, std::shared_ptr<const Config> config)
    : id_(std::move(id)),
      task_(std::move(task)),
      config_(std::move(config)),
      scorecard_(task_->rubric, *config_) {}

Value Episode::opening() const { return transition(std::string(instructions), 0.0); }

Value Episode::step(const Action& action, std::optional<Status> patch) {
  if (done_) throw EpisodeOver();
  const double before = scorecard_.score();
  std::vector<std::string> feedback;
  const std::vector<FindingResult> results = scorecard_.add_findings(action.findings);
  if (!results.empty()) feedback.push_back(feedback_on(results));
  if (patch) {
    scorecard_.add_patch(patch == Status::passed);
    // Which test failed, or how, would point at a defect.
    feedback.emplace_back(patch == Status::passed ? "The patch passes." : "The patch fails.");
  }
  if (action.operation == Operation::request_hint) {
    feedback.push_back("Hint: " + hints_.emplace_back(scorecard_.take_hint()).text());
  }
  done_ = ++steps_ >= config_->max_steps_per_task || action.operation == Operation::finalize;
  if (done_) {
    scorecard_.close();
    feedback.emplace_back("The review is over.");
  }
  return transition(feedback.empty() ? "Nothing was submitted." : join(feedback, " "),
                    rounded(scorecard_.score() - before), names_of(results));
}

Value Episode::transition(std::string feedback, Value reward, Value::List finding_results) const {
  Value observation = Value::Map{{"episode_id", id_},
                                 {"task_id", task_->id},
                                 {"title", task_->title},
                                 {"difficulty", task_->difficulty},
                                 {"description", task_->description},
                                 {"code", task_->code},
                                 {"feedback", std::move(feedback)},
                                 {"finding_results", std::move(finding_results)},
                                 {"hints", hints_},
                                 {"steps_left", done_ ? 0 : config_->max_steps_per_task - steps_},
                                 {"score", scorecard_.score()},
                                 {"evaluation", scorecard_.parts()}};
  return Value::Map{
      {"observation", std::move(observation)}, {"reward", std::move(reward)}, {"done", done_}};
}

Value Episode::state() const {
  return Value::Map{{"episode_id", id_},
                    {"step_count", steps_},
                    {"task_id", task_->id},
                    {"score", scorecard_.score()},
                    {"done", done_}};
}

Value Episode::summary() const {
  return Value::Map{{"episode_id", id_},
                    {"task_id", task_->id},
                    {"step_count", steps_},
                    {"score", scorecard_.score()},
                    {"evaluation", scorecard_.parts()},
                    {"finished_at", calendar::iso_now()}};
}

Value grade(const Task& task, const Config& config, const Action& action,
            std::optional<Status> patch) {
  Scorecard scorecard(task.rubric, config);
  scorecard.add_findings(action.findings);
  if (patch) scorecard.add_patch(patch == Status::passed);
  scorecard.close();
  Value::Map result{{"task_id", task.id}, {"score", std::max(0.0, scorecard.score())}};
  std::ranges::move(scorecard.parts(), std::back_inserter(result));
  result.emplace_back("patch_passed", patch ? Value(patch == Status::passed) : Value());
  return result;
}

}  // namespace proctor::review
