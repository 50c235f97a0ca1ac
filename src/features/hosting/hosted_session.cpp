#include "features/hosting/hosted_session.h"

#include "core/base/text.h"

namespace proctor::hosting {
namespace {

using End = shell::Result::End;

constexpr Seconds time_for_setup{600};
constexpr std::size_t longest_logged_command = 16384;

server::HttpError not_running(const StoredObject& record) {
  const Value reason = record["stopReason"];
  return {409, "session_not_running",
          record.is("status", "DELETED")
              ? "the session was deleted"
              : cat("the session has stopped (", reason.is_null() ? "" : reason.text(), ")")};
}

}  // namespace

HostedSession::HostedSession(store::Database& database, Sandboxes& sandboxes, StoredObject record)
    : database_(database),
      sandboxes_(sandboxes),
      id_(record["id"].text()),
      events_(database, id_),
      record_(std::move(record)) {}

StoredObject HostedSession::record() const {
  const std::lock_guard lock(mutex_);
  return record_;
}

void HostedSession::change(const Value::Map& changes) {
  const std::lock_guard lock(mutex_);
  record_.set(changes);
  changed_.notify_all();
  database_.run(
      "INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id) DO UPDATE"
      " SET status = ?2, started = ?4, earlier_runtime = ?5, metadata = ?6, document = ?7",
      {id_, record_["status"], record_["createdAt"], record_["startedAt"],
       record_["earlierRuntime"], json::write(record_["userMetadata"]), record_.text()});
}

void HostedSession::log_lifecycle(const char* event, const Value& reason) {
  events_.add("lifecycle", {{"text", cat("session ", event)},
                            {"data", Value::Map{{"event", event}, {"reason", reason}}}});
}

void HostedSession::begin(Sandboxes::Running sandbox) {
  const std::lock_guard transition(transition_);
  start(std::move(sandbox), "started");
}

void HostedSession::resume() {
  const std::lock_guard transition(transition_);
  if (running()) return;
  if (record().is("status", "DELETED")) {
    throw server::HttpError(409, "session_not_stopped", "the session was deleted");
  }
  if (!is_folder(sandboxes_.folder(id_))) {
    throw server::HttpError(409, "nothing_saved",
                            "the session's workspace is gone from the data folder");
  }
  start(sandboxes_.start(id_), "resumed");
}

void HostedSession::start(Sandboxes::Running sandbox, const char* event) {
  const Value environment = record()["env"];
  shell::Variables variables;
  for (const auto& [name, value] : environment.entries()) {
    variables.emplace_back(name.text(), value.text());
  }
  sandbox->add_environment(variables);
  const std::vector<std::string> setup = record()["setup"].texts();
  change({{"status", "RUNNING"},
          {"workspacePath", sandbox->workspace_path()},
          {"startedAt", calendar::now()},
          {"stoppedAt", nullptr},
          {"stopReason", nullptr},
          {"setupStatus", setup.empty() ? "none" : "running"},
          {"setupError", nullptr}});
  {
    const std::lock_guard lock(mutex_);
    sandbox_ = sandbox;
    stopping_ = {};
    active_until_ = calendar::now();
  }
  log_lifecycle(event, {});
  if (setup.empty()) return;
  setup_ = std::jthread([this, sandbox = std::move(sandbox), setup] {
    try {
      run_setup(*sandbox, setup);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "proctor: setting up session %s: %s\n", id_.c_str(), error.what());
    }
  });
}

void HostedSession::run_setup(shell::Session& sandbox, const std::vector<std::string>& commands) {
  const Activity activity(*this);
  const Clock::time_point began = Clock::now();
  try {
    for (const std::string& text : commands) {
      const shell::Result result = sandbox.run(
          {.text = text, .timeout = time_for_setup - (Clock::now() - began), .shell = "setup"});
      log_command(text, result, {{"by", "setup"}});
      if (result.exit_code == 0) continue;
      throw InputError(
          cat('`', shorten(text, 200), "` ",
              result.exit_code ? cat("exited with ", *result.exit_code) : "was stopped", ": ",
              shorten(trim(result.errors), 2000)));
    }
  } catch (const std::exception& error) {
    events_.add("error", {{"level", "error"}, {"text", cat("setup failed: ", error.what())}});
    return change({{"setupStatus", "failed"}, {"setupError", error.what()}});
  }
  change({{"setupStatus", "done"}});
}

void HostedSession::stop(const char* reason) {
  const std::lock_guard transition(transition_);
  halt(reason);
}

void HostedSession::halt(const char* reason) {
  const StoredObject before = record();
  if (!before.is("status", "RUNNING")) return;
  std::unique_lock lock(mutex_);
  const Sandboxes::Running sandbox = std::move(sandbox_);
  // Before the processes go, so that whoever loses a command can learn why.
  record_.set({{"stopReason", reason}});
  lock.unlock();
  stopping_.request_stop();
  if (sandbox) sandbox->stop();
  setup_ = {};

  // A server that was killed has left its sessions marked as running.
  if (record().is("setupStatus", "running")) {
    change({{"setupStatus", "failed"}, {"setupError", "the server stopped"}});
  }
  const calendar::Time runtime =
      std::min(calendar::now(), expiry(before)) - before["startedAt"].integer();
  // First, so that a stream that ends with the session has it.
  log_lifecycle("stopped", reason);
  change({{"status", "STOPPED"},
          {"stoppedAt", calendar::now()},
          {"earlierRuntime", before["earlierRuntime"].integer() + runtime}});
}

void HostedSession::erase(const char* reason) {
  const std::lock_guard transition(transition_);
  if (record().is("status", "DELETED")) return;
  halt("requested");
  shell::remove_workspace(sandboxes_.folder(id_));
  events_.erase();
  Value::Map names = record()["env"].entries();
  for (auto& entry : names) entry.second = "";
  change({{"status", "DELETED"},
          {"deletedAt", calendar::now()},
          {"deleteReason", reason},
          {"env", names}});
}

void HostedSession::update(const FieldReader& changes) {
  const std::lock_guard transition(transition_);
  sandbox();
  change(read_session_update(changes, record()));
  if (mentions(changes, "idleTimeout")) count_as_active(calendar::now());
}

void HostedSession::stop_if_due() {
  const std::unique_lock transition(transition_, std::try_to_lock);
  const StoredObject current = record();
  if (!transition || !current.is("status", "RUNNING")) return;
  if (calendar::now() >= expiry(current)) return halt("timeout");
  if (current["idleTimeout"].is_null() || activities_ > 0) return;
  std::unique_lock lock(mutex_);
  const calendar::Time idle_at =
      active_until_ + current["idleTimeout"].integer() * calendar::second;
  lock.unlock();
  if (calendar::now() >= idle_at) halt("idle");
}

Sandboxes::Running HostedSession::sandbox() const {
  const std::lock_guard lock(mutex_);
  if (!sandbox_) throw not_running(record_);
  return sandbox_;
}

shell::Workspace HostedSession::files() const {
  const std::lock_guard lock(mutex_);
  if (sandbox_) return sandbox_->files();
  if (!is_folder(sandboxes_.folder(id_))) {
    throw server::HttpError(409, "nothing_saved", "the session's files were deleted");
  }
  return {sandboxes_.folder(id_), record_["workspacePath"].text()};
}

std::stop_token HostedSession::stopping() const {
  const std::lock_guard lock(mutex_);
  return stopping_.get_token();
}

void HostedSession::count_as_active(calendar::Time until) {
  const std::lock_guard lock(mutex_);
  active_until_ = std::max(active_until_, until);
}

bool HostedSession::wait_for_setup(Seconds patience) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, patience,
                           [this] { return !record_.is("setupStatus", "running"); });
}

shell::Result HostedSession::run(const shell::Command& command) {
  const Activity activity(*this);
  while (!wait_for_setup(Seconds(0.05))) {
    if (command.cancelled && command.cancelled()) return {.end = End::cancelled};
  }
  const std::stop_token stopped = stopping();
  try {
    shell::Result result = sandbox()->run(command);
    if (result.end != End::session_stopped) return result;
  } catch (const shell::NotRunning&) {
    throw not_running(record());
  }
  // If nobody has stopped it, its sandbox was killed from outside.
  if (!stopped.stop_requested()) stop("machine_lost");
  throw not_running(record());
}

void HostedSession::log_command(const std::string& text, const shell::Result& result,
                                Value::Map data) {
  data.emplace_back("exitCode", or_null(result.exit_code));
  events_.add("exec", {{"text", shorten(text, longest_logged_command)},
                       {"durationMs", calendar::milliseconds(result.duration)},
                       {"data", std::move(data)}});
}

}  // namespace proctor::hosting
