#include "services/agent/model/chat.h"

#include <algorithm>
#include <set>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/model/formats.h"
#include "services/http/retry.h"
#include "services/http/url.h"

namespace proctor::model {
namespace {

constexpr std::size_t longest_explanation = 400;

using Cause = ModelError::Cause;

// A server may quote the key that it was sent, so it is masked before the text is cut.
std::string explanation(const http::HttpReply& reply, const Endpoint& endpoint) {
  std::string text;
  try {
    const Value body = json::parse(reply.body);
    text = json::write(body);
    for (const Value& field :
         {body["detail"], body["message"], body["error"], body["error"]["message"]}) {
      if (field.is_string()) text = field.text();
    }
  } catch (const ValueError&) {
    text = reply.body;
  }
  return shorten(trim(without_keys(text, endpoint)), longest_explanation);
}

std::string describe_failure(const http::HttpReply& reply, const Endpoint& endpoint) {
  std::string text = cat("the model at ", http::shown_url(endpoint.base_url));
  if (reply.status == 0) {
    text += cat(" cannot be reached: ", reply.failure);
  } else if (!reply.redirect.empty()) {
    text += cat(" redirects to ", http::shown_url(reply.redirect),
                "; a key never follows a redirect, so set the base URL to the new place");
  } else {
    text +=
        cat(" answered HTTP ", reply.status, reply.status == 200 ? " without a completion" : "");
    if (!trim(reply.body).empty()) text += cat(": ", explanation(reply, endpoint));
    if (reply.status == 404) text += " (check MODEL_NAME, and that the base URL ends in /v1)";
    if (const auto delay = http::requested_delay(reply); delay > Seconds::zero()) {
      text += cat(" (it asks for a wait of ", to_string(*delay), ')');
    }
  }
  return without_keys(text, endpoint);
}

// No two servers give this error the same code.
bool is_context_full(const http::HttpReply& reply) {
  if (reply.status == 413) return true;
  const std::string body = lower(reply.body);
  const auto said = [&body](std::string_view words) { return contains(body, words); };
  return reply.status >= 400 && reply.status != 429 &&
         (said("context_length") || said("context length") || said("context size") ||
          said("context window") || said("prompt is too long"));
}

/// Whether the reply names a parameter that the next request can do without.
bool learn_refusal(const http::HttpReply& reply, const Request& request, Refusals& refusals) {
  const auto learn = [&reply](bool sent, std::string_view name, bool& refused) {
    return sent && reply.status == 400 && contains(lower(reply.body), name) &&
           !std::exchange(refused, true);
  };
  return learn(request.max_tokens.has_value(), "max_completion_tokens", refusals.max_tokens) ||
         learn(request.temperature.has_value(), "temperature", refusals.temperature) ||
         learn(true, "encrypted", refusals.encrypted_reasoning);
}

// A conversation stays in the dialect in which it began.
const Dialect& dialect_for(const Endpoint& endpoint, const Request& request) {
  if (endpoint.api == Api::anthropic) return anthropic_messages;
  const std::string url = http::shown_url(endpoint.base_url);
  const bool began = std::ranges::count(request.messages, responses.name, &Message::dialect) > 0;
  const bool is_openai = http::host_of(url) == "api.openai.com" && !url.ends_with("/completions");
  return began || is_openai || url.ends_with("/responses") ? responses : chat_completions;
}

bool asks_for_responses(const http::HttpReply& reply) {
  const std::string body = lower(reply.body);
  return (reply.status == 400 || reply.status == 404) &&
         (contains(body, "/responses") || contains(body, "responses api"));
}

/// Gives each call a name and an id that servers accept when they are sent back.
void tidy(Message& message, const Request& request, const Endpoint& endpoint) {
  std::set<std::string> ids;
  for (const Message& earlier : request.messages) ids.insert(earlier.call_id);
  message.text = without_keys(std::move(message.text), endpoint);
  for (Value& part : message.original) {
    const std::string text = json::write(part), masked = without_keys(text, endpoint);
    if (masked != text) part = json::parse(masked);
  }
  for (ToolCall& call : message.calls) {
    for (std::string* field : {&call.id, &call.name, &call.arguments}) {
      *field = without_keys(std::move(*field), endpoint);
    }
    if (call.id.empty() || !ids.insert(call.id).second) call.id = random_token().substr(0, 9);
    call.name = call.name.empty() ? "unnamed" : call.name.substr(0, 64);
    std::ranges::replace_if(
        call.name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  }
}

std::optional<Reply> read_reply(const http::HttpReply& http, const Dialect& dialect) {
  if (http.status != 200) return std::nullopt;
  try {
    Reply reply = dialect.read(json::parse(without_bom(http.body)));
    reply.message.dialect = dialect.name;
    return reply;
  } catch (const ValueError&) {
    return std::nullopt;
  }
}

}  // namespace

std::string describe_stop(const Reply& reply) {
  if (reply.stop == Stop::token_limit) return "the reply was cut off by the limit of tokens";
  if (reply.stop == Stop::context_full) return "the reply was cut off, as the context is full";
  const std::string_view words = trim(reply.message.text);
  return cat("the model refused", words.empty() ? "" : ": ", shorten(words, longest_explanation));
}

Reply chat(const Endpoint& endpoint, const Request& request) {
  const Dialect* dialect = &dialect_for(endpoint, request);
  Refusals refusals;
  for (int retries = 0;;) {
    http::HttpRequest http = dialect->request(endpoint, request, refusals);
    http.headers.emplace_back("Content-Type: application/json");
    http.timeout = request.timeout;
    http.stop = request.stop;
    const http::HttpReply answer = proctor::http::send(http);
    if (request.stop.stop_requested()) throw ModelError(Cause::stopped, "the request was stopped");
    if (std::optional<Reply> reply = read_reply(answer, *dialect)) {
      tidy(reply->message, request, endpoint);
      return std::move(*reply);
    }

    const std::string failure = describe_failure(answer, endpoint);
    if (answer.status == 401 || answer.status == 403) {
      const char* keys =
          endpoint.api == Api::openai ? "OPENAI_API_KEY or HF_TOKEN" : "ANTHROPIC_API_KEY";
      throw ModelError(Cause::key_rejected, cat(failure, " (check ", keys, ')'));
    }
    if (is_context_full(answer))
      throw ModelError(Cause::context_full, "the context is full: " + failure);
    if (dialect == &chat_completions && asks_for_responses(answer)) {
      dialect = &responses;
      continue;
    }
    if (learn_refusal(answer, request, refusals)) continue;
    const std::optional<Seconds> delay = http::retry_delay(answer, retries);
    if (!delay || retries++ >= request.retries) throw ModelError(Cause::failed, failure);
    if (request.on_retry) request.on_retry(failure, *delay);
    http::sleep_for(*delay, request.stop);
  }
}

}  // namespace proctor::model
