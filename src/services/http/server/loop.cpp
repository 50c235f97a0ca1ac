#include <fcntl.h>

#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <future>
#include <thread>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "services/http/server/peer.h"
#include "services/http/server/response_writer.h"
#include "services/http/server/target.h"

namespace proctor::server {
namespace {

using namespace std::chrono_literals;
using beast::error_code;
namespace http = beast::http;

constexpr Bytes largest_head = 32_KiB;
constexpr Bytes body_read_size = 64_KiB;
constexpr auto time_for_head = 75s;  // With the wait before it.
constexpr auto longest_stall = 30s;
constexpr auto time_to_linger = 10s;

std::string next_request_id() {
  static const std::string prefix = "req_" + random_token().substr(0, 12);
  static std::atomic<std::uint64_t> count;
  return cat(prefix, ++count);
}

HttpError too_large(Bytes limit) {
  return {413, "payload_too_large", "the body is larger than " + to_string(limit)};
}

class Connection final : public Peer, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Neighbourhood& home, Socket socket) : Peer(home), socket_(std::move(socket)) {}

  void read_head() {
    if (home_.winding_down) return;
    request_ = {.id = next_request_id(), .socket = socket_.native_handle()};
    if (buffer_.capacity() >= body_read_size.count) buffer_.shrink_to_fit();
    parser_.emplace();
    parser_->header_limit(largest_head.count);
    parser_->body_limit(UINT64_MAX);
    allow(time_for_head);
    http::async_read_some(socket_, buffer_, *parser_, AfterRead{shared_from_this(), true});
  }

  void wind_down() override { ::shutdown(socket_.native_handle(), SHUT_RD); }
  void cut_off() override { ::shutdown(socket_.native_handle(), SHUT_RDWR); }

 private:
  struct AfterRead {
    std::shared_ptr<Connection> self;
    bool is_head;

    void operator()(error_code error, std::size_t) const {
      try {
        if (error) return self->explain(error);
        is_head ? self->admit() : self->read_body();
      } catch (const std::exception&) {
        self->refuse();
      }
    }
  };

  void explain(error_code error) const {
    if (error == http::error::body_limit) throw too_large(route_->options.largest_body);
    if (error == http::error::header_limit) {
      throw HttpError(431, "invalid_request", "the headers exceed " + to_string(largest_head));
    }
    if (error.category() == make_error_code(http::error::bad_method).category() &&
        error != http::error::end_of_stream && error != http::error::partial_message) {
      throw HttpError(400, "invalid_request", "malformed HTTP: " + error.message());
    }
  }

  // Before the body, so that a stranger cannot make us hold one.
  void admit() {
    const Message& head = parser_->get();
    request_.method = std::string(head.method_string());
    parse_target(std::string(head.target()), request_);
    for (const auto& field : head) {
      request_.headers.emplace_back(lower(std::string(field.name_string())),
                                    std::string(field.value()));
    }
    route_ = &home_.site.router.find(request_);
    home_.site.guard.admit(request_, route_->options.needs_key);
    const Bytes limit = route_->options.largest_body;
    if (parser_->content_length().value_or(0) > limit.count) throw too_large(limit);
    if (!parser_->chunked() && head.count(http::field::transfer_encoding) > 0) {
      throw HttpError(400, "invalid_request", "the only transfer encoding is chunked");
    }
    parser_->body_limit(limit.count);
    parser_->eager(true);
    if (parser_->is_done() || lower(request_.header("expect")) != "100-continue") {
      return read_body();
    }
    send("HTTP/1.1 100 Continue\r\n\r\n", &Connection::read_body);
  }

  void read_body() {
    if (parser_->is_done()) return answer();
    if (parser_->content_length().value_or(UINT64_MAX) > buffer_.size()) {
      buffer_.reserve(body_read_size.count);
    }
    allow(longest_stall);
    http::async_read_some(socket_, buffer_, *parser_, AfterRead{shared_from_this(), false});
  }

  Framing framing() const {
    const bool modern = parser_->get().version() >= 11;
    return {.keep_alive = modern && parser_->is_done() && parser_->keep_alive(), .chunks = modern};
  }

  void answer() {
    if (route_->socket) return upgrade();
    request_.body = std::move(parser_->get().body());
    Response response = route_->handler(request_);
    if (!response.later && !response.stream) return reply(response);
    allow_any_time();
    home_.site.workers.submit([self = shared_from_this(), response = std::move(response),
                               framing = framing()]() mutable {
      const bool reusable =
          finish_and_send(self->home_.site.router, self->request_, std::move(response), framing);
      asio::io_context& context = self->home_.context;
      // Moved, so that the connection is destroyed on its own thread.
      asio::post(context, [self = std::move(self), reusable] {
        reusable ? self->read_head() : self->linger();
      });
    });
  }

  void upgrade() {
    if (lower(request_.header("upgrade")) != "websocket") {
      throw HttpError(426, "invalid_request", request_.path + " is a WebSocket");
    }
    std::unique_ptr<SocketHandler> handler = route_->socket(request_);
    start_websocket(home_, std::move(socket_), parser_->get(), std::move(handler));
  }

  void refuse() { reply(home_.site.router.failure(request_)); }

  void reply(const Response& response) {
    const Framing how = framing();
    send(serialize(request_, response, how),
         how.keep_alive ? &Connection::read_head : &Connection::linger);
  }

  void send(std::string bytes, void (Connection::*next)()) {
    outgoing_ = std::move(bytes);
    // A slow reader gets a second more for each 64 KiB.
    allow(longest_stall + std::chrono::seconds(outgoing_.size() / body_read_size.count));
    asio::async_write(socket_, asio::buffer(outgoing_),
                      [self = shared_from_this(), next](error_code error, std::size_t) {
                        std::string().swap(self->outgoing_);
                        if (!error) (*self.*next)();
                      });
  }

  // Closing with unread bytes would reset the connection before the client has read our reply.
  void linger() {
    ::shutdown(socket_.native_handle(), SHUT_WR);
    parser_.reset();
    buffer_.clear();
    allow(time_to_linger);
    discard();
  }

  void discard() {
    socket_.async_read_some(buffer_.prepare(body_read_size.count),
                            [self = shared_from_this()](error_code error, std::size_t) {
                              if (!error) self->discard();
                            });
  }

  Socket socket_;
  beast::flat_buffer buffer_{4 * body_read_size.count};
  std::optional<http::request_parser<http::string_body>> parser_;
  Request request_;
  const Router::Route* route_ = nullptr;
  std::string outgoing_;
};

class AsioLoop final : public Loop {
 public:
  explicit AsioLoop(const Site& site) : home_{site}, timer_(home_.context) {
    sweep();
    thread_ = std::thread([this] { run(); });
  }

  ~AsioLoop() override {
    home_.context.stop();
    thread_.join();
  }

  void adopt(Fd socket) override {
    // Asio closes what it is given, so it gets a copy. The family matters to no call that we make.
    Socket adopted(home_.context);
    error_code error;
    const int copy = ::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0);
    if (adopted.assign(asio::ip::tcp::v4(), copy, error)) return Fd(copy).reset();
    asio::post(home_.context, [this, adopted = std::move(adopted)]() mutable {
      std::make_shared<Connection>(home_, std::move(adopted))->read_head();
    });
  }

  void wind_down() override { tell_all(&Peer::wind_down); }
  void cut_off() override { tell_all(&Peer::cut_off); }

 private:
  void run() {
    while (!home_.context.stopped()) {
      try {
        home_.context.run();
      } catch (const std::exception& error) {
        std::fprintf(stderr, "proctor: a connection was dropped: %s\n", error.what());
      }
    }
  }

  void tell_all(void (Peer::*action)()) {
    std::promise<void> done;
    asio::post(home_.context, [&] {
      home_.winding_down = true;
      for (Peer* peer : home_.peers) (peer->*action)();
      done.set_value();
    });
    done.get_future().wait();
  }

  // One timer for all: one for each request would cost a system call each time.
  void sweep() {
    const Clock::time_point now = Clock::now();
    for (Peer* peer : home_.peers) {
      if (peer->overdue(now)) peer->cut_off();
    }
    timer_.expires_after(1s);
    timer_.async_wait([this](error_code) { sweep(); });
  }

  Neighbourhood home_;
  asio::steady_timer timer_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Loop> make_loop(const Site& site) { return std::make_unique<AsioLoop>(site); }

}  // namespace proctor::server
