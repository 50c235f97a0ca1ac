#pragma once

#include "core/base/calendar.h"
#include "features/hosting/fields.h"
#include "features/hosting/stored_object.h"
#include "services/agent/agent.h"

// A run's record, from and to the wire. It has the wire's keys but no steps, and beyond them
// `stopsSession`, `resumableUntil`, `messageCount`, and `inbox` with the undelivered messages.
namespace proctor::hosting {

/// The settings of a new run, without its session and its model.
StoredObject read_run_spec(const FieldReader& spec);

/// The limits that a request names.
Value::Map read_limits(const FieldReader& body);
agent::Limits limits_of(const StoredObject& run);

/// For a provider and a model that may be null. Throws 503 if the server has no such endpoint.
model::Endpoint find_endpoint(const Value& provider, const Value& model);
Value describe_models();

bool is_working(const StoredObject& run);
bool is_resumable(const StoredObject& run);

/// The reply to its creation.
Value::Map summarize_run(const StoredObject& run, calendar::Time session_expiry);
Value describe_run(const StoredObject& run, calendar::Time session_expiry, Value::List steps);
Value done_event(const StoredObject& run);

}  // namespace proctor::hosting
