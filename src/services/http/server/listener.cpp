#include "services/http/server/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/base/error.h"
#include "core/base/text.h"
#include "services/http/server/loop.h"

namespace proctor::server {
namespace {

constexpr Seconds time_to_reply{2};
constexpr Seconds time_to_give_up{5};

void turn_on(const Fd& socket, int level, int option) {
  const int on = 1;
  ::setsockopt(socket.get(), level, option, &on, sizeof on);
}

}  // namespace

Listener::Listener(const std::string& host, int port) {
  const auto refusal = [&](const char* cause) {
    return InputError(cat("cannot listen on ", host, " port ", port, ": ", cause,
                          "; choose with --host and --port"));
  };
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int failure = ::getaddrinfo(host.c_str(), cat(port).c_str(), &hints, &found)) {
    throw refusal(::gai_strerror(failure));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(found, &::freeaddrinfo);
  // Of a name's addresses, more clients reach the IPv4 one.
  const addrinfo* chosen = found;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    if (each->ai_family == AF_INET && chosen->ai_family != AF_INET) chosen = each;
  }
  socket_.reset(::socket(chosen->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!socket_) throw refusal(std::strerror(errno));
  turn_on(socket_, SOL_SOCKET, SO_REUSEADDR);
  // Connections inherit these two.
  turn_on(socket_, SOL_SOCKET, SO_KEEPALIVE);
  turn_on(socket_, IPPROTO_TCP, TCP_NODELAY);
  if (::bind(socket_.get(), chosen->ai_addr, chosen->ai_addrlen) != 0 ||
      ::listen(socket_.get(), SOMAXCONN) != 0) {
    throw refusal(std::strerror(errno));
  }

  socklen_t size = chosen->ai_addrlen;
  must(::getsockname(socket_.get(), chosen->ai_addr, &size), "read the port");
  std::array<char, NI_MAXHOST> address{};
  std::array<char, NI_MAXSERV> service{};
  ::getnameinfo(chosen->ai_addr, size, address.data(), address.size(), service.data(),
                service.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  port_ = std::stoi(service.data());
  on_loopback_ = is_loopback_name(address.data());
  const bool six = chosen->ai_family == AF_INET6;
  url_ = cat("http://", six ? "[" : "", address.data(), six ? "]:" : ":", service.data());
}

void Listener::serve(const Router& router, const Guard& guard, unsigned threads, int stop) {
  Workers workers;
  std::vector<std::unique_ptr<Loop>> loops;
  while (loops.size() < threads) loops.push_back(make_loop({router, guard, workers}));

  std::array<pollfd, 2> sources = {{{stop, POLLIN}, {socket_.get(), POLLIN}}};
  for (std::size_t turn = 0; sources[0].revents == 0;) {
    if (::poll(sources.data(), sources.size(), -1) <= 0) continue;
    Fd client(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (client) {
      loops[turn++ % loops.size()]->adopt(std::move(client));
    } else if (errno == EMFILE || errno == ENFILE || errno == ENOMEM) {
      // The client waits in the backlog until a descriptor is free.
      ::poll(sources.data(), 1, 50);
    }
  }

  socket_.reset();
  router.drain();
  for (const auto& loop : loops) loop->wind_down();
  router.stop();
  workers.wait_until_idle(time_to_reply);
  for (const auto& loop : loops) loop->cut_off();
  // What is stored is safe, and sandboxes end with us, so a handler that hangs need not hold us.
  if (!workers.wait_until_idle(time_to_give_up)) ::_exit(0);
}

}  // namespace proctor::server
