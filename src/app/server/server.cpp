#include "app/server/server.h"

#include <sys/eventfd.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "app/server/boxline/routes.h"
#include "app/server/challenges/routes.h"
#include "app/server/judging/routes.h"
#include "app/server/openenv/routes.h"
#include "app/server/web/routes.h"
#include "core/base/text.h"
#include "core/base/workers.h"
#include "services/http/server/listener.h"

namespace proctor::server {
namespace {

// More only contend: what takes time runs elsewhere.
constexpr unsigned most_threads_unasked = 8;

void add_routes(Router& router, Services& services) {
  openenv::add_routes(router, services);
  web::add_routes(router, services);
  challenges::add_routes(router, services);
  add_judging_routes(router, services);
  boxline::add_routes(router, services);
  router.quick("GET", "/healthz",
               [](const Request&) { return json_response(Value::Map{{"ok", true}}); },
               {.needs_key = false});
}

// Readable once a signal to stop has come. A second signal ends the program at once.
int watch_for_stop() {
  static const int stop = must(::eventfd(0, EFD_CLOEXEC), "watch for signals");
  struct sigaction action{};
  action.sa_handler = [](int) { ::eventfd_write(stop, 1); };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGTERM, SIGINT}) ::sigaction(signal, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return stop;
}

void allow_many_descriptors() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 65536));
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

unsigned thread_count(const Settings& settings) {
  const auto count = static_cast<unsigned>(usable_processors());
  return std::max(settings.least_threads, std::min(count, most_threads_unasked));
}

}  // namespace

void serve(const Settings& settings, const std::function<void(const std::string&)>& ready) {
  const int stop = watch_for_stop();
  allow_many_descriptors();
  Listener listener(settings.host, settings.port);
  if (!listener.on_loopback() && settings.key.empty() && !settings.no_auth) {
    throw InputError(cat("anybody who reaches ", settings.host,
                         " could run code here: set PROCTOR_API_KEY, or pass --no-auth"));
  }

  const std::string folder = store::data_folder(settings.data);
  store::Database database(store::database_path(folder));
  JudgeOptions judging = settings.judging;
  judging.hidden.push_back(folder);
  judging.batch = true;
  judging.most_lanes = settings.jobs;
  judging.idle_time = serving_idle_time;
  Judge judge(judging);
  Services services{settings, folder, database, judge, listener.port()};

  Router router;
  add_routes(router, services);
  ready(listener.url());
  listener.serve(router, {.key = settings.key, .open = settings.no_auth}, thread_count(settings),
                 stop);
}

}  // namespace proctor::server
