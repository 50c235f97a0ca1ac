#include "app/server/judging/routes.h"

#include "app/server/judging/languages.h"
#include "app/server/judging/run_code.h"
#include "core/base/text.h"
#include "services/request/intake.h"
#include "services/request/order.h"

namespace proctor::server {
namespace {

using request::Answer;
using Batch = std::vector<std::variant<request::Order, Answer>>;

constexpr std::size_t largest_batch = 4096;
// No standard has one. The client never sees it, but the log and the metrics do.
constexpr int client_closed = 499;

Response error_document(const Request& /*request*/, const HttpError& error) {
  const bool busy = error.status == 429 || error.status == 503;
  const char* status = error.status < 500 ? "bad_input" : "judge_error";
  Response response = json_response(
      Answer::without_verdict(busy ? "busy" : status, error.what()).document, error.status);
  if (busy) response.headers.emplace_back("retry-after", "1");
  return response;
}

class Judging {
 public:
  explicit Judging(Services& services)
      : orders_(services.judge, services.settings.run),
        executor_(services.judge, services.settings.judging.toolchains.python),
        desk_(services.settings, services.judge) {}

  Desk& desk() { return desk_; }
  execute::Executor& executor() { return executor_; }

  Response judge_one(const Request& request, Value::Map& log) {
    const Answer answer = answers(request, read_one(request)).front();
    log.emplace_back("status", answer.status);
    const int code = answer.status == "bad_input"     ? 400
                     : answer.status == "judge_error" ? 500
                                                      : 200;
    if (code != 200) log.emplace_back("error", shorten(answer.document["message"].text(), 400));
    return json_response(answer.document, code);
  }

  Response judge_batch(const Request& request, Value::Map& log) {
    Value::List results;
    std::map<std::string_view, std::size_t> counts;
    for (Answer& answer : answers(request, read_batch(request))) {
      if (++counts[answer.status] == 1 && answer.status == "judge_error") {
        log.emplace_back("error", shorten(answer.document["message"].text(), 400));
      }
      results.push_back(std::move(answer.document));
    }
    log.emplace_back("statuses", Value::Map(counts.begin(), counts.end()));
    return json_response(Value::Map{{"schema", 1}, {"results", std::move(results)}});
  }

 private:
  Batch read_one(const Request& request) {
    const request::Intake intake(request.body.size());
    return {orders_.read(request.json())};
  }

  Batch read_batch(const Request& request) {
    const request::Intake intake(request.body.size());
    const Value batch = request.json();
    if (batch["requests"].is_sequence() && batch["requests"].items().size() > largest_batch) {
      throw HttpError(413, "payload_too_large",
                      cat("a batch has at most ", largest_batch, " requests"));
    }
    return orders_.read_batch(batch);
  }

  std::vector<Answer> answers(const Request& request, Batch batch) {
    const auto all = std::make_shared<std::vector<Answer>>(batch.size());
    std::vector<Desk::Job> jobs;
    for (std::size_t at = 0; at < batch.size(); ++at) {
      auto* order = std::get_if<request::Order>(&batch[at]);
      if (order == nullptr) {
        (*all)[at] = std::get<Answer>(batch[at]);
        continue;
      }
      const request::Suite* suite = order->suite.get();
      auto work = [this, all, at, order = std::move(*order)](const std::atomic<bool>& cancelled) {
        count((*all)[at] = orders_.fulfil(order, cancelled));
      };
      jobs.push_back({std::move(work), suite});
    }
    const Desk::End end = desk_.perform(request, std::move(jobs));
    if (end == Desk::End::done) return std::move(*all);
    if (end == Desk::End::full) throw HttpError(429, "busy", "the queue is full: try again");
    if (end == Desk::End::draining) throw HttpError(503, "busy", "the server is stopping");
    throw HttpError(client_closed, "cancelled", "the client hung up");
  }

  void count(const Answer& answer) {
    if (answer.status == "judge_error") desk_.metrics().count(Metrics::judge_errors, "");
    if (!status_named(answer.status)) return;
    std::vector<std::string> kinds;
    if (const Value& signals = answer.document["signals"]; signals.is_sequence()) {
      for (const Value& signal : signals.items()) kinds.push_back(signal["kind"].text());
    }
    desk_.count_verdict(answer.status, kinds);
  }

  request::Orders orders_;
  execute::Executor executor_;
  Desk desk_;  ///< Last, as its jobs use the rest.
};

}  // namespace

void add_judging_routes(Router& router, Services& services) {
  const auto judging = std::make_shared<Judging>(services);
  Desk& desk = judging->desk();
  router.format_errors("/v1/judge", error_document);
  desk.add_route(router, "/v1/judge", [judging](const Request& request, auto, Value::Map& log) {
    return judging->judge_one(request, log);
  });
  desk.add_route(router, "/v1/judge/batch",
                 [judging](const Request& request, auto, Value::Map& log) {
                   return judging->judge_batch(request, log);
                 });
  desk.add_route(router, "/run_code",
                 run_code_route(desk, judging->executor(), services.settings.run.memory));
  // The health check of SandboxFusion's deployments.
  router.quick("GET", "/v1/ping", [](const Request&) { return json_response("pong"); },
               {.needs_key = false});
  router.quick("GET", "/v1/languages",
               [](const Request&) { return json_response(languages_document()); },
               {.needs_key = false});
  router.quick("GET", "/metrics", [judging](const Request&) {
    return Response{.content_type = "text/plain; version=0.0.4; charset=utf-8",
                    .body = judging->desk().exposition()};
  });
  router.on_drain([judging] { judging->desk().drain(); });
}

}  // namespace proctor::server
