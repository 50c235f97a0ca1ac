#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <list>

#include "core/base/text.h"
#include "services/http/server/peer.h"

namespace proctor::server {
namespace {

using namespace std::chrono_literals;
using beast::error_code;
namespace websocket = beast::websocket;

constexpr Bytes largest_message = 16_MiB;
constexpr Bytes largest_backlog = 1_MiB;
constexpr Bytes largest_idle_buffer = 8_KiB;
constexpr std::size_t cost_of_a_message = 64;
constexpr auto longest_stall = 60s;
constexpr auto time_to_close = 5s;
constexpr auto time_to_read_refusal = 2s;

template <typename Action>
SocketReply attempt(const Action& action) {
  try {
    return action();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "proctor: on a WebSocket: %s\n", printable(error.what()).c_str());
    return {.close = websocket::internal_error};
  }
}

// A read is always pending, since that is what answers pings. Messages that come while the last
// one is being answered wait in the backlog.
class WebSocket final : public Peer, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(Neighbourhood& home, Socket socket, std::unique_ptr<SocketHandler> handler)
      : Peer(home), stream_(std::move(socket)), handler_(std::move(handler)) {
    stream_.auto_fragment(false);
    stream_.read_message_max(largest_message.count);
  }

  void accept(const Message& upgrade) {
    allow(longest_stall);
    stream_.async_accept(upgrade, [self = shared_from_this()](error_code error) {
      if (error) return;
      self->act(attempt([&] { return self->handler_->opened(); }));
      self->read();
    });
  }

  void wind_down() override {
    if (!busy_ && handler_) act({.close = websocket::going_away});
  }

  void cut_off() override {
    if (delayed_close_) return close(*delayed_close_);
    ::shutdown(stream_.next_layer().native_handle(), SHUT_RDWR);
  }

 private:
  void read() {
    if (reading_ || gone_ || backlog_size_ > largest_backlog.count) return;
    reading_ = true;
    stream_.async_read(buffer_, [self = shared_from_this()](error_code error, std::size_t) {
      self->reading_ = false;
      error ? self->lose() : self->receive();
    });
  }

  void receive() {
    heard_ = true;
    const std::string_view message(static_cast<const char*>(buffer_.data().data()), buffer_.size());
    if (delayed_close_) {
      close(*delayed_close_);
    } else if (handler_ && busy_) {
      backlog_size_ += backlog_.emplace_back(message).size() + cost_of_a_message;
    } else if (handler_) {
      act(attempt([&] { return handler_->received(message); }));
    }
    buffer_.clear();
    if (buffer_.capacity() > largest_idle_buffer.count) buffer_.shrink_to_fit();
    read();
  }

  void lose() {
    gone_ = true;
    if (!working_) handler_.reset();
  }

  void act(SocketReply reply) {
    busy_ = true;
    if (reply.later) return defer(std::move(reply.later));
    if (reply.close) handler_.reset();
    if (!reply.text) return finish(reply.close);
    outgoing_ = std::move(*reply.text);
    allow(longest_stall);
    stream_.async_write(asio::buffer(outgoing_), [self = shared_from_this(), code = reply.close](
                                                     error_code error, std::size_t) {
      std::string().swap(self->outgoing_);
      error ? self->lose() : self->finish(code);
    });
  }

  void defer(std::function<SocketReply()> work) {
    working_ = true;
    allow_any_time();
    home_.site.workers.submit([self = shared_from_this(), work = std::move(work)]() mutable {
      SocketReply reply = attempt(std::exchange(work, nullptr));
      asio::io_context& context = self->home_.context;
      // Moved, so that the connection is destroyed on its own thread.
      asio::post(context, [self = std::move(self), reply = std::move(reply)]() mutable {
        self->working_ = false;
        self->gone_ ? self->lose() : self->act(std::move(reply));
      });
    });
  }

  void finish(std::optional<int> close_code) {
    if (gone_) return;
    if (close_code && (heard_ || home_.winding_down)) return close(*close_code);
    if (close_code) {
      // A client that finds the socket closed when it first sends never reads why.
      delayed_close_ = close_code;
      return allow(time_to_read_refusal);
    }
    allow_any_time();
    if (backlog_.empty()) {
      busy_ = false;
      return;
    }
    asio::post(home_.context, [self = shared_from_this()] { self->take_from_backlog(); });
  }

  void take_from_backlog() {
    if (gone_) return;
    const std::string message = std::move(backlog_.front());
    backlog_.pop_front();
    backlog_size_ -= message.size() + cost_of_a_message;
    act(attempt([&] { return handler_->received(message); }));
    read();
  }

  void close(int code) {
    delayed_close_.reset();
    allow(time_to_close);
    stream_.async_close(static_cast<std::uint16_t>(code),
                        [self = shared_from_this()](error_code) {});
  }

  websocket::stream<Socket, false> stream_;
  std::unique_ptr<SocketHandler> handler_;
  beast::flat_buffer buffer_;
  std::string outgoing_;
  std::list<std::string> backlog_;
  std::size_t backlog_size_ = 0;
  std::optional<int> delayed_close_;
  bool reading_ = false;
  bool busy_ = true;      ///< A message is being answered.
  bool working_ = false;  ///< A `later` has the handler.
  bool heard_ = false, gone_ = false;
};

}  // namespace

void start_websocket(Neighbourhood& home, Socket socket, const Message& upgrade,
                     std::unique_ptr<SocketHandler> handler) {
  std::make_shared<WebSocket>(home, std::move(socket), std::move(handler))->accept(upgrade);
}

}  // namespace proctor::server
