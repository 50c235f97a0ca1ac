#include "features/hosting/run.h"

#include "core/base/text.h"
#include "features/hosting/agent_shell.h"

namespace proctor::hosting {
namespace {

using agent::Ending;

constexpr int most_messages = 50;
constexpr std::size_t longest_note = 2000;
constexpr calendar::Time time_to_resume = calendar::day / 24;
constexpr calendar::Time time_to_resume_after_restart = 7 * calendar::day;

Value::Map failure(std::string_view code, std::string_view cause,
                   calendar::Time resumable_for = 0) {
  return {{"status", "failed"},
          {"errorCode", code},
          {"error", cause},
          {"resumableUntil", resumable_for > 0 ? Value(calendar::now() + resumable_for) : Value()}};
}

Value::Map interruption() {
  return failure("server_restarted", "the server stopped while the run was under way",
                 time_to_resume_after_restart);
}

Value::Map loss_of(const StoredObject& session) {
  if (session.is("stopReason", "api_restart")) return interruption();
  return session.is("stopReason", "timeout")
             ? failure("session_timeout", "the session reached its timeout")
             : failure("session_ended", "the session was stopped");
}

Value::Map conclusion(const agent::Outcome& outcome) {
  Value::Map ending = outcome.ending == Ending::completed
                          ? Value::Map{{"status", "completed"}, {"result", outcome.result}}
                          : failure(name(outcome.ending), outcome.error,
                                    is_limit(outcome.ending) ? time_to_resume : 0);
  if (!outcome.result_text.empty()) ending.emplace_back("resultText", outcome.result_text);
  return ending;
}

}  // namespace

Run::Run(store::Database& database, std::shared_ptr<HostedSession> session, StoredObject record,
         EndHook on_end)
    : database_(database),
      session_(std::move(session)),
      id_(record["id"].text()),
      on_end_(std::move(on_end)),
      record_(std::move(record)) {}

StoredObject Run::record() const {
  const std::lock_guard lock(mutex_);
  return record_;
}

void Run::change(const Value::Map& changes) {
  record_.set(changes);
  changed_.notify_all();
  database_.run(
      "INSERT INTO runs VALUES (?1, ?2, ?3, ?4)"
      " ON CONFLICT (id) DO UPDATE SET status = ?3, document = ?4",
      {id_, session_->id(), record_["status"], record_.text()});
}

void Run::save(const agent::Conversation& conversation, const model::Endpoint& endpoint,
               const Value& step) {
  constexpr const char* put = "INSERT OR REPLACE INTO run_entries VALUES (?, ?, ?, ?)";
  database_.transaction([&] {
    if (!step.is_null()) database_.run(put, {id_, "step", step["n"], json::write(step)});
    database_.run(put, {id_, "conversation", 0, json::write(agent::save(conversation))});
    change({{"usage", agent::usage_json(conversation.usage, endpoint.price)}});
  });
  if (!step.is_null()) feed_.publish(step);
}

Value::List Run::steps() const {
  Value::List all;
  for (const store::Row& row : database_.run(
           "SELECT document FROM run_entries WHERE run = ? AND kind = 'step' ORDER BY position",
           {id_})) {
    all.push_back(json::parse(row.at(0).text()));
  }
  return all;
}

agent::Conversation Run::load_conversation() const {
  const auto rows = database_.run(
      "SELECT document FROM run_entries WHERE run = ? AND kind = 'conversation'", {id_});
  if (rows.empty()) return {.task = record()["task"].text(), .schema = record()["output"]};
  return agent::load_conversation(json::parse(rows[0].at(0).text()));
}

Value Run::describe() const {
  const std::lock_guard lock(mutex_);
  return describe_run(record_, expiry(session_->record()), steps());
}

EventSource Run::watch() {
  const std::lock_guard lock(mutex_);
  std::string backlog;
  for (const Value& step : steps()) backlog += as_event(step);
  if (is_working(record_)) return feed_.subscribe(std::move(backlog));
  return [all = backlog + as_event(done_event(record_))](std::string& into, Seconds) {
    into += all;
    return false;
  };
}

void Run::begin(const model::Endpoint& endpoint) {
  const std::lock_guard control(control_);
  launch(endpoint, {{"usage", agent::usage_json({}, endpoint.price)}});
}

void Run::launch(const model::Endpoint& endpoint, const Value::Map& changes) {
  thread_ = {};
  const std::lock_guard lock(mutex_);
  stop_ = {};
  canceled_ = false;
  for (const char* key : {"resultText", "error", "errorCode", "resumableUntil", "finishedAt"}) {
    record_.set({{key, nullptr}});
  }
  record_.set({{"status", "running"}});
  change(changes);
  thread_ = std::jthread([this, endpoint] {
    try {
      finish(work(endpoint));
    } catch (const std::exception& error) {
      std::fprintf(stderr, "proctor: cannot store run %s: %s\n", id_.c_str(), error.what());
    }
  });
}

Value::Map Run::work(const model::Endpoint& endpoint) {
  const HostedSession::Activity activity(*session_);
  const std::stop_callback follow(session_->stopping(), [this] { stop_.request_stop(); });
  try {
    agent::Conversation conversation = load_conversation();
    const agent::Outcome outcome = converse(endpoint, conversation);
    if (outcome.ending != Ending::canceled) return conclusion(outcome);
  } catch (const std::exception& error) {
    if (!stop_.stop_requested() && session_->running()) return failure("internal", error.what());
  }
  const std::lock_guard lock(mutex_);
  return canceled_ ? Value::Map{{"status", "canceled"}} : loss_of(session_->record());
}

agent::Outcome Run::converse(const model::Endpoint& endpoint, agent::Conversation& conversation) {
  const auto locked = [this](auto action) {
    return [this, action](const auto&... arguments) {
      const std::lock_guard lock(mutex_);
      return action(arguments...);
    };
  };
  const agent::Hooks hooks{
      .on_step = locked([&](const Value& step) { save(conversation, endpoint, step); }),
      .on_event = [this](const Value& event) { feed_.publish(event); },
      .take_messages = locked([this] { return take_messages(); }),
      .should_pause = locked([this] { return !handovers_.empty(); })};
  AgentShell shell(*session_, id_);
  while (true) {
    agent::Outcome outcome =
        agent::run({endpoint, shell, limits_of(record()), hooks, stop_.get_token()}, conversation);
    std::unique_lock lock(mutex_);
    save(conversation, endpoint, {});
    if (outcome.ending != Ending::paused) return outcome;
    do {
      for (Value::Map& step : std::exchange(handovers_, {})) {
        step.emplace_back("n", ++conversation.steps);
        save(conversation, endpoint, step);
      }
    } while (record_.is("status", "paused") &&
             changed_.wait(lock, stop_.get_token(), [this] { return !handovers_.empty(); }));
  }
}

void Run::finish(Value::Map ending) {
  if (!StoredObject(ending).is("errorCode", "server_restarted")) {
    on_end_(id_, *session_, Value(ending)["errorCode"]);
  }
  ending.insert(ending.end(),
                {{"finishedAt", calendar::to_iso(calendar::now())}, {"handover", nullptr}});
  // Before the run is seen to be over, so that whoever waits for it finds the session stopped.
  if (const Value until = Value(ending)["resumableUntil"]; !until.is_null()) {
    session_->count_as_active(until.integer());
  } else if (record()["stopsSession"].boolean()) {
    session_->stop("agent_run");
  }
  const std::lock_guard lock(mutex_);
  handovers_.clear();
  change(ending);
  feed_.publish(done_event(record_));
}

void Run::mark_interrupted() { finish(interruption()); }

void Run::wait_until_over() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !is_working(record_); });
}

void Run::pause(const Value& reason) {
  const std::lock_guard lock(mutex_);
  if (!record_.is("status", "running")) {
    throw server::HttpError(409, "invalid_state", "the run is " + record_["status"].text());
  }
  handovers_.push_back({{"type", "handover"},
                        {"at", calendar::to_iso(calendar::now())},
                        {"by", "user"},
                        {"text", reason.is_null() ? "" : reason}});
  change({{"status", "paused"}, {"handover", Value::Map{{"by", "user"}, {"reason", reason}}}});
  feed_.publish(
      Value::Map{{"type", "status"}, {"status", "paused"}, {"by", "user"}, {"reason", reason}});
}

void Run::resume(const FieldReader& request) {
  const std::string note(trim(request.text("note", longest_note).value_or("")));
  Value::Map changes = read_limits(request);
  refuse_if_set(request, {"variables"});
  const std::lock_guard control(control_);
  std::unique_lock lock(mutex_);
  if (record_.is("status", "paused")) {
    if (!note.empty()) post(note);
    handovers_.push_back(
        {{"type", "resume"}, {"at", calendar::to_iso(calendar::now())}, {"by", "user"}});
    changes.insert(changes.end(), {{"status", "running"}, {"handover", nullptr}});
    change(changes);
    return feed_.publish(Value::Map{{"type", "status"}, {"status", "running"}, {"by", "user"}});
  }
  if (!is_resumable(record_)) {
    throw server::HttpError(
        409, "not_resumable",
        cat("the run is ", record_["status"].text(), ", and cannot be resumed"));
  }
  const model::Endpoint endpoint = find_endpoint(record_["provider"], record_["model"]);
  lock.unlock();
  session_->resume();
  lock.lock();
  if (!note.empty()) post(note);
  lock.unlock();
  launch(endpoint, changes);
}

void Run::cancel() {
  const std::lock_guard control(control_);
  {
    const std::lock_guard lock(mutex_);
    if (!is_working(record_)) return;
    canceled_ = true;
  }
  stop_.request_stop();
  wait_until_over();
}

Value Run::post(const std::string& text) {
  const std::int64_t number = record_["messageCount"].integer() + 1;
  const std::string id = cat("msg_", id_.substr(id_.find('_') + 1), '_', number);
  const std::string at = calendar::to_iso(calendar::now());
  Value::List inbox = record_["inbox"].items();
  inbox.push_back(Value::strings({id, text, at}));
  change({{"inbox", inbox}, {"messageCount", number}});
  return Value::Map{{"id", id}, {"at", at}, {"delivered", false}};
}

Value Run::send_message(const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (!is_working(record_)) throw server::HttpError(409, "invalid_state", "the run has finished");
  if (record_["messageCount"].integer() >= most_messages) {
    throw server::HttpError(409, "too_many_messages",
                            cat("a run takes ", most_messages, " messages"));
  }
  return post(text);
}

// The emptied inbox is stored with the step of the first message.
std::vector<agent::UserMessage> Run::take_messages() {
  const Value inbox = record_["inbox"];
  std::vector<agent::UserMessage> messages;
  for (const Value& message : inbox.items()) {
    messages.push_back({message.at(0).text(), message.at(1).text(), message.at(2).text()});
  }
  record_.set({{"inbox", Value::List{}}});
  return messages;
}

}  // namespace proctor::hosting
