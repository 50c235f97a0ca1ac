#pragma once

#include <memory>

#include "app/server/boxline/assignments.h"
#include "app/server/boxline/idempotency.h"
#include "app/server/services.h"
#include "features/hosting/runs.h"

namespace proctor::server::boxline {

using namespace hosting;

/// What the routes work on. Only one server at a time can have that of a data folder.
struct Project {
  explicit Project(const Services& services);
  ~Project() { sessions.close(); }

  /// By the route's `{id}`.
  Sessions::Handle session(const Request& request) {
    return sessions.find(request.parameter("id"));
  }
  Runs::Handle run(const Request& request) { return runs.find(request.parameter("id")); }

  Fd lock;
  Idempotency replies;
  Assignments assignments;
  Sessions sessions;
  Runs runs;
};

/// Adds routes below /v1. The project is opened by the first request for one, so a server that is
/// used for something else pays nothing for it.
class Api {
 public:
  using Handler = Response (*)(Project&, const Request&);

  Api(Router& router, const Services& services);

  void add(std::string_view method, std::string_view path, Handler handler,
           RouteOptions options = {});
  /// A POST that heeds `idempotency-key`.
  void add_once(std::string_view path, Handler handler);

 private:
  class Opener;

  Router& router_;
  std::shared_ptr<Opener> opener_;
};

/// The exception that is being handled, as a client should see it. Rethrows what it does not know.
HttpError current_refusal();

void add_session_routes(Api& api);
void add_file_routes(Api& api);
void add_shell_routes(Api& api);
void add_run_routes(Api& api);
void add_assignment_routes(Api& api);

}  // namespace proctor::server::boxline
