#include "features/hosting/runs.h"

#include "core/base/digest.h"
#include "core/base/text.h"

namespace proctor::hosting {
namespace {

constexpr std::int64_t own_session_seconds = 1800;

}  // namespace

Runs::Runs(store::Database& database, Sessions& sessions, EndHook on_end)
    : database_(database), sessions_(sessions), on_end_(std::move(on_end)) {
  for (const store::Row& row :
       database_.run("SELECT id FROM runs WHERE status IN ('running', 'paused')")) {
    find(row.at(0).text())->mark_interrupted();
  }
}

Runs::Handle Runs::remember(StoredObject record) {
  std::erase_if(in_memory_, [](const auto& entry) {
    return entry.second.use_count() == 1 && !is_working(entry.second->record());
  });
  const std::string id = record["id"].text();
  Sessions::Handle session = sessions_.find(record["sessionId"].text());
  return in_memory_[id] =
             std::make_shared<Run>(database_, std::move(session), std::move(record), on_end_);
}

Value Runs::create(const FieldReader& spec) {
  StoredObject record = read_run_spec(spec);
  const std::optional<std::string> session_id = spec.text("sessionId");
  const Value& session_spec = spec["session"];
  if (session_id && !session_spec.is_null())
    throw InputError("give sessionId or session, not both");
  Sessions::Handle session;
  std::optional<StoredObject> own_session;
  if (session_id) {
    session = sessions_.find(*session_id);
  } else {
    const FieldReader given(session_spec.is_null() ? Value::Map{} : session_spec,
                            FieldReader::Leniency::exact, "session");
    own_session = read_session_spec(given, own_session_seconds);
  }
  // Only now, so that a refusal leaves no session running.
  const model::Endpoint endpoint = find_endpoint(record["provider"], record["model"]);
  if (own_session) session = sessions_.create(*own_session);
  session->resume();

  record.set({{"id", "run_" + random_token().substr(0, 24)},
              {"status", "running"},
              {"sessionId", session->id()},
              {"provider", name(endpoint.api)},
              {"model", endpoint.model},
              {"createdAt", calendar::to_iso(calendar::now())}});
  std::unique_lock lock(mutex_);
  const Handle run = remember(record);
  lock.unlock();
  run->begin(endpoint);
  return summarize_run(record, expiry(session->record()));
}

Runs::Handle Runs::find(const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = in_memory_.find(id); found != in_memory_.end()) return found->second;
  const auto rows = database_.run("SELECT document FROM runs WHERE id = ?", {id});
  if (rows.empty())
    throw server::HttpError(404, "not_found", "there is no run " + shorten(id, 100));
  return remember(StoredObject(json::parse(rows[0].at(0).text())));
}

Value Runs::list(const server::Request& request) {
  const std::int64_t limit = query_whole(request, "limit", 50, 1, 500);
  Value before = INT64_MAX;
  if (const std::optional<std::string> after = request.query("after")) {
    const auto rows = database_.run("SELECT rowid FROM runs WHERE id = ?", {*after});
    if (rows.empty()) throw invalid_cursor();
    before = rows[0].at(0);
  }
  std::vector<store::Row> rows = database_.run(
      "SELECT id FROM runs WHERE rowid < ? ORDER BY rowid DESC LIMIT ?", {before, limit + 1});
  Value next;
  if (std::ssize(rows) > limit) {
    rows.pop_back();
    next = rows.back().at(0);
  }
  Value::List data;
  for (const store::Row& row : rows) data.push_back(find(row.at(0).text())->describe());
  return Value::Map{{"data", data}, {"next", next}};
}

}  // namespace proctor::hosting
