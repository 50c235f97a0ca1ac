#include "app/server/boxline/api.h"

namespace proctor::server::boxline {
namespace {

constexpr std::size_t longest_message = 2000;

Response create(Project& project, const Request& request) {
  return json_response(project.runs.create(FieldReader(request.json())), 201);
}

Response list(Project& project, const Request& request) {
  return json_response(project.runs.list(request));
}

Response get(Project& project, const Request& request) {
  return json_response(project.run(request)->describe());
}

Response cancel(Project& project, const Request& request) {
  project.run(request)->cancel();
  return get(project, request);
}

Response pause(Project& project, const Request& request) {
  project.run(request)->pause(or_null(FieldReader(request.json()).text("reason", longest_message)));
  return get(project, request);
}

Response resume(Project& project, const Request& request) {
  project.run(request)->resume(FieldReader(request.json()));
  return get(project, request);
}

Response send_message(Project& project, const Request& request) {
  const Runs::Handle run = project.run(request);
  return json_response(
      run->send_message(needed_text(FieldReader(request.json()), "text", longest_message)));
}

Response stream_events(Project& project, const Request& request) {
  const Runs::Handle run = project.run(request);
  return event_stream(request, [run, source = run->watch()](std::string& into, Seconds patience) {
    return source(into, patience);
  });
}

Response models(Project& /*project*/, const Request& /*request*/) {
  return json_response(describe_models());
}

}  // namespace

void add_run_routes(Api& api) {
  api.add_once("/agent/runs", create);
  api.add_once("/agent/runs/{id}/resume", resume);
  api.add_once("/agent/runs/{id}/messages", send_message);
  api.add("GET", "/agent/runs", list);
  api.add("GET", "/agent/runs/{id}", get);
  api.add("POST", "/agent/runs/{id}/cancel", cancel);
  api.add("POST", "/agent/runs/{id}/pause", pause);
  api.add("GET", "/agent/runs/{id}/events/stream", stream_events);
  api.add("GET", "/agent/models", models);
}

}  // namespace proctor::server::boxline
