#include "services/dataset/pool.h"

namespace proctor {
namespace {

constexpr Bytes budget = 1024_MiB;
// How far past its own problem a waiting thread prepares others, in the text of their rows.
constexpr Bytes most_text_ahead = 16_MiB;
// Enough to make the start of the analysis negligible, and little enough to keep every core busy.
constexpr std::size_t most_at_once = 48;
constexpr Bytes most_text_at_once = 64_KiB;

}  // namespace

ProblemPool::ProblemPool(Judge& judge, const ProblemSet& problems, PrepareOptions options,
                         const std::vector<Demand>& demands)
    : judge_(judge),
      problems_(problems),
      options_(options),
      slot_of_(problems.entries().size()),
      prepared_(SIZE_MAX, budget, &PreparedProblem::footprint) {
  std::size_t text = 0;
  for (const auto& [problem, uses] : demands) {
    slot_of_[problem] = slots_.size();
    text += problems.entries()[problem].size;
    slots_.push_back({problem, uses, text});
  }
}

std::shared_ptr<const PreparedProblem> ProblemPool::take(std::size_t problem) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[slot_of_[problem]];
  std::shared_ptr<const PreparedProblem> prepared;
  while (slot.state != State::done || !(slot.error || (prepared = prepared_.find(problem)))) {
    while (next_untouched_ < slots_.size() && slots_[next_untouched_].state != State::untouched) {
      ++next_untouched_;
    }
    if (slot.state != State::preparing) {
      prepare_from(slot_of_[problem], lock);
    } else if (next_untouched_ < slots_.size() &&
               slots_[next_untouched_].text_so_far < slot.text_so_far + most_text_ahead.count) {
      prepare_from(next_untouched_, lock);  // Better than waiting for the other thread.
    } else {
      changed_.wait(lock);
    }
  }
  if (--slot.uses_left == 0) prepared_.erase(problem);
  if (slot.error) std::rethrow_exception(slot.error);
  return prepared;
}

void ProblemPool::skip(std::size_t problem) {
  const std::scoped_lock lock(mutex_);
  Slot& slot = slots_[slot_of_[problem]];
  if (--slot.uses_left > 0) return;
  prepared_.erase(problem);
  if (slot.state == State::untouched) slot.state = State::done;
}

std::vector<std::size_t> ProblemPool::claim_from(std::size_t first) {
  std::vector<std::size_t> claimed;
  std::size_t text = 0;
  for (std::size_t at = first; at < slots_.size() && claimed.size() < most_at_once; ++at) {
    const ProblemSet::Entry& entry = problems_.entries()[slots_[at].problem];
    text += entry.size;
    const bool fits =
        entry.format != nullptr && entry.format->has_scripts && text <= most_text_at_once.count;
    if (at != first && (!fits || slots_[at].state != State::untouched)) break;
    slots_[at].state = State::preparing;
    claimed.push_back(at);
  }
  return claimed;
}

void ProblemPool::prepare_from(std::size_t first, std::unique_lock<std::mutex>& lock) {
  const std::vector<std::size_t> claimed = claim_from(first);
  // No other thread looks inside a slot while it is being prepared.
  lock.unlock();
  const auto attempt = [](Slot& slot, const auto& step) {
    try {
      step();
    } catch (const std::exception&) {
      slot.error = std::current_exception();
    }
  };
  std::vector<Problem> loaded;
  std::vector<Slot*> owners;
  for (const std::size_t at : claimed) {
    attempt(slots_[at], [&] {
      loaded.push_back(problems_.load(slots_[at].problem));
      owners.push_back(&slots_[at]);
    });
  }
  std::vector<Value> analyses;
  std::vector<std::shared_ptr<const PreparedProblem>> made(loaded.size());
  for (std::size_t at = 0; at < loaded.size(); ++at) {
    attempt(*owners[at], [&] {
      if (analyses.empty()) analyses = analyse_scripts(judge_, loaded);
      made[at] =
          std::make_shared<PreparedProblem>(judge_, std::move(loaded[at]), options_, analyses[at]);
    });
  }
  lock.lock();
  // Backwards, so that the problem that was asked for is the last to be let go.
  for (std::size_t at = made.size(); at-- > 0;) {
    if (made[at] && owners[at]->uses_left > 0) prepared_.add(owners[at]->problem, made[at]);
  }
  for (const std::size_t at : claimed) slots_[at].state = State::done;
  changed_.notify_all();
}

}  // namespace proctor
