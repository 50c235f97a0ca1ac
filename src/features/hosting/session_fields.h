#pragma once

#include "core/base/calendar.h"
#include "features/hosting/fields.h"
#include "features/hosting/stored_object.h"

// A session's record, from and to the wire. It has the wire's keys, but its times are numbers, its
// `env` has the values, and `earlierRuntime` is how long it ran before its last start.
namespace proctor::hosting {

constexpr std::int64_t longest_timeout_seconds = calendar::day / calendar::second;
constexpr int retention_days = 30;
constexpr const char* project_id = "local";

/// The settings of a new session.
StoredObject read_session_spec(const FieldReader& spec, std::int64_t usual_timeout_seconds);

/// The changes that a PATCH asks for.
Value::Map read_session_update(const FieldReader& update, const StoredObject& session);

calendar::Time expiry(const StoredObject& session);
Value describe_session(const StoredObject& session);

}  // namespace proctor::hosting
