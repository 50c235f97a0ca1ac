#pragma once

#include "server/boxline/fields.h"
#include "server/boxline/record.h"
#include "server/boxline/times.h"

// A session's record, from and to the wire. It has the wire's keys, but its times are numbers, its
// `env` has the values, and `earlierRuntime` is how long it ran before its last start.
namespace proctor::server::boxline {

constexpr std::int64_t longest_timeout_seconds = day / second;
constexpr int retention_days = 30;
constexpr const char* project_id = "local";

/// The settings of a new session.
Record read_session_spec(const Body& spec, std::int64_t usual_timeout_seconds);

/// The changes that a PATCH asks for.
Value::Map read_session_update(const Body& update, const Record& session);

Time expiry(const Record& session);
Value describe_session(const Record& session);

}  // namespace proctor::server::boxline
