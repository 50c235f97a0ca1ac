#include "features/challenge/warm_judge.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/wire.h"
#include "features/challenge/packing.h"

// The first client binds a Unix socket in a folder that only its user can enter, and forks the
// process that listens there. A connection is one request and one reply, each ended by the end of
// its stream. The socket's name covers the program, the toolchain and the isolation, so a change
// of any of them starts another process. Errors are never sent: the client gets no reply, runs the
// tests itself, and meets the error there.
namespace proctor::challenge {
namespace {

constexpr int check_interval_milliseconds = 1000;
constexpr timeval patience_with_clients{.tv_sec = 10};

bool is_our_user(const Fd& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == ::geteuid();
}

class Place {
 public:
  Place(const std::string& folder, std::string name) : name_(std::move(name)) {
    ::mkdir(folder.c_str(), 0700);
    folder_.reset(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status{};
    if (::fstat(folder_.get(), &status) != 0 || status.st_uid != ::geteuid() ||
        (status.st_mode & 077U) != 0) {
      folder_.reset();
    }
  }

  bool is_private() const { return static_cast<bool>(folder_); }
  int descriptor() const { return folder_.get(); }

  Fd connect() const {
    Fd socket = attach(::connect);
    return socket && is_our_user(socket) ? std::move(socket) : Fd();
  }

  Fd listen() const {
    remove();
    Fd socket = attach(::bind);
    return socket && ::listen(socket.get(), SOMAXCONN) == 0 ? std::move(socket) : Fd();
  }

  void remove() const { ::unlinkat(folder_.get(), name_.c_str(), 0); }

  /// Zero if the socket is gone.
  ino_t identity() const {
    struct stat status{};
    return ::fstatat(folder_.get(), name_.c_str(), &status, 0) == 0 ? status.st_ino : 0;
  }

 private:
  // By way of the descriptor, as a socket's path may have only 107 bytes.
  Fd attach(int (*call)(int, const sockaddr*, socklen_t)) const {
    sockaddr_un address{.sun_family = AF_UNIX};
    cat("/proc/self/fd/", folder_.get(), '/', name_)
        .copy(address.sun_path, sizeof address.sun_path - 1);
    Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const bool attached =
        call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    return attached ? std::move(socket) : Fd();
  }

  Fd folder_;
  std::string name_;
};

bool send_all(const Fd& socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return ::shutdown(socket.get(), SHUT_WR) == 0;
}

Value receive(const Fd& socket) {
  return wire::decode(read_all(socket.get()).value_or(""), wire::trusted_bounds);
}

void serve(const Place& place, const Fd& listener, Judge& judge, Seconds keep) {
  const ino_t identity = place.identity();
  Clock::time_point last_used = Clock::now();
  while (place.identity() == identity) {
    pollfd waiting{.fd = listener.get(), .events = POLLIN};
    if (::poll(&waiting, 1, check_interval_milliseconds) <= 0) {
      if (Clock::now() - last_used >= keep) return place.remove();
      continue;
    }
    const Fd client(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!client || !is_our_user(client)) continue;
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
      ::setsockopt(client.get(), SOL_SOCKET, option, &patience_with_clients, sizeof(timeval));
    }
    try {
      const Value request = receive(client);
      keep = Seconds(request["keep"].real());
      const Verdict verdict =
          Challenge::unpack(request["challenge"])
              .test(judge, request["code"].text(), unpack_settings(request["settings"]));
      send_all(client, wire::encode(pack(verdict)));
    } catch (const std::exception&) {
      // Whatever went wrong, the next client starts afresh.
      return place.remove();
    }
    last_used = Clock::now();
  }
}

// The warm judge must not hold the caller's terminal or pipes.
void detach(std::initializer_list<int> kept) {
  ::setsid();
  const int nothing = ::open("/dev/null", O_RDWR | O_CLOEXEC);
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) ::dup2(nothing, stream);
  for (const std::string& name : list_folder("/proc/self/fd")) {
    const int descriptor = std::stoi(name);
    if (descriptor > STDERR_FILENO && std::ranges::count(kept, descriptor) == 0) {
      ::close(descriptor);
    }
  }
}

void start(const Place& place, const JudgeOptions& options, const Language& language,
           Seconds keep) {
  const Fd listener = place.listen();
  if (!listener || ::fork() != 0) return;
  try {
    detach({place.descriptor(), listener.get()});
    // The client's judge has just lost its descriptors.
    Judge judge(options);
    // While a relative path still leads to it.
    judge.toolchain(language);
    must(::chdir("/"), "leave the working folder");
    serve(place, listener, judge, keep);
  } catch (const std::exception&) {
    place.remove();
  }
  ::_exit(0);
}

}  // namespace

Verdict test_warm(const Challenge& challenge, const std::string& code, const JudgeOptions& options,
                  const RunSettings& settings, const std::string& data_folder, Seconds keep) {
  Judge judge(options);
  const Toolchain& toolchain = judge.toolchain(*challenge.language);
  const std::string key = cat(file_stamp("/proc/self/exe"), file_stamp(toolchain.path),
                              toolchain.version, options.isolation ? name(*options.isolation) : "");
  const Place place(data_folder + "/warm",
                    cat(challenge.language->name, '-', sha256(key).substr(0, 16)));
  if (place.is_private() && keep <= Seconds::zero()) place.remove();
  if (place.is_private() && keep > Seconds::zero()) {
    Fd server = place.connect();
    if (!server) {
      start(place, options, *challenge.language, keep);
      server = place.connect();
    }
    const Value request = Value::Map{{"challenge", challenge.pack()},
                                     {"code", Value::bytes(code)},
                                     {"settings", pack(settings)},
                                     {"keep", keep.count()}};
    try {
      if (server && send_all(server, wire::encode(request))) return unpack_verdict(receive(server));
    } catch (const ValueError&) {
      place.remove();
    }
  }
  return challenge.test(judge, code, settings);
}

}  // namespace proctor::challenge
