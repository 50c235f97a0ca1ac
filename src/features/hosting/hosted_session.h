#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>

#include "features/hosting/event_log.h"
#include "features/hosting/sandboxes.h"
#include "features/hosting/session_fields.h"

namespace proctor::hosting {

/// A session through its whole life: running, stopped, deleted. Each change is stored before it
/// is reported. Any thread may call any method; refusals are HttpErrors.
class HostedSession {
 public:
  /// Keeps the session from going idle for as long as it lasts.
  class Activity {
   public:
    explicit Activity(HostedSession& session) : session_(session) { ++session_.activities_; }
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity() {
      session_.count_as_active(calendar::now());
      --session_.activities_;
    }

   private:
    HostedSession& session_;
  };

  /// From its record, and not running.
  HostedSession(store::Database& database, Sandboxes& sandboxes, StoredObject record);

  const std::string& id() const { return id_; }
  StoredObject record() const;
  Value describe() const { return describe_session(record()); }
  EventLog& events() { return events_; }
  bool running() const { return record().is("status", "RUNNING"); }

  /// The first start.
  void begin(Sandboxes::Running sandbox);
  void resume();
  void stop(const char* reason);
  void erase(const char* reason);
  void update(const FieldReader& changes);
  void stop_if_due();

  /// Throws unless the session is running.
  Sandboxes::Running sandbox() const;
  /// Of a running or a stopped session.
  shell::Workspace files() const;
  /// Signalled when the session next stops.
  std::stop_token stopping() const;
  void count_as_active(calendar::Time until);

  /// False if the setup commands are still running after that long.
  bool wait_for_setup(Seconds patience);
  /// Runs a command after the setup commands. Throws if the session stops under it.
  shell::Result run(const shell::Command& command);
  /// `data` says who ran it.
  void log_command(const std::string& text, const shell::Result& result, Value::Map data);

  std::atomic<int> archives = 0;  ///< Under way.

 private:
  void start(Sandboxes::Running sandbox, const char* event);
  void halt(const char* reason);
  void run_setup(shell::Session& sandbox, const std::vector<std::string>& commands);
  void change(const Value::Map& changes);
  void log_lifecycle(const char* event, const Value& reason);

  store::Database& database_;
  Sandboxes& sandboxes_;
  const std::string id_;
  EventLog events_;
  std::mutex transition_;  ///< Held through a whole start, stop or update; taken first.
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  StoredObject record_;
  Sandboxes::Running sandbox_;
  std::stop_source stopping_;
  calendar::Time active_until_ = 0;
  std::atomic<int> activities_ = 0;
  std::jthread setup_;
};

}  // namespace proctor::hosting
