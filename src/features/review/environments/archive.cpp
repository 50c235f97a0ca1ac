#include "features/review/environments/archive.h"

#include <cstdio>

#include "core/base/error.h"
#include "core/value/json.h"

namespace proctor::review {
namespace {

// Episodes that end within this time of a write share the next one.
constexpr std::chrono::milliseconds pause_between_writes{50};

}  // namespace

Archive::Archive(store::Database* database) : database_(database) {
  if (database_ == nullptr) return;
  for (const store::Row& row : database_->run("SELECT document FROM review_config")) {
    config_ = std::make_shared<const Config>(read_config(json::parse(row.at(0).text())));
  }
  writer_ = std::jthread([this](const std::stop_token& stop) { keep_writing(stop); });
}

std::shared_ptr<const Config> Archive::config() const {
  const std::lock_guard lock(mutex_);
  return config_;
}

void Archive::record(Value episode) {
  if (database_ == nullptr) return;
  const std::lock_guard lock(mutex_);
  pending_.push_back(std::move(episode));
  if (pending_.size() == 1) recorded_.notify_one();
  while (std::ssize(pending_) > config_->max_history_entries) pending_.pop_front();
}

void Archive::set_config(const Config& config) {
  const std::lock_guard disk(disk_mutex_);
  database_->run("REPLACE INTO review_config VALUES (1, ?)", {json::write(to_json(config))});
  {
    const std::lock_guard lock(mutex_);
    config_ = std::make_shared<const Config>(config);
  }
  write_pending();
}

Value::List Archive::history() {
  const std::lock_guard disk(disk_mutex_);
  write_pending();
  Value::List episodes;
  for (const store::Row& row : database_->run("SELECT document FROM review_history ORDER BY id")) {
    episodes.push_back(json::parse(row.at(0).text()));
  }
  return episodes;
}

void Archive::clear_history() {
  const std::lock_guard disk(disk_mutex_);
  write_pending();
  database_->run("DELETE FROM review_history");
}

void Archive::keep_writing(const std::stop_token& stop) {
  while (true) {
    {
      std::unique_lock lock(mutex_);
      if (!recorded_.wait(lock, stop, [this] { return !pending_.empty(); })) return;
    }
    try {
      const std::lock_guard disk(disk_mutex_);
      write_pending();
    } catch (const JudgeError& error) {
      std::fprintf(stderr, "proctor: episodes were left out of the history: %s\n", error.what());
    }
    std::this_thread::sleep_for(pause_between_writes);
  }
}

void Archive::write_pending() {
  std::deque<Value> episodes;
  {
    const std::lock_guard lock(mutex_);
    episodes.swap(pending_);
  }
  database_->transaction([&] {
    for (const Value& episode : episodes) {
      database_->run("INSERT INTO review_history (document) VALUES (?)", {json::write(episode)});
    }
    database_->run(
        "DELETE FROM review_history WHERE id <= (SELECT MAX(id) FROM review_history) - ?",
        {config()->max_history_entries});
  });
}

}  // namespace proctor::review
