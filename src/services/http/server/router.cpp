#include "services/http/server/router.h"

#include <poll.h>

#include <cstdio>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/http/server/target.h"

namespace proctor::server {
namespace {

const std::string* lookup(const Fields& fields, std::string_view name) {
  for (const auto& [key, value] : fields) {
    if (key == name) return &value;
  }
  return nullptr;
}

std::vector<std::string> pattern_segments(std::string_view pattern) {
  const std::vector<std::string_view> parts = path_segments(pattern);
  return {parts.begin(), parts.end()};
}

bool fits(const std::vector<std::string>& pattern, const std::vector<std::string_view>& path) {
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == "*") return true;
    if (at == path.size() || (!pattern[at].starts_with('{') && pattern[at] != path[at])) {
      return false;
    }
  }
  return pattern.size() == path.size();
}

HttpError current_error(const Request& request) {
  try {
    throw;
  } catch (const HttpError& error) {
    return error;
  } catch (const json::SyntaxError& error) {
    return {400, "invalid_request", error.located("the body")};
  } catch (const ValueError& error) {
    return {400, "invalid_request", error.what()};
  } catch (const InputError& error) {
    return {400, "invalid_request", error.what()};
  } catch (const std::exception& error) {
    const std::string line = cat(request.method, ' ', request.path, ": ", error.what());
    std::fprintf(stderr, "proctor: %s\n", printable(line).c_str());
    return {500, "internal", error.what()};
  }
}

}  // namespace

const std::string& Request::parameter(std::string_view name) const {
  const std::string* value = lookup(parameters, name);
  if (value == nullptr) throw JudgeError(cat("the route has no parameter ", name));
  return *value;
}

std::optional<std::string> Request::query(std::string_view name) const {
  const std::string* value = lookup(queries, name);
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

std::string_view Request::header(std::string_view name) const {
  const std::string* value = lookup(headers, name);
  return value != nullptr ? std::string_view(*value) : "";
}

Value Request::json() const {
  const std::string text = without_bom(body);
  return trim(text).empty() ? Value::Map{} : json::parse(text);
}

bool Request::client_gone() const {
  pollfd client{.fd = socket, .events = POLLRDHUP};
  return ::poll(&client, 1, 0) > 0;
}

Response json_response(const Value& body, int status) {
  return {.status = status, .content_type = "application/json", .body = json::write(body)};
}

void Router::quick(std::string_view method, std::string_view pattern, Handler handler,
                   RouteOptions options) {
  routes_.push_back({std::string(method), pattern_segments(pattern), options, std::move(handler)});
}

void Router::blocking(std::string_view method, std::string_view pattern, Handler handler,
                      RouteOptions options) {
  auto deferring = [handler = std::move(handler)](const Request& request) {
    return Response{.later = [&] { return handler(request); }};
  };
  quick(method, pattern, std::move(deferring), options);
}

void Router::socket(std::string_view pattern, SocketFactory factory, RouteOptions options) {
  routes_.push_back({"GET", pattern_segments(pattern), options, {}, std::move(factory)});
}

void Router::format_errors(std::string prefix, ErrorFormat format) {
  error_formats_.emplace_back(std::move(prefix), std::move(format));
}

void Router::on_stop(std::function<void()> action) { stop_actions_.push_back(std::move(action)); }

void Router::on_drain(std::function<void()> action) { drain_actions_.push_back(std::move(action)); }

const Router::Route& Router::find(Request& request) const {
  const std::vector<std::string_view> path = path_segments(request.path);
  const std::string_view method =
      request.method == "HEAD" ? std::string_view("GET") : request.method;
  std::vector<std::string> other_methods;
  for (const Route& route : routes_) {
    if (!fits(route.segments, path)) continue;
    if (route.method != method && route.method != "*") {
      other_methods.push_back(route.method);
      continue;
    }
    for (std::size_t at = 0; at < route.segments.size(); ++at) {
      const std::string& segment = route.segments[at];
      if (!segment.starts_with('{')) continue;
      request.parameters.emplace_back(segment.substr(1, segment.size() - 2),
                                      percent_decode(path[at]));
    }
    return route;
  }
  const std::string shown = shorten(request.path, 200);
  if (other_methods.empty()) throw HttpError(404, "not_found", "there is no route " + shown);
  throw HttpError(405, "method_not_allowed", cat(shown, " takes ", join(other_methods, ", ")));
}

Response Router::failure(const Request& request) const {
  const HttpError error = current_error(request);
  for (const auto& [prefix, format] : error_formats_) {
    if (request.path.starts_with(prefix)) return format(request, error);
  }
  return json_response(Value::Map{{"detail", error.what()}}, error.status);
}

void Router::drain() const {
  for (const auto& action : drain_actions_) action();
}

void Router::stop() const {
  for (const auto& action : stop_actions_) action();
}

}  // namespace proctor::server
