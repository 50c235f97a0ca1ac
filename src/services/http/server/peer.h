#pragma once

#include <sys/socket.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>
#include <unordered_set>

#include "services/http/server/loop.h"

// Only for loop.cpp and websocket.cpp: Boost is slow to compile.
namespace proctor::server {

namespace asio = boost::asio;
namespace beast = boost::beast;

using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using Message = beast::http::request<beast::http::string_body>;

class Peer;

/// What the connections of one loop share.
struct Neighbourhood {
  Site site;
  std::unordered_set<Peer*> peers;
  bool winding_down = false;
  asio::io_context context{1};  ///< Last, as its pending handlers own peers.
};

/// A connection, owned by its pending operations. The loop cuts it off once its deadline passes.
class Peer {
 public:
  explicit Peer(Neighbourhood& home) : home_(home) { home_.peers.insert(this); }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() { home_.peers.erase(this); }

  virtual void wind_down() = 0;
  virtual void cut_off() = 0;
  bool overdue(Clock::time_point now) const { return now > deadline_; }

 protected:
  void allow(std::chrono::seconds time) { deadline_ = Clock::now() + time; }
  void allow_any_time() { deadline_ = Clock::time_point::max(); }

  Neighbourhood& home_;

 private:
  Clock::time_point deadline_ = Clock::time_point::max();
};

/// Answers the handshake in `upgrade`, and serves the WebSocket.
void start_websocket(Neighbourhood& home, Socket socket, const Message& upgrade,
                     std::unique_ptr<SocketHandler> handler);

}  // namespace proctor::server
