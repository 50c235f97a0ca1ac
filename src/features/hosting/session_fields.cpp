#include "features/hosting/session_fields.h"

#include "core/base/text.h"

namespace proctor::hosting {
namespace {

constexpr std::int64_t shortest_idle_seconds = 30;
constexpr calendar::Time shortest_remainder = 60 * calendar::second;
constexpr std::size_t most_setup_commands = 50;
constexpr Bytes largest_metadata = 64_KiB;

std::optional<std::int64_t> read_timeout(const FieldReader& body) {
  const std::optional<std::int64_t> timeout = body.whole("timeout", 1, INT32_MAX);
  if (timeout <= longest_timeout_seconds) return timeout;
  throw server::HttpError(402, "plan_limit",
                          cat("timeout is at most ", longest_timeout_seconds, " s"));
}

Value read_idle_timeout(const FieldReader& body, std::int64_t timeout) {
  return or_null(body.whole("idleTimeout", shortest_idle_seconds, timeout));
}

Value read_metadata(const FieldReader& body) {
  const Value& metadata = body["userMetadata"];
  if (metadata.is_null()) return Value::Map{};
  if (metadata.is_map() && json::write(metadata).size() <= largest_metadata.count) return metadata;
  throw InputError("userMetadata must be a JSON object of at most " + to_string(largest_metadata));
}

Value read_environment(const FieldReader& spec) {
  Value::Map environment;
  for (const auto& [name, value] : variables(spec, "env")) {
    if (name == "PATH" || name == "HOME" || name.starts_with("BOXLINE_")) {
      throw InputError(cat("a session's env cannot set ", name, "; a command's env can"));
    }
    environment.emplace_back(name, value);
  }
  return environment;
}

Value time_or_null(const Value& time, calendar::Time later = 0) {
  return time.is_null() ? Value() : calendar::to_iso(time.integer() + later);
}

}  // namespace

StoredObject read_session_spec(const FieldReader& spec, std::int64_t usual_timeout_seconds) {
  if (spec["browser"].is_map() || spec.flag("browser").value_or(true)) {
    throw server::HttpError(501, "not_supported",
                            "proctor's sessions have no browser: pass browser: false, shell: true");
  }
  if (!spec.flag("shell").value_or(false)) {
    throw InputError("a session needs a shell: pass browser: false, shell: true");
  }
  refuse_if_set(spec, {"proxy", "profile", "extensions", "credentials"});
  const std::int64_t timeout = read_timeout(spec).value_or(usual_timeout_seconds);
  return StoredObject(
      Value::Map{{"timeout", timeout},
                 {"idleTimeout", read_idle_timeout(spec, timeout)},
                 {"keepAlive", spec.flag("keepAlive").value_or(false)},
                 {"userMetadata", read_metadata(spec)},
                 {"env", read_environment(spec)},
                 {"setup", Value::strings(spec.texts("setup", most_setup_commands))}});
}

Value::Map read_session_update(const FieldReader& update, const StoredObject& session) {
  for (const char* key : {"browser", "shell", "viewport", "profile", "recordSession", "setup",
                          "extensions", "env", "credentials"}) {
    if (!mentions(update, key) || (key == std::string_view("browser") && update[key].is_map())) {
      continue;
    }
    throw server::HttpError(400, "not_updatable", cat(key, " is fixed when a session is created"));
  }
  refuse_if_set(update, {"proxy", "rotateProxy"});

  Value::Map changes;
  const std::optional<std::int64_t> timeout = read_timeout(update);
  if (timeout) {
    if (session["startedAt"].integer() + *timeout * calendar::second <
        calendar::now() + shortest_remainder) {
      throw InputError("timeout counts from the last start, and must end 60 s or more from now");
    }
    changes.emplace_back("timeout", *timeout);
  }
  if (mentions(update, "idleTimeout")) {
    const std::int64_t longest = timeout.value_or(session["timeout"].integer());
    changes.emplace_back("idleTimeout", read_idle_timeout(update, longest));
  }
  if (const auto keep = update.flag("keepAlive")) changes.emplace_back("keepAlive", *keep);
  if (mentions(update, "userMetadata")) changes.emplace_back("userMetadata", read_metadata(update));
  return changes;
}

calendar::Time expiry(const StoredObject& session) {
  return session["startedAt"].integer() + session["timeout"].integer() * calendar::second;
}

Value describe_session(const StoredObject& session) {
  Value::Map wire;
  session.copy_to(
      wire, {"id", "status", "workspacePath", "keepAlive", "timeout", "idleTimeout", "userMetadata",
             "setup", "setupStatus", "setupError", "stopReason", "deleteReason"});
  for (const char* key : {"createdAt", "startedAt", "stoppedAt", "deletedAt"}) {
    wire.emplace_back(key, time_or_null(session[key]));
  }
  for (const char* key : {"error", "connectUrl", "liveUrl", "terminalUrl", "proxy", "viewport",
                          "attention", "profileId", "checkpointAt"}) {
    wire.emplace_back(key, nullptr);
  }
  for (const char* key : {"browser", "recordSession", "hasRecording", "blockAds",
                          "trajectoriesEligible", "profilePersist"}) {
    wire.emplace_back(key, false);
  }
  const Value environment = session["env"];
  Value::List names;
  for (const auto& entry : environment.entries()) names.push_back(entry.first);
  const calendar::Time runtime =
      session["earlierRuntime"].integer() +
      (session.is("status", "RUNNING") ? calendar::now() - session["startedAt"].integer() : 0);
  const Value stopped = session.is("status", "STOPPED") ? session["stoppedAt"] : Value();
  wire.insert(wire.end(),
              {{"shell", true},
               {"projectId", project_id},
               {"region", "local"},
               {"env", names},
               {"expiresAt", calendar::to_iso(expiry(session))},
               {"deletesAt", time_or_null(stopped, retention_days * calendar::day)},
               {"usage", Value::Map{{"seconds", runtime / calendar::second}, {"costUsd", 0}}},
               {"recoveries", 0},
               {"blockedRequests", 0},
               {"extensions", Value::List{}},
               {"credentials", Value::List{}},
               {"captcha", "ask"},
               {"cookieBanners", "reject"},
               {"browserSettings",
                Value::Map{{"mode", "standard"}, {"locale", nullptr}, {"timezone", nullptr}}}});
  return wire;
}

}  // namespace proctor::hosting
