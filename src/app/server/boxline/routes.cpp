#include "app/server/boxline/routes.h"

#include "app/server/boxline/api.h"
#include "core/base/text.h"
#include "services/shell/allow_list.h"

namespace proctor::server::boxline {
namespace {

Response error_response(const Request& request, const HttpError& error) {
  const Value::Map body{{"code", error.code}, {"message", error.what()}, {"requestId", request.id}};
  return json_response(Value::Map{{"error", body}}, error.status);
}

Response who_am_i(const Request& /*request*/) {
  const Value::Map limits{{"name", "local"},
                          {"concurrency", most_sessions},
                          {"maxTimeoutSeconds", longest_timeout_seconds},
                          {"retentionDays", retention_days},
                          {"features", Value::Map{{"shell", true}, {"agentRuns", true}}}};
  const Value::Map project{{"id", project_id},
                           {"name", "proctor"},
                           {"plan", "local"},
                           {"trajectories", false},
                           {"limits", limits}};
  return json_response(
      Value::Map{{"user", nullptr}, {"impersonatedBy", nullptr}, {"project", project}});
}

// 501, because clients do not retry it.
Response not_supported(const Request& request) {
  throw HttpError(
      501, "not_supported",
      cat("proctor has shell sessions and agent runs, but not ", shorten(request.path, 200)));
}

Response not_found(const Request& request) {
  throw HttpError(404, "not_found",
                  cat("there is no route ", request.method, ' ', shorten(request.path, 200)));
}

}  // namespace

void add_routes(Router& router, const Services& services) {
  const Settings& settings = services.settings;
  const shell::AllowList checked(settings.allowed_hosts);
  if (!settings.allowed_hosts.empty() &&
      settings.judging.isolation.value_or(sandbox::Isolation::namespaces) !=
          sandbox::Isolation::namespaces) {
    throw InputError("--allow-host needs --isolation namespaces: other tiers have no proxy");
  }

  router.format_errors("/v1/", error_response);
  router.quick("GET", "/v1/auth/me", who_am_i);
  Api api(router, services);
  add_session_routes(api);
  add_file_routes(api);
  add_shell_routes(api);
  add_run_routes(api);
  add_assignment_routes(api);
  for (const char* feature :
       {"fetch", "screenshot", "pdf", "extract", "search", "crawls", "profiles", "extensions",
        "credentials", "tasks", "webhooks", "pricing", "openapi.json", "project", "auth/signup",
        "auth/login", "auth/logout"}) {
    router.quick("*", cat("/v1/", feature, "/*"), not_supported);
  }
  router.quick("*", "/v1/*", not_found);
}

}  // namespace proctor::server::boxline
