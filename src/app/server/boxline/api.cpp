#include "app/server/boxline/api.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdio>
#include <functional>

#include "core/base/text.h"

namespace proctor::server::boxline {
namespace {

Fd lock_folder(const std::string& folder) {
  const std::string path = folder + "/sessions.lock";
  Fd file(must(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), "open " + path));
  if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw HttpError(503, "no_capacity",
                    cat("another server has the sessions in ", folder, ": start with --data DIR"));
  }
  return file;
}

HttpError refusal_for(const shell::FileError& error) {
  using Kind = shell::FileError::Kind;
  switch (error.kind) {
    case Kind::invalid_path:
      return {400, "invalid_path", error.what()};
    case Kind::not_found:
      return {404, "not_found", error.what()};
    case Kind::not_a_folder:
      return {400, "not_a_directory", error.what()};
    case Kind::too_large:
      return {413, "payload_too_large", error.what()};
    case Kind::busy:
      return {409, "invalid_state", error.what()};
    case Kind::not_a_file:
      break;
  }
  return {400, "invalid_request", error.what()};
}

Response call(Api::Handler handler, Project& project, const Request& request) {
  try {
    return handler(project, request);
  } catch (const std::exception&) {
    throw current_refusal();
  }
}

}  // namespace

HttpError current_refusal() {
  try {
    throw;
  } catch (const HttpError& error) {
    return error;
  } catch (const shell::FileError& error) {
    return refusal_for(error);
  } catch (const shell::NotRunning& error) {
    return {409, "session_not_running", error.what()};
  } catch (const InputError& error) {
    return {400, "invalid_request", error.what()};
  } catch (const JudgeError& error) {
    std::fprintf(stderr, "proctor: %s\n", printable(error.what()).c_str());
    return {500, "internal", error.what()};
  }
}

Project::Project(const Services& services)
    : lock(lock_folder(services.data_folder)),
      replies(services.database),
      assignments(services),
      sessions({.data_folder = services.data_folder,
                .database = services.database,
                .isolation =
                    services.settings.judging.isolation.value_or(sandbox::Isolation::namespaces),
                .allowed_hosts = services.settings.allowed_hosts,
                .hidden = services.settings.judging.hidden,
                .toolchains = services.settings.judging.toolchains,
                .port = services.port}),
      runs(services.database, sessions, std::bind_front(&Assignments::measure, &assignments)) {}

class Api::Opener {
 public:
  explicit Opener(const Services& services) : services_(services) {}

  Project& project() {
    const std::lock_guard lock(mutex_);
    if (!project_) project_.emplace(services_);
    return *project_;
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    if (project_) project_->sessions.close();
  }

 private:
  const Services& services_;
  std::mutex mutex_;
  std::optional<Project> project_;
};

Api::Api(Router& router, const Services& services)
    : router_(router), opener_(std::make_shared<Opener>(services)) {
  router.on_stop([opener = opener_] { opener->stop(); });
}

void Api::add(std::string_view method, std::string_view path, Handler handler,
              RouteOptions options) {
  const auto serve = [opener = opener_, handler](const Request& request) {
    return call(handler, opener->project(), request);
  };
  router_.blocking(method, cat("/v1", path), serve, options);
}

void Api::add_once(std::string_view path, Handler handler) {
  const auto serve = [opener = opener_, handler, &router = router_](const Request& request) {
    Project& project = opener->project();
    return project.replies.once(request, [&] {
      try {
        return call(handler, project, request);
      } catch (const std::exception&) {
        return router.failure(request);
      }
    });
  };
  router_.blocking("POST", cat("/v1", path), serve);
}

}  // namespace proctor::server::boxline
