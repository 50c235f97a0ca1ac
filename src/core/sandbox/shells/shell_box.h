#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/sandbox/box.h"

// A box for shells differs from one for jobs: it runs several programs at once, keeps its files,
// and has a workspace on the host and, in namespaces, a loopback interface of its own.
namespace proctor::sandbox {

/// Where the box's programs find its proxy, on their 127.0.0.1.
constexpr int proxy_port = 3128;

/// Tells a shell to give up the command that it is running.
constexpr int abandon_signal = 55;

struct ShellBoxSpec {
  BoxSpec box;            ///< Its `disk` bounds /tmp, and any one file.
  std::string workspace;  ///< A real path.
  Bytes memory;
  int tasks = 0;
  Bytes workspace_size;
};

/// How a shell ended.
struct ShellEnd {
  int code = 0;       ///< As a shell would report it: 128 and up for a signal.
  std::string limit;  ///< If all processes were killed for passing one: which, in words.
};

/// Any thread may call any method. After `close`, orders have no effect.
class ShellBox {
 public:
  /// Waits until the box stands. Throws IsolationUnavailable or JudgeError.
  explicit ShellBox(const ShellBoxSpec& spec);
  ShellBox(const ShellBox&) = delete;
  ShellBox& operator=(const ShellBox&) = delete;
  ~ShellBox() { close(); }

  const std::string& drivers() const { return drivers_; }  ///< Their folder, as shells see it.
  /// The socket that listens on `proxy_port`; none outside namespaces.
  Fd take_proxy_socket() { return std::move(proxy_socket_); }

  struct Started {
    int id;
    Fd ending;  ///< Becomes readable when the shell is gone; see `read_end`.
  };
  /// `input` becomes standard input, and `extra` descriptors 3 and up. Output goes nowhere.
  Started start(const std::vector<std::string>& command, int input, std::span<const int> extra);
  /// Nothing if the whole box has ended. Throws JudgeError if the shell could not be started.
  static std::optional<ShellEnd> read_end(const Fd& ending);

  /// Sends the shell `abandon_signal`, and kills what it has started since that tick. Waits
  /// until that is done, so that it cannot hit a later command.
  void interrupt(int id, std::uint64_t since_tick);
  /// Kills the shell and all that it has started.
  void kill(int id);
  /// Call it often while a command runs. Otherwise idle shells are hardly looked at.
  void keep_watch();

  /// Whether the keeper has ended, as by a kill from outside.
  bool is_lost();

  /// On return every process of the box is gone.
  void close();

 private:
  template <typename... Items>
  void send(std::span<const int> descriptors, Items&&... items);

  std::mutex mutex_;
  Fd control_, proxy_socket_;
  pid_t keeper_ = -1;
  std::string drivers_;
  std::atomic<int> last_id_ = 0;
  std::atomic<Clock::time_point> last_watch_;
};

/// The clock by which the kernel stamps the start of a process.
std::uint64_t current_tick();

}  // namespace proctor::sandbox
