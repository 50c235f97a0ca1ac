#include "features/review/environments/workshop.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/base/workers.h"

namespace proctor::review {
namespace {

// Enough that slow patches do not hold up others, and few enough to fit in memory.
std::ptrdiff_t most_lanes() {
  return std::max<std::ptrdiff_t>(32, 4 * static_cast<std::ptrdiff_t>(usable_processors()));
}

class LaneTicket {
 public:
  explicit LaneTicket(std::counting_semaphore<>& free) : free_(free) { free_.acquire(); }
  LaneTicket(const LaneTicket&) = delete;
  LaneTicket& operator=(const LaneTicket&) = delete;
  ~LaneTicket() { free_.release(); }

 private:
  std::counting_semaphore<>& free_;
};

// "generated-42" gives 42.
std::optional<std::uint64_t> seed_in(std::string_view id) {
  const std::string prefix = cat(generated_id, '-');
  if (!id.starts_with(prefix)) return std::nullopt;
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(id.begin() + prefix.size(), id.end(), seed);
  return error == std::errc() && end == id.end() ? std::optional(seed) : std::nullopt;
}

}  // namespace

std::vector<std::string> paths_with_answers(const Sources& sources) {
  std::vector<std::string> paths = {real_path("/proc/self/exe"), sources.tasks, sources.problems};
  std::erase(paths, "");
  return paths;
}

Workshop::Workshop(Judge& judge, RunSettings settings, const Sources& sources,
                   store::Database* database)
    : judge_(judge),
      settings_(settings),
      tasks_(load_tasks(sources.tasks)),
      archive_(database),
      free_lanes_(most_lanes()) {
  settings_.integrity = Integrity::sealed;
  settings_.describe_passed = false;
  if (!sources.problems.empty()) bank_.emplace(judge, sources.problems);
}

ProblemBank& Workshop::bank() {
  if (!bank_) throw UnknownTask("task_id: there are no problems; start the server with --problems");
  return *bank_;
}

TaskPointer Workshop::find(std::string_view id) const {
  auto found = std::ranges::find(tasks_, id, &Task::id);
  if (found == tasks_.end()) {
    found = std::ranges::find(tasks_, lower(trim(id)), [](auto& task) { return lower(task->id); });
  }
  return found == tasks_.end() ? nullptr : *found;
}

bool Workshop::knows(const std::string& id) const {
  return find(id) || (bank_ && (lower(id) == generated_id || seed_in(lower(id))));
}

Workshop::Choice Workshop::choose(const std::string& id, std::optional<std::uint64_t> seed) {
  if (TaskPointer task = find(id)) return {std::move(task)};
  if (!knows(id)) {
    const bool needs_problems = !bank_ && id.starts_with(generated_id);
    throw UnknownTask(cat("task_id: there is no task '", shorten(id, 80), "'; ",
                          needs_problems ? "start the server with --problems" : "see /tasks"));
  }
  if (const auto named = seed_in(lower(id))) return {.seed = *named};
  return {.seed = seed ? *seed : next_seed_++};
}

TaskPointer Workshop::fetch(const Choice& choice) {
  if (choice.task) return choice.task;
  const LaneTicket ticket(free_lanes_);
  return bank().generate(choice.seed);
}

Config Workshop::configure(const Value& body) {
  Config config = read_config(body);
  for (const std::string& id : config.task_order) {
    if (!knows(id)) throw InputError(cat("task_order: there is no task '", shorten(id, 80), "'"));
  }
  archive_.set_config(config);
  return config;
}

Verdict Workshop::judge_sealed(const std::function<Verdict(Judge&, const RunSettings&)>& run) {
  const LaneTicket ticket(free_lanes_);
  try {
    return run(judge_, settings_);
  } catch (const InputError& error) {
    // The tests or the server's settings are to blame, not the action.
    throw JudgeError(error.what());
  }
}

}  // namespace proctor::review
