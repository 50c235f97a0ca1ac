#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/error.h"

namespace proctor::model {

enum class Api { openai, anthropic };

/// "openai" or "anthropic".
std::string_view name(Api api);

/// In US dollars for a million tokens.
struct Price {
  double input = 0, output = 0;
};

struct Endpoint {
  Api api = Api::openai;
  std::string base_url;  ///< Without a trailing slash.
  std::string key;       ///< Empty for a server that needs none. Never show or store it.
  std::string model;
  std::optional<Price> price;
};

/// The endpoint that the environment sets: an OpenAI-compatible one where there is a base URL,
/// else Anthropic's, OpenAI's or Hugging Face's, by the first key that is set. `api` allows only
/// that kind, and `model` replaces MODEL_NAME. Throws an InputError that says what to set.
/// Anthropic's endpoint, or one with a base URL, may come without a model;
/// `configured_endpoint` chooses one.
Endpoint endpoint_from_environment(std::optional<Api> api = {}, std::string_view model = {});

/// The text without the endpoint's key, or any other that the environment holds.
std::string without_keys(std::string text, const Endpoint& endpoint);

}  // namespace proctor::model
