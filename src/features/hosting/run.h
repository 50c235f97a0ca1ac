#pragma once

#include <functional>

#include "features/hosting/hosted_session.h"
#include "features/hosting/run_feed.h"
#include "features/hosting/run_fields.h"

namespace proctor::hosting {

/// Called when a run's work has ended, before anybody can see that it is over. A run that the
/// server's stop cuts short has no such end.
using EndHook =
    std::function<void(const std::string& run_id, const HostedSession&, const Value& error_code)>;

/// An agent's work on one task. While it is running or paused it has a thread, which alone touches
/// the conversation and stores it with each step. Any thread may call any method.
class Run {
 public:
  /// From its record, and without a thread.
  Run(store::Database& database, std::shared_ptr<HostedSession> session, StoredObject record,
      EndHook on_end);

  StoredObject record() const;
  Value describe() const;
  EventSource watch();

  void begin(const model::Endpoint& endpoint);
  void pause(const Value& reason);
  void resume(const FieldReader& request);
  void cancel();
  Value send_message(const std::string& text);

  /// For a run that an earlier server left working.
  void mark_interrupted();
  void wait_until_over();

 private:
  void launch(const model::Endpoint& endpoint, const Value::Map& changes);
  Value::Map work(const model::Endpoint& endpoint);
  agent::Outcome converse(const model::Endpoint& endpoint, agent::Conversation& conversation);
  agent::Conversation load_conversation() const;
  void finish(Value::Map ending);

  // With the mutex held.
  void change(const Value::Map& changes);
  void save(const agent::Conversation& conversation, const model::Endpoint& endpoint,
            const Value& step);
  Value post(const std::string& text);
  std::vector<agent::UserMessage> take_messages();
  Value::List steps() const;

  store::Database& database_;
  const std::shared_ptr<HostedSession> session_;
  const std::string id_;
  const EndHook on_end_;
  RunFeed feed_;
  std::mutex control_;  ///< Held through a whole resume or cancel; taken first.
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  StoredObject record_;
  std::vector<Value::Map> handovers_;  ///< Steps for pauses and resumes, not yet numbered.
  std::stop_source stop_;
  bool canceled_ = false;
  std::jthread thread_;
};

}  // namespace proctor::hosting
