#include "services/dataset/pool.h"

namespace proctor {
namespace {

constexpr Bytes budget = 1024_MiB;
// Enough to make the start of the analysis negligible, and little enough to keep every core busy.
constexpr std::size_t most_at_once = 48;
constexpr Bytes most_text_at_once = 64_KiB;

}  // namespace

ProblemPool::ProblemPool(Judge& judge, const ProblemSet& problems, PrepareOptions options,
                         const std::vector<Demand>& demands)
    : judge_(judge), problems_(problems), options_(options), slot_of_(problems.entries().size()) {
  for (const auto& [problem, uses] : demands) {
    slot_of_[problem] = slots_.size();
    slots_.push_back({problem, uses});
  }
}

std::shared_ptr<const PreparedProblem> ProblemPool::take(std::size_t problem) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[slot_of_[problem]];
  while (slot.state != State::ready) {
    while (next_untouched_ < slots_.size() && slots_[next_untouched_].state != State::untouched) {
      ++next_untouched_;
    }
    if (slot.state != State::preparing) {
      prepare_from(slot_of_[problem], lock);
    } else if (next_untouched_ < slots_.size() && held_.count < budget.count / 4) {
      prepare_from(next_untouched_, lock);  // Better than waiting for the other thread.
    } else {
      changed_.wait(lock);
    }
  }
  std::shared_ptr<const PreparedProblem> prepared = slot.prepared;
  const std::exception_ptr error = slot.error;
  slot.last_use = ++uses_;
  if (--slot.uses_left == 0) drop(slot);
  keep_to_budget();
  if (error) std::rethrow_exception(error);
  return prepared;
}

void ProblemPool::skip(std::size_t problem) {
  const std::scoped_lock lock(mutex_);
  Slot& slot = slots_[slot_of_[problem]];
  if (--slot.uses_left == 0 && slot.state != State::preparing) drop(slot);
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
  for (std::size_t at = 0; at < loaded.size(); ++at) {
    attempt(*owners[at], [&] {
      if (analyses.empty()) analyses = analyse_scripts(judge_, loaded);
      owners[at]->prepared =
          std::make_shared<PreparedProblem>(judge_, std::move(loaded[at]), options_, analyses[at]);
    });
  }
  lock.lock();
  for (const std::size_t at : claimed) {
    Slot& slot = slots_[at];
    slot.state = State::ready;
    slot.last_use = uses_;
    if (slot.prepared) held_.count += slot.prepared->footprint().count;
  }
  changed_.notify_all();
}

void ProblemPool::drop(Slot& slot) {
  if (slot.prepared) held_.count -= slot.prepared->footprint().count;
  slot.prepared.reset();
  slot.error = nullptr;
  slot.state = State::dropped;
}

void ProblemPool::keep_to_budget() {
  while (held_ > budget) {
    Slot* oldest = nullptr;
    for (Slot& slot : slots_) {
      if (slot.state != State::ready || !slot.prepared || slot.last_use == uses_) continue;
      if (oldest == nullptr || slot.last_use < oldest->last_use) oldest = &slot;
    }
    if (oldest == nullptr) return;
    drop(*oldest);
  }
}

}  // namespace proctor
