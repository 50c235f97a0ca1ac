#include "services/agent/model/catalogue.h"

#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/model/formats.h"

namespace proctor::model {
namespace {

constexpr Seconds patience{20};

// Anthropic lists the most recently released first.
std::vector<std::string> models_at(const Endpoint& endpoint) {
  const auto route = endpoint.api == Api::anthropic ? anthropic_route : openai_route;
  http::HttpRequest request = route(endpoint, "/models");
  request.timeout = patience;
  request.headers.emplace_back("Connection: close");
  const http::HttpReply reply = http::send(request);
  if (reply.status != 200) {
    throw InputError(cat("no model is named, and the service did not list any (",
                         reply.status == 0 ? reply.failure : cat("HTTP ", reply.status),
                         "): set MODEL_NAME"));
  }
  std::vector<std::string> names;
  try {
    const Value body = json::parse(without_bom(reply.body));
    for (const Value& entry : body["data"].items()) names.push_back(entry["id"].text());
  } catch (const ValueError&) {
    names.clear();
  }
  return names;
}

}  // namespace

Endpoint configured_endpoint(std::optional<Api> api, std::string_view model) {
  Endpoint endpoint = endpoint_from_environment(api, model);
  if (!endpoint.model.empty()) return endpoint;
  const std::vector<std::string> names = models_at(endpoint);
  if (names.empty() || (names.size() > 1 && endpoint.api != Api::anthropic)) {
    const std::string choices = without_keys(join(names, ", "), endpoint);
    throw InputError(cat("no model is named: set MODEL_NAME", names.empty() ? "" : " to one of ",
                         shorten(choices, 600)));
  }
  endpoint.model = names.front();
  return endpoint;
}

}  // namespace proctor::model
