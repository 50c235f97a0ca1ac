#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/units.h"
#include "core/value/value.h"

// What a protocol sees of the server. Handlers run on the I/O threads, several at once, and must
// not wait for anything; what takes time goes into `later` or `stream`, which get a thread.
namespace proctor::server {

using Fields = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string method;
  std::string path;  ///< As sent, without the query.
  Fields parameters, queries, headers;
  std::string body;
  std::string id;   ///< Unique; the reply carries it as `x-request-id`.
  int socket = -1;  ///< For `client_gone`.

  /// The decoded path segment that matched `{name}`.
  const std::string& parameter(std::string_view name) const;
  std::optional<std::string> query(std::string_view name) const;
  /// By its lower-case name; "" if it was not sent.
  std::string_view header(std::string_view name) const;
  /// The body, or an empty map if there is none. Throws json::SyntaxError.
  Value json() const;
  /// Whether the client has hung up, or the server is stopping.
  bool client_gone() const;
};

/// The body of a streamed response. The headers have been sent.
class Stream {
 public:
  virtual ~Stream() = default;
  /// Sends at once. False, now and from then on, if the client is gone.
  virtual bool write(std::string_view bytes) = 0;
};

/// The request outlives `later` and `stream`, so they may refer to it.
struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  Fields headers;
  /// If set, it is called on a thread that may block, and its result is the response.
  std::function<Response()> later;
  /// If set, it writes the body, on a thread that may block. An exception cuts the connection.
  std::function<void(Stream&)> stream;
};

Response json_response(const Value& body, int status = 200);

/// A handler may throw this. InputError and ValueError become 400, and anything else 500.
class HttpError : public std::runtime_error {
 public:
  HttpError(int status, std::string code, const std::string& message)
      : std::runtime_error(message), status(status), code(std::move(code)) {}
  int status;
  std::string code;
};

/// What to do on a WebSocket: first send, then close.
struct SocketReply {
  std::optional<std::string> text;
  std::optional<int> close;  ///< The close code: 1000 for a normal end.
  /// If set, it is called on a thread that may block, and its result is the reply. Meanwhile
  /// pings are answered, and further messages wait.
  std::function<SocketReply()> later;
};

/// One WebSocket. Its calls never overlap. It is destroyed as soon as the connection closes, or
/// after a `later` that is under way. An exception closes the connection with code 1011.
class SocketHandler {
 public:
  virtual ~SocketHandler() = default;
  virtual SocketReply opened() { return {}; }
  virtual SocketReply received(std::string_view message) = 0;
};

using Handler = std::function<Response(const Request&)>;
using SocketFactory = std::function<std::unique_ptr<SocketHandler>(const Request&)>;
using ErrorFormat = std::function<Response(const Request&, const HttpError&)>;

struct RouteOptions {
  bool needs_key = true;  ///< Health checks and static pages do not.
  Bytes largest_body = 8_MiB;
};

/// Patterns look like "/tasks/{id}/grade"; a last segment "*" matches the rest, or nothing. The
/// first route that fits is taken. A GET route also answers HEAD, and the method "*" is any.
class Router {
 public:
  struct Route {
    std::string method;
    std::vector<std::string> segments;
    RouteOptions options;
    Handler handler;
    SocketFactory socket;
  };

  void quick(std::string_view method, std::string_view pattern, Handler handler,
             RouteOptions options = {});
  /// The whole handler runs as a `later`.
  void blocking(std::string_view method, std::string_view pattern, Handler handler,
                RouteOptions options = {});
  void socket(std::string_view pattern, SocketFactory factory, RouteOptions options = {});

  /// How errors are written for paths that start with `prefix`, the server's own too (a wrong key,
  /// an oversized body). Elsewhere they are `{"detail": message}`.
  void format_errors(std::string prefix, ErrorFormat format);

  /// Called once the server takes no more requests, to end what handlers may be waiting for.
  void on_stop(std::function<void()> action);

  /// Called before that, while connections are still served, to wait for work that was accepted.
  void on_drain(std::function<void()> action);

  // For the server.

  /// Fills in the request's parameters. Throws HttpError: 404 or 405.
  const Route& find(Request& request) const;
  /// The response to the exception that is being handled.
  Response failure(const Request& request) const;
  void drain() const;
  void stop() const;

 private:
  std::vector<Route> routes_;
  std::vector<std::pair<std::string, ErrorFormat>> error_formats_;
  std::vector<std::function<void()>> drain_actions_, stop_actions_;
};

}  // namespace proctor::server
