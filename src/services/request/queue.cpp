#include "services/request/queue.h"

#include <algorithm>
#include <system_error>

#include "services/request/suite.h"

namespace proctor::request {

Queue::~Queue() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  work_came_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

bool Queue::add(std::vector<Task> tasks, std::size_t most_waiting) {
  {
    const std::scoped_lock lock(mutex_);
    // A task that an idle thread is about to take does not wait.
    const std::size_t present = waiting_.size() + running_;
    if (present > jobs_ && present - jobs_ >= most_waiting) return false;
    try {
      while (threads_.size() < std::min(jobs_, present + tasks.size())) {
        threads_.emplace_back([this] { serve(); });
      }
    } catch (const std::system_error&) {
      // The host allows no more threads just now, so those that there are do the work.
      if (threads_.empty()) throw;
    }
    for (Task& task : tasks) waiting_.push_back(std::move(task));
  }
  tasks.size() == 1 ? work_came_.notify_one() : work_came_.notify_all();
  return true;
}

void Queue::purge() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(waiting_, [](const Task& task) { return task.cancelled->load(); });
  emptied_.notify_all();
}

bool Queue::wait_until_empty(Seconds patience) {
  std::unique_lock lock(mutex_);
  return emptied_.wait_for(lock, patience, [this] { return waiting_.empty() && running_ == 0; });
}

Queue::Load Queue::load() const {
  const std::scoped_lock lock(mutex_);
  return {waiting_.size(), running_};
}

void Queue::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_came_.wait(lock, [this] { return closing_ || !waiting_.empty(); });
    if (closing_) return;
    auto next = std::ranges::find_if(waiting_, [](const Task& task) {
      return task.suite == nullptr || !task.suite->being_prepared();
    });
    if (next == waiting_.end()) next = waiting_.begin();
    Task task = std::move(*next);
    waiting_.erase(next);
    ++running_;
    lock.unlock();
    task.work();
    task = {};
    lock.lock();
    if (--running_ == 0) emptied_.notify_all();
  }
}

}  // namespace proctor::request
