#include "app/server/openenv/replies.h"

#include <algorithm>
#include <cstdio>

#include "core/base/text.h"
#include "core/value/json.h"
#include "features/review/environments/environment.h"

namespace proctor::server::openenv {
namespace {

std::string as_utf8(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    std::string_view rest = text.substr(1);
    char32_t character = byte;
    if (byte >= 0x80) {
      std::string_view after = text;
      const char32_t decoded = take_character(after);
      if (decoded != U'\uFFFD' || text.starts_with("\uFFFD")) {
        character = decoded;
        rest = after;
      }
    }
    append_character(out, character);
    text = rest;
  }
  return out;
}

}  // namespace

Value parse_body(std::string_view body) {
  std::string text = without_bom(std::string(body));
  if (trim(text).empty()) return Value::Map{};
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
    text = as_utf8(text);
  }
  return json::parse(text);
}

HttpError current_failure() {
  try {
    throw;
  } catch (const HttpError& error) {
    return error;
  } catch (const json::SyntaxError& error) {
    return {422, "INVALID_JSON", error.located("body")};
  } catch (const review::UnknownTask& error) {
    return {404, "VALIDATION_ERROR", error.what()};
  } catch (const review::EpisodeOver& error) {
    return {409, "EXECUTION_ERROR", error.what()};
  } catch (const InputError& error) {
    return {422, "VALIDATION_ERROR", error.what()};
  } catch (const std::exception& error) {
    const std::string message = cat("judge_error: ", error.what());
    std::fprintf(stderr, "proctor: %s\n", printable(message).c_str());
    return {503, "EXECUTION_ERROR", message};
  }
}

Handler guarded(Handler handler) {
  return [handler = std::move(handler)](const Request& request) {
    try {
      Response response = handler(request);
      if (!response.later) return response;
      return Response{.later = [later = std::move(response.later)] {
        try {
          return later();
        } catch (const std::exception&) {
          throw current_failure();
        }
      }};
    } catch (const std::exception&) {
      throw current_failure();
    }
  };
}

}  // namespace proctor::server::openenv
