#include "services/agent/model/endpoint.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "services/http/url.h"

namespace proctor::model {
namespace {

// Values from an env file may end in a carriage return.
std::string setting(const char* variable) {
  std::string value(trim(environment(variable)));
  if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' '; })) {
    throw InputError(cat(variable, " holds a line break or another control character"));
  }
  return value;
}

std::string url_setting(const char* variable) {
  std::string url = setting(variable);
  if (url.empty()) return url;
  if (!http::is_url(url) || http::host_of(url).empty()) {
    throw InputError(cat(variable, " must be a URL such as http://127.0.0.1:8080/v1"));
  }
  return http::with_path(url, "");
}

std::optional<Price> price_setting() {
  const std::string text = setting("MODEL_PRICE");
  if (text.empty()) return std::nullopt;
  const std::vector<std::string_view> parts = split(text, ',');
  const auto read = [](std::string_view part, double& into) {
    const auto [end, error] = std::from_chars(part.begin(), part.end(), into);
    return error == std::errc() && end == part.end() && std::isfinite(into) && into >= 0;
  };
  Price price;
  if (parts.size() == 2 && read(trim(parts[0]), price.input) &&
      read(trim(parts[1]), price.output)) {
    return price;
  }
  throw InputError("MODEL_PRICE must be the dollars for a million input and output tokens: 3,15");
}

bool is_hugging_face(const std::string& host) {
  const std::string dotted = '.' + host;
  return dotted.ends_with(".huggingface.co") || dotted.ends_with(".hf.co") ||
         dotted.ends_with(".huggingface.cloud");
}

Endpoint anthropic_endpoint(std::string base_url, std::string model) {
  const std::string key = setting("ANTHROPIC_API_KEY");
  if (key.empty()) throw InputError("no model is configured: set ANTHROPIC_API_KEY");
  if (base_url.empty()) base_url = url_setting("ANTHROPIC_BASE_URL");
  if (base_url.empty()) base_url = "https://api.anthropic.com";
  return {Api::anthropic, std::move(base_url), key, std::move(model), price_setting()};
}

Endpoint openai_endpoint(std::string base_url, std::string model) {
  const std::string key = setting("OPENAI_API_KEY");
  const std::string token = setting("HF_TOKEN");
  if (base_url.empty() && key.empty() && token.empty()) {
    throw InputError(
        "no model is configured: set API_BASE_URL and MODEL_NAME for an OpenAI-compatible "
        "endpoint (with OPENAI_API_KEY or HF_TOKEN if it needs a key), or set ANTHROPIC_API_KEY");
  }
  if (model.empty() && base_url.empty()) throw InputError("no model is named: set MODEL_NAME");
  if (base_url.empty()) {
    base_url = key.empty() ? "https://router.huggingface.co/v1" : "https://api.openai.com/v1";
  }
  const bool use_token =
      !token.empty() && (key.empty() || is_hugging_face(http::host_of(base_url)));
  return {Api::openai, std::move(base_url), use_token ? token : key, std::move(model),
          price_setting()};
}

// Local servers take any word as a key ("test", "EMPTY"); masking that would garble other text.
bool is_placeholder(std::string_view key) {
  const bool one_word = std::ranges::all_of(key, [](unsigned char c) { return std::isalpha(c); });
  return key.size() < (one_word ? 16 : 6);
}

}  // namespace

std::string_view name(Api api) { return api == Api::openai ? "openai" : "anthropic"; }

Endpoint endpoint_from_environment(std::optional<Api> api, std::string_view model) {
  std::string chosen = model.empty() ? setting("MODEL_NAME") : std::string(model);
  std::string base_url = url_setting("API_BASE_URL");
  if (base_url.empty()) base_url = url_setting("OPENAI_BASE_URL");

  const bool names_anthropic = http::host_of(base_url) == "api.anthropic.com";
  if (!api && !setting("ANTHROPIC_API_KEY").empty() && (base_url.empty() || names_anthropic)) {
    const bool only_key = setting("OPENAI_API_KEY").empty() && setting("HF_TOKEN").empty();
    if (only_key || chosen.empty() || lower(chosen).starts_with("claude")) api = Api::anthropic;
  }
  if (api != Api::anthropic) return openai_endpoint(std::move(base_url), std::move(chosen));
  // MODEL_NAME belongs to the other endpoint, where there is one.
  if (!base_url.empty() && !names_anthropic) return anthropic_endpoint("", std::string(model));
  return anthropic_endpoint(std::move(base_url), std::move(chosen));
}

std::string without_keys(std::string text, const Endpoint& endpoint) {
  constexpr std::string_view mask = "[key]";
  for (const std::string& setting : {endpoint.key, environment("OPENAI_API_KEY"),
                                     environment("HF_TOKEN"), environment("ANTHROPIC_API_KEY")}) {
    const std::string_view key = trim(setting);
    if (is_placeholder(key)) continue;
    for (auto at = text.find(key); at != std::string::npos; at = text.find(key, at + mask.size())) {
      text.replace(at, key.size(), mask);
    }
  }
  return text;
}

}  // namespace proctor::model
