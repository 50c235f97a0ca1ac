#include "services/http/server/workers.h"

#include <system_error>
#include <thread>

namespace proctor::server {
namespace {

constexpr std::size_t most_threads = 4096;
constexpr std::chrono::seconds longest_idle{30};

}  // namespace

Workers::~Workers() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  work_came_.notify_all();
  work_ended_.wait(lock, [this] { return threads_ == 0; });
}

void Workers::submit(std::function<void()> work) {
  std::unique_lock lock(mutex_);
  queue_.push_back(std::move(work));
  if (busy_ + queue_.size() > threads_ && threads_ < most_threads) {
    try {
      std::thread([this] { serve(); }).detach();
      ++threads_;
      return;
    } catch (const std::system_error&) {
      // The machine has no more threads, so the work waits for one of ours.
      if (threads_ == 0) throw;
    }
  }
  lock.unlock();
  work_came_.notify_one();
}

bool Workers::wait_until_idle(Seconds patience) {
  std::unique_lock lock(mutex_);
  return work_ended_.wait_for(lock, patience, [this] { return busy_ == 0 && queue_.empty(); });
}

void Workers::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_came_.wait_for(lock, longest_idle, [this] { return closing_ || !queue_.empty(); });
    if (queue_.empty()) break;
    std::function<void()> work = std::move(queue_.front());
    queue_.pop_front();
    ++busy_;
    lock.unlock();
    work();
    work = nullptr;
    lock.lock();
    --busy_;
    work_ended_.notify_all();
  }
  --threads_;
  work_ended_.notify_all();
}

}  // namespace proctor::server
