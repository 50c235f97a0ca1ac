#include "features/hosting/run_fields.h"

#include "core/base/text.h"
#include "services/agent/model/catalogue.h"
#include "services/agent/schema.h"

namespace proctor::hosting {
namespace {

constexpr const char* key_source = "project";

Value resumable(const StoredObject& run) {
  if (!is_resumable(run)) return {};
  return Value::Map{{"until", calendar::to_iso(run["resumableUntil"].integer())}};
}

Value describe_model(const model::Endpoint& endpoint) {
  const model::Price price = endpoint.price.value_or(model::Price{});
  return Value::Map{{"id", endpoint.model},
                    {"name", endpoint.model},
                    {"note", "set in the server's environment"},
                    {"pricePerMTok", Value::Map{{"input", price.input}, {"output", price.output}}},
                    {"supportsEffort", false},
                    {"supportsComputerUse", false},
                    {"computerTool", nullptr},
                    {"default", true}};
}

Value describe_provider(const char* id, const char* name) {
  Value::List models;
  Value reason;
  try {
    models.push_back(describe_model(find_endpoint(id, {})));
  } catch (const server::HttpError& error) {
    reason = error.what();
  }
  return Value::Map{{"id", id},
                    {"name", name},
                    {"available", !models.empty()},
                    {"keySource", models.empty() ? Value() : key_source},
                    {"reason", reason},
                    {"models", models}};
}

}  // namespace

StoredObject read_run_spec(const FieldReader& spec) {
  if (spec.text("mode").value_or("tools") != "tools") {
    throw InputError("mode must be tools: proctor's sessions have no screen");
  }
  if (const auto effort = spec.text("effort")) {
    require_one_of("effort", *effort, {"low", "medium", "high", "xhigh", "max"});
  }
  if (const auto provider = spec.text("provider")) {
    require_one_of("provider", *provider, {"anthropic", "openai", "xai", "google"});
  }
  if (!spec["output"].is_null()) agent::check_schema(spec["output"]);
  StoredObject run(Value::Map{
      {"task", needed_text(spec, "task")},
      {"output", spec["output"]},
      {"provider", spec["provider"]},
      {"model", or_null(spec.text("model", 500))},
      {"maxSteps", 30},
      {"maxConsecutiveErrors", spec.whole("maxConsecutiveErrors", 1, 20).value_or(5)},
      {"stopsSession", !spec.flag("keepSession").value_or(false) && spec["sessionId"].is_null()},
      {"messageCount", 0},
      {"inbox", Value::List{}}});
  run.set(read_limits(spec));
  refuse_if_set(spec, {"variables", "credentials"});
  return run;
}

Value::Map read_limits(const FieldReader& body) {
  Value::Map limits;
  if (mentions(body, "maxSteps")) {
    limits.emplace_back("maxSteps", or_null(body.whole("maxSteps", 1, 1000)));
  }
  if (mentions(body, "maxCostUsd")) {
    limits.emplace_back("maxCostUsd", or_null(body.number("maxCostUsd", 0.01, 100)));
  }
  return limits;
}

agent::Limits limits_of(const StoredObject& run) {
  agent::Limits limits{.max_steps = std::nullopt};
  if (!run["maxSteps"].is_null()) limits.max_steps = static_cast<int>(run["maxSteps"].integer());
  if (!run["maxCostUsd"].is_null()) limits.max_cost_usd = run["maxCostUsd"].real();
  limits.max_consecutive_errors = static_cast<int>(run["maxConsecutiveErrors"].integer());
  return limits;
}

model::Endpoint find_endpoint(const Value& provider, const Value& model) {
  try {
    std::optional<model::Api> api;
    for (const model::Api known : {model::Api::openai, model::Api::anthropic}) {
      if (provider.is_string() && provider.text() == name(known)) api = known;
    }
    if (provider.is_string() && !api) {
      throw InputError(cat("to use ", provider.text(),
                           ", leave provider out, and set API_BASE_URL ",
                           "to its OpenAI-compatible endpoint"));
    }
    return model::configured_endpoint(api, model.is_null() ? "" : model.text());
  } catch (const InputError& error) {
    throw server::HttpError(503, "provider_unavailable", cat("on the server, ", error.what()));
  }
}

Value describe_models() {
  Value::Map usual;
  Value reason;
  try {
    const model::Endpoint endpoint = find_endpoint({}, {});
    usual = {{"provider", name(endpoint.api)}, {"model", endpoint.model}};
  } catch (const server::HttpError& error) {
    reason = error.what();
    usual = {{"provider", nullptr}, {"model", nullptr}};
  }
  return Value::Map{{"default", usual},
                    {"reason", reason},
                    {"providers", Value::List{describe_provider("openai", "OpenAI-compatible"),
                                              describe_provider("anthropic", "Anthropic")}}};
}

bool is_working(const StoredObject& run) {
  return run.is("status", "running") || run.is("status", "paused");
}

bool is_resumable(const StoredObject& run) {
  return !run["resumableUntil"].is_null() && run["resumableUntil"].integer() > calendar::now();
}

Value::Map summarize_run(const StoredObject& run, calendar::Time session_expiry) {
  Value::Map wire;
  run.copy_to(wire, {"id", "status", "sessionId", "provider", "model"});
  wire.insert(wire.end(), {{"sessionExpiresAt", calendar::to_iso(session_expiry)},
                           {"keySource", key_source},
                           {"mode", "tools"}});
  return wire;
}

Value describe_run(const StoredObject& run, calendar::Time session_expiry, Value::List steps) {
  Value::Map wire = summarize_run(run, session_expiry);
  run.copy_to(wire, {"task", "maxSteps", "maxCostUsd", "maxConsecutiveErrors", "result",
                     "resultText", "output", "error", "errorCode", "usage", "handover", "taskId",
                     "taskRunId", "createdAt", "finishedAt"});
  wire.insert(wire.end(), {{"resumable", resumable(run)},
                           {"variableNames", Value::List{}},
                           {"steps", std::move(steps)}});
  return wire;
}

Value done_event(const StoredObject& run) {
  Value::Map event{{"type", "done"}, {"resumable", resumable(run)}};
  run.copy_to(event, {"status", "result", "resultText", "error", "errorCode"});
  return event;
}

}  // namespace proctor::hosting
