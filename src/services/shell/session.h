#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/sandbox/box.h"
#include "services/shell/workspace.h"

namespace proctor::shell {

using Variables = std::vector<std::pair<std::string, std::string>>;

/// Throws InputError unless a shell can hold it.
void check_variable(std::string_view name, std::string_view value);

struct Limits {
  Bytes memory = 2048_MiB;  ///< Of all its processes together.
  int tasks = 512;
  Bytes disk = 2048_MiB;  ///< Of the workspace.
};

struct Spec {
  /// Only `namespaces` has /workspace and a network; in the others the shell works in `folder`.
  sandbox::Isolation isolation = sandbox::Isolation::namespaces;
  std::string folder;  ///< Holds the workspace. Made if missing, and never removed by the session.
  std::vector<std::string> allowed_hosts;  ///< As given to `--allow-host`.
  std::vector<std::string> visible;        ///< Read-only paths, beyond the system's programs.
  std::vector<std::string> hidden;         ///< Unreadable, even below a visible path.
  std::vector<std::string> path;           ///< Folders that come first on PATH.
  std::vector<File> programs;              ///< Scripts that come next on it.
  int closed_port = 0;  ///< The server's own, which stays out of reach whatever is allowed.
  Variables environment;
  Limits limits;
};

enum class Channel { output, errors };

struct Command {
  std::string text;
  Seconds timeout{120};
  /// The lasting shell to run in, which is started on first use; none for a fresh process.
  std::optional<std::string> shell = "default";
  // With either of these, the command runs in a subshell and leaves the shell as it was.
  std::string folder;
  Variables environment;
  /// Gets the output as it comes, as valid UTF-8.
  std::function<void(Channel, std::string_view)> on_output;
  /// If set, more output is read only once this gives true, for which it may wait so long.
  std::function<bool(Seconds patience)> wait_for_room;
  /// Asked often while the command waits or runs; true ends it.
  std::function<bool()> cancelled;
};

struct Result {
  enum class End { exited, timed_out, cancelled, over_limit, session_stopped };
  End end = End::exited;
  std::optional<int> exit_code;  ///< Only if it exited.
  /// Valid UTF-8: the first 64 Ki and the last 448 Ki characters of each. `errors` also tells of
  /// a limit that was passed and of a host that was refused.
  std::string output, errors;
  bool truncated = false;
  Seconds duration{};
};

class NotRunning : public std::runtime_error {
 public:
  NotRunning() : std::runtime_error("the session is not running") {}
};

/// A sandbox with a workspace and lasting shells. Any thread may call any method. Its processes
/// end with it, and with this program however that ends.
class Session {
 public:
  /// Running on return. Throws sandbox::IsolationUnavailable, JudgeError, and InputError for a
  /// malformed host.
  explicit Session(Spec spec);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// The workspace as the shell sees it: "/workspace", or the real folder.
  const std::string& workspace_path() const { return files_.seen_as(); }
  /// Usable while stopped, too.
  const Workspace& files() const { return files_; }

  /// A shell runs one command at a time; others wait their turn. The shell's folder and variables
  /// outlast a timeout, but not `exit`. Throws NotRunning, FileError for a bad `folder`, and
  /// InputError for a bad variable name, a NUL byte or too many shells.
  Result run(const Command& command);

  /// Ends that shell and what it started. The next command gets a new one.
  void restart_shell(const std::string& name = "default");

  /// Adds to the variables of every shell that has not yet run a command.
  void add_environment(const Variables& variables);

  /// On return every process is gone. Files stay. Both do nothing if there is nothing to do.
  void stop();
  void resume();
  bool running() const;
  /// Not stopped, yet its sandbox is gone.
  bool is_lost() const;

 private:
  struct State;
  Workspace files_;
  std::unique_ptr<State> state_;
};

/// Puts the user's Python, Node, TypeScript, Java and Kotlin, as far as they are installed, into
/// the session's view and onto its PATH. `python` is as for `--python`.
void add_toolchains(Spec& spec, const std::string& python = "");

}  // namespace proctor::shell
