#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "features/review/rubric/config.h"
#include "services/store/database.h"

namespace proctor::review {

/// The config and the history that all sessions share, and that outlast a restart.
class Archive {
 public:
  /// Without a database, nothing is kept.
  explicit Archive(store::Database* database);

  // These never wait for the disk.
  std::shared_ptr<const Config> config() const;
  void record(Value episode);

  // These do.
  void set_config(const Config& config);
  Value::List history();  ///< Oldest first.
  void clear_history();

 private:
  void keep_writing(const std::stop_token& stop);
  void write_pending();

  store::Database* database_;
  std::mutex disk_mutex_;  ///< Taken before `mutex_`.
  mutable std::mutex mutex_;
  std::condition_variable_any recorded_;
  std::shared_ptr<const Config> config_ = std::make_shared<const Config>();
  std::deque<Value> pending_;
  std::jthread writer_;
};

}  // namespace proctor::review
