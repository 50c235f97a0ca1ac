#include "app/server/boxline/api.h"
#include "core/base/text.h"

namespace proctor::server::boxline {
namespace {

constexpr std::int64_t usual_timeout_seconds = 300;
constexpr std::size_t most_in_bulk = 100;
constexpr std::int64_t events_a_page = 500;

Response create(Project& project, const Request& request) {
  const StoredObject spec = read_session_spec(FieldReader(request.json()), usual_timeout_seconds);
  return json_response(project.sessions.create(spec)->describe(), 201);
}

Response list(Project& project, const Request& request) {
  return json_response(project.sessions.list(request));
}

Response get(Project& project, const Request& request) {
  return json_response(project.session(request)->describe());
}

Response update(Project& project, const Request& request) {
  project.session(request)->update(FieldReader(request.json()));
  return get(project, request);
}

void act(HostedSession& session, std::string_view action) {
  if (action == "resume") return session.resume();
  action == "stop" ? session.stop("requested") : session.erase("requested");
}

Response act_on_one(Project& project, const Request& request) {
  act(*project.session(request), request.method == "DELETE" ? "delete" : base_name(request.path));
  return get(project, request);
}

Response act_in_bulk(Project& project, const Request& request) {
  const FieldReader body(request.json());
  const std::string action = needed_text(body, "action");
  require_one_of("action", action, {"stop", "resume", "delete"});
  const std::vector<std::string> ids = body.texts("ids", most_in_bulk);
  if (ids.empty()) throw InputError("ids must name one session at least");
  Value::List results;
  for (const std::string& id : ids) {
    try {
      act(*project.sessions.find(id), action);
      results.emplace_back(Value::Map{{"id", id}, {"ok", true}});
    } catch (const std::exception& error) {
      results.emplace_back(Value::Map{{"id", id}, {"ok", false}, {"error", error.what()}});
    }
  }
  return json_response(Value::Map{{"results", results}});
}

EventLog::Filter read_filter(const Request& request) {
  return {query_list(request, "types"), request.query("runId").value_or("")};
}

std::int64_t read_position(const Request& request) {
  const std::optional<std::int64_t> after = parse_whole(request.query("after").value_or("0"));
  if (after < 0) throw invalid_cursor();
  return *after;
}

Response events(Project& project, const Request& request) {
  const std::int64_t limit = query_whole(request, "limit", events_a_page, 1, 2000);
  std::int64_t last = read_position(request);
  Value::List data = project.session(request)->events().read(read_filter(request), last, limit + 1);
  const bool more = std::ssize(data) > limit;
  if (more) data.pop_back();
  if (!data.empty()) last = data.back()["seq"].integer();
  return json_response(
      Value::Map{{"data", data}, {"next", more ? Value(cat(last)) : Value()}, {"nextAfter", last}});
}

Response stream_events(Project& project, const Request& request) {
  auto source = [session = project.session(request), filter = read_filter(request),
                 after = read_position(request)](std::string& into, Seconds patience) mutable {
    EventLog& log = session->events();
    const bool running = session->running();
    if (running) log.wait(after, patience);
    const std::int64_t newest = log.last();
    const Value::List page = log.read(filter, after, events_a_page);
    for (const Value& event : page) {
      into += as_event(event);
      after = event["seq"].integer();
    }
    if (std::ssize(page) == events_a_page) return true;
    after = std::max(after, newest);
    return running;
  };
  return event_stream(request, std::move(source));
}

Response no_pages(Project& project, const Request& request) {
  project.session(request);
  return json_response(Value::Map{{"data", Value::List{}}, {"next", nullptr}});
}

Response no_recording(Project& project, const Request& request) {
  project.session(request);
  return json_response(Value::Map{{"frames", Value::List{}}, {"durationMs", 0}});
}

Response no_browser(Project& project, const Request& request) {
  project.session(request);
  throw HttpError(409, "browser_disabled", "proctor's sessions have no browser");
}

}  // namespace

void add_session_routes(Api& api) {
  api.add_once("/sessions", create);
  api.add_once("/sessions/bulk", act_in_bulk);
  api.add("GET", "/sessions", list);
  api.add("GET", "/sessions/{id}", get);
  api.add("PATCH", "/sessions/{id}", update);
  api.add("DELETE", "/sessions/{id}", act_on_one);
  api.add("POST", "/sessions/{id}/stop", act_on_one);
  api.add("POST", "/sessions/{id}/resume", act_on_one);
  api.add("GET", "/sessions/{id}/events", events);
  api.add("GET", "/sessions/{id}/events/stream", stream_events);
  api.add("GET", "/sessions/{id}/pages", no_pages);
  api.add("GET", "/sessions/{id}/recording", no_recording);
  api.add("POST", "/sessions/{id}/browser/*", no_browser);
}

}  // namespace proctor::server::boxline
