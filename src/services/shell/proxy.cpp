#include "services/shell/proxy.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <mutex>

#include "core/base/text.h"
#include "services/shell/proxy_request.h"

namespace proctor::shell {
namespace {

constexpr long most_connections = 64;
constexpr std::size_t most_refusals = 8;
constexpr std::size_t longest_head = 32768;
constexpr int connect_milliseconds = 10'000;
constexpr int silence_milliseconds = 600'000;

struct Refusal {
  int status;
  std::string reason;
};

/// One direction of a tunnel.
struct Flow {
  int from, to;
  std::string pending;
  bool ended = false;

  // False once either side is broken.
  bool move() {
    if (pending.empty() && !ended) {
      std::array<char, 32768> chunk;
      const ssize_t count = ::recv(from, chunk.data(), chunk.size(), 0);
      if (count < 0) return errno == EAGAIN;
      pending.assign(chunk.data(), static_cast<std::size_t>(count));
      ended = count == 0;
      if (ended) ::shutdown(to, SHUT_WR);
    }
    if (pending.empty()) return true;
    const ssize_t count = ::send(to, pending.data(), pending.size(), MSG_NOSIGNAL);
    if (count < 0) return errno == EAGAIN;
    pending.erase(0, static_cast<std::size_t>(count));
    return true;
  }

  pollfd awaited() const {
    return pending.empty() ? pollfd{ended ? -1 : from, POLLIN} : pollfd{to, POLLOUT};
  }
};

}  // namespace

// A connection may outlast the proxy, as nothing can interrupt a name lookup.
struct Proxy::Shared {
  explicit Shared(AllowList allowed) : allowed(std::move(allowed)) {}

  const AllowList allowed;
  Pipe alive = make_pipe();  ///< Its writing end closes when the proxy does.
  std::mutex mutex;
  std::vector<std::string> refusals;
};

class Proxy::Connection {
 public:
  Connection(std::shared_ptr<Shared> shared, Fd client)
      : shared_(std::move(shared)), client_(std::move(client)) {}

  void operator()() const {
    std::string received;
    std::size_t end = 0;
    while ((end = received.find("\r\n\r\n")) == std::string::npos) {
      if (received.size() > longest_head || !receive(received)) return;
    }
    const auto request = parse_proxy_request(std::string_view(received).substr(0, end));
    try {
      if (!request) throw Refusal{400, "the proxy takes CONNECT, or a request with an http:// URL"};
      const Fd server = connect(request->target);
      relay({client_.get(), server.get(), request->head + received.substr(end + 4)},
            {server.get(), client_.get(),
             request->head.empty() ? "HTTP/1.1 200 Connection established\r\n\r\n" : ""});
    } catch (const Refusal& refusal) {
      refuse(refusal);
    }
  }

 private:
  bool wait(pollfd first, pollfd second, int milliseconds) const {
    std::array<pollfd, 3> sources = {first, second, {shared_->alive.read.get(), POLLIN}};
    int ready = 0;
    while ((ready = ::poll(sources.data(), sources.size(), milliseconds)) < 0 && errno == EINTR) {
    }
    return ready > 0 && sources[2].revents == 0;
  }

  bool receive(std::string& into) const {
    if (!wait({client_.get(), POLLIN}, {-1}, connect_milliseconds)) return false;
    std::array<char, 8192> chunk;
    const ssize_t count = ::recv(client_.get(), chunk.data(), chunk.size(), 0);
    if (count > 0) into.append(chunk.data(), static_cast<std::size_t>(count));
    return count > 0;
  }

  Fd connect(const Authority& target) const {
    if (std::string reason = shared_->allowed.check_host(target); !reason.empty()) {
      throw Refusal{403, reason};
    }
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int failure =
            ::getaddrinfo(target.host.c_str(), cat(target.port).c_str(), &hints, &found)) {
      throw Refusal{502, cat("cannot resolve ", target.host, ": ", ::gai_strerror(failure))};
    }
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(found, &::freeaddrinfo);
    Refusal refusal{};
    for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
      std::array<char, NI_MAXHOST> address{};
      ::getnameinfo(each->ai_addr, each->ai_addrlen, address.data(), address.size(), nullptr, 0,
                    NI_NUMERICHOST);
      if (auto reason = shared_->allowed.check_address(target, address.data()); !reason.empty()) {
        if (refusal.status == 0) refusal = {403, reason};
        continue;
      }
      if (Fd server = connect(*each)) return server;
      refusal = {502, cat("cannot connect to ", target.host, " port ", target.port, ": ",
                          std::strerror(errno))};
    }
    throw Refusal(refusal);
  }

  Fd connect(const addrinfo& address) const {
    Fd server(::socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!server) return {};
    if (::connect(server.get(), address.ai_addr, address.ai_addrlen) == 0) return server;
    if (errno != EINPROGRESS) return {};
    int failure = ETIMEDOUT;
    socklen_t size = sizeof failure;
    if (wait({server.get(), POLLOUT}, {-1}, connect_milliseconds)) {
      ::getsockopt(server.get(), SOL_SOCKET, SO_ERROR, &failure, &size);
    }
    errno = failure;
    return failure == 0 ? std::move(server) : Fd();
  }

  void relay(Flow up, Flow down) const {
    // A server that stops reading may still have something to say.
    while (down.move() && !(up.ended && down.ended)) {
      if (!up.move()) up = {.ended = true};
      if (!(up.ended && down.ended) && !wait(up.awaited(), down.awaited(), silence_milliseconds)) {
        return;
      }
    }
  }

  void refuse(const Refusal& refusal) const {
    {
      const std::lock_guard lock(shared_->mutex);
      std::vector<std::string>& all = shared_->refusals;
      if (all.size() < most_refusals && std::ranges::count(all, refusal.reason) == 0) {
        all.push_back(refusal.reason);
      }
    }
    const std::string body = cat("proctor: ", refusal.reason, '\n');
    const std::string reply =
        cat("HTTP/1.1 ", refusal.status, ' ', refusal.reason, "\r\nContent-Length: ", body.size(),
            "\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n", body);
    ::send(client_.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
    // Closing with unread bytes would reset the connection before the client has read that.
    ::shutdown(client_.get(), SHUT_WR);
    for (std::string unread; receive(unread);) unread.clear();
  }

  std::shared_ptr<Shared> shared_;
  Fd client_;
};

Proxy::Proxy(Fd listener, const AllowList& allowed)
    : listener_(std::move(listener)),
      shared_(std::make_shared<Shared>(allowed)),
      thread_([this] { accept_all(); }) {}

Proxy::~Proxy() {
  shared_->alive.write.reset();
  thread_.join();
}

void Proxy::accept_all() const {
  std::array<pollfd, 2> sources = {
      {{shared_->alive.read.get(), POLLIN}, {listener_.get(), POLLIN}}};
  const auto pause = [&] { ::poll(sources.data(), 1, 20); };
  while (sources[0].revents == 0) {
    if (shared_.use_count() > most_connections) {
      pause();
    } else if (::poll(sources.data(), sources.size(), -1) > 0 && sources[1].revents != 0) {
      Fd client(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
      try {
        client ? std::thread(Connection(shared_, std::move(client))).detach() : pause();
      } catch (const std::system_error&) {
        pause();
      }
    }
  }
}

std::vector<std::string> Proxy::take_refusals() {
  const std::lock_guard lock(shared_->mutex);
  return std::exchange(shared_->refusals, {});
}

}  // namespace proctor::shell
