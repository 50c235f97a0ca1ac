#include "app/server/openenv/routes.h"

#include "app/server/openenv/description.h"
#include "app/server/openenv/replies.h"
#include "app/server/openenv/socket.h"
#include "app/server/openenv/tickets.h"
#include "core/base/text.h"
#include "features/review/environments/code_environment.h"
#include "features/review/environments/review_environment.h"
#include "features/review/static/report.h"
#include "services/agent/model/catalogue.h"

namespace proctor::server::openenv {
namespace {

using review::Environment;

// State that the routes own together.
struct Shared {
  explicit Shared(Services& services)
      : services(services),
        workshop(services.judge, services.settings.run,
                 {services.settings.tasks, services.settings.problems}, &services.database),
        capacity{services.settings.most_environments} {}

  static_review::Reviewer& reviewer() {
    const std::lock_guard lock(reviewer_mutex);
    return made_reviewer ? *made_reviewer : made_reviewer.emplace(services.judge.isolation());
  }

  Services& services;
  review::Workshop workshop;
  Capacity capacity;
  Tickets tickets;
  review::ReviewEnvironment http_review{workshop};
  review::CodeEnvironment http_code{workshop};
  std::mutex reviewer_mutex;
  std::optional<static_review::Reviewer> made_reviewer;
};

using SharedPointer = std::shared_ptr<Shared>;

// Adds routes under one prefix, whose handlers give JSON.
struct Mount {
  using Answer = std::function<Value(const Request&)>;

  void quick(const char* method, const char* path, Answer answer, RouteOptions options = {}) const {
    router.quick(method, prefix + path, handler(std::move(answer)), options);
  }
  void blocking(const char* method, const char* path, Answer answer) const {
    router.blocking(method, prefix + path, handler(std::move(answer)));
  }
  void transition(const char* path, std::function<review::Transition(const Value&)> move) const {
    router.quick("POST", prefix + path, guarded([move = std::move(move)](const Request& request) {
                   const auto run = [&] { return move(parse_body(request.body)); };
                   if (request.body.size() > largest_quick_message) {
                     return Response{.later = [run] { return json_response(run().wait()); }};
                   }
                   const review::Transition next = run();
                   if (!next.later) return json_response(next.result);
                   return Response{.later = [next] { return json_response(next.later()); }};
                 }));
  }
  static Handler handler(Answer answer) {
    return guarded([answer = std::move(answer)](const Request& request) {
      return json_response(answer(request));
    });
  }

  Router& router;
  std::string prefix;
};

Value action_in(const Value& body) {
  const FieldReader fields = review::typed_fields(body);
  const Value& action = fields["action"];
  if (action.is_null()) return body;
  if (!action.is_map())
    fields.reject("action", cat("must be an object, not ", describe(action.kind())));
  return action;
}

void add_descriptions(const Mount& mount, const char* name) {
  const auto describe = [name, prefix = mount.prefix] { return Description(name, prefix); };
  const RouteOptions open{.needs_key = false};
  mount.quick("GET", "/health", [](auto&) { return Value::Map{{"status", "healthy"}}; }, open);
  mount.quick("GET", "/metadata", [=](auto&) { return describe().metadata(); }, open);
  mount.quick("GET", "/schema", [=](auto&) { return describe().schemas(); }, open);
  mount.quick("GET", "/openapi.json", [=](auto&) { return describe().openapi(); }, open);
  mount.quick("POST", "/mcp", [](const Request& request) { return answer_mcp(request.body); });
  const auto page = [=](const Request&) {
    return Response{.content_type = "text/html; charset=utf-8", .body = describe().page()};
  };
  mount.router.quick("GET", mount.prefix + "/docs", page, open);
}

template <typename Kind>
void add_protocol(const Mount& mount, const SharedPointer& shared, Kind& over_http) {
  const std::shared_ptr<Environment> http(shared, &over_http);
  mount.transition("/reset", [http](const Value& body) { return http->reset(body); });
  mount.transition("/step", [http](const Value& body) { return http->step(action_in(body)); });
  mount.quick("GET", "/state", [http](auto&) { return http->state(); });
  mount.router.socket(mount.prefix + "/ws", [shared](const Request&) {
    return open_session(std::make_unique<Kind>(shared->workshop), shared->capacity);
  });
}

review::TaskPointer task_of(Shared& shared, const Request& request) {
  return shared.workshop.fetch(shared.workshop.choose(request.parameter("id")));
}

Value grade(Shared& shared, const Request& request) {
  if (shared.services.settings.no_grade) {
    throw HttpError(403, "forbidden", "grading is off: the server was started with --no-grade");
  }
  const review::TaskPointer task = task_of(shared, request);
  const review::Action action = review::read_action(action_in(parse_body(request.body)));
  return review::grade(*task, *shared.workshop.archive().config(), action,
                       review::judge_patch(shared.workshop, *task, action));
}

Value review_code(Shared& shared, const Request& request) {
  const FieldReader fields = review::typed_fields(parse_body(request.body));
  const std::string code = fields.required_text("code");
  const std::string context = fields.text("context").value_or("");
  std::optional<model::Endpoint> endpoint;
  if (const Value& wanted = fields["model"]; !wanted.is_null()) {
    if (wanted.kind() != Value::Kind::boolean) fields.reject("model", "must be true or false");
    try {
      if (wanted.boolean()) endpoint = model::configured_endpoint();
    } catch (const InputError& error) {
      fields.reject("model", cat("cannot be used: ", error.what()));
    }
  }
  static_review::FileReport report{.remarks = shared.reviewer().review({{"", code}}).front()};
  if (endpoint) static_review::add_model_findings(report.remarks, *endpoint, code, context);
  return static_review::to_json({report});
}

void add_review_routes(const Mount& mount, const SharedPointer& shared) {
  mount.quick("GET", "/tasks", [shared](auto&) {
    Value::List tasks;
    for (const auto& task : shared->workshop.tasks()) tasks.push_back(to_json(*task));
    return tasks;
  });
  mount.blocking("GET", "/tasks/{id}",
                 [shared](const Request& request) { return to_json(*task_of(*shared, request)); });
  mount.blocking("POST", "/tasks/{id}/grade",
                 [shared](const Request& request) { return grade(*shared, request); });
  mount.blocking("POST", "/review",
                 [shared](const Request& request) { return review_code(*shared, request); });
  mount.blocking("GET", "/history",
                 [shared](auto&) { return shared->workshop.archive().history(); });
  mount.blocking("DELETE", "/history", [shared](auto&) {
    shared->workshop.archive().clear_history();
    return Value::Map{{"detail", "The history is empty."}};
  });
  mount.quick("GET", "/config",
              [shared](auto&) { return to_json(*shared->workshop.archive().config()); });
  mount.blocking("PUT", "/config", [shared](const Request& request) {
    return to_json(shared->workshop.configure(parse_body(request.body)));
  });
}

void add_ticket_routes(const Mount& mount, const SharedPointer& shared) {
  mount.quick("POST", "/ws/tickets",
              [shared](auto&) { return Value::Map{{"ticket", shared->tickets.issue()}}; });
  const auto open = [shared](const Request& request) {
    if (!shared->tickets.redeem(request.parameter("ticket"))) {
      throw HttpError(401, "unauthorized", "the ticket is unknown, used or expired");
    }
    return open_session(std::make_unique<review::ReviewEnvironment>(shared->workshop),
                        shared->capacity);
  };
  mount.router.socket(mount.prefix + "/ws/tickets/{ticket}", open, {.needs_key = false});
}

}  // namespace

void add_routes(Router& router, Services& services) {
  const auto shared = std::make_shared<Shared>(services);
  for (const char* prefix : {"", "/envs/review"}) {
    const Mount mount{router, prefix};
    add_protocol(mount, shared, shared->http_review);
    add_review_routes(mount, shared);
    add_descriptions(mount, "review");
  }
  add_ticket_routes({router, ""}, shared);
  const Mount mount{router, "/envs/code"};
  add_protocol(mount, shared, shared->http_code);
  add_descriptions(mount, "code");
}

}  // namespace proctor::server::openenv
