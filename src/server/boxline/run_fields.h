#pragma once

#include "agent/agent.h"
#include "server/boxline/fields.h"
#include "server/boxline/record.h"
#include "server/boxline/times.h"

// A run's record, from and to the wire. It has the wire's keys but no steps, and beyond them
// `stopsSession`, `resumableUntil`, `messageCount`, and `inbox` with the undelivered messages.
namespace proctor::server::boxline {

/// The settings of a new run, without its session and its model.
Record read_run_spec(const Body& spec);

/// The limits that a request names.
Value::Map read_limits(const Body& body);
agent::Limits limits_of(const Record& run);

/// For a provider and a model that may be null. Throws 503 if the server has no such endpoint.
model::Endpoint find_endpoint(const Value& provider, const Value& model);
Value describe_models();

bool is_working(const Record& run);
bool is_resumable(const Record& run);

/// The reply to its creation.
Value::Map summarize_run(const Record& run, Time session_expiry);
Value describe_run(const Record& run, Time session_expiry, Value::List steps);
Value done_event(const Record& run);

}  // namespace proctor::server::boxline
