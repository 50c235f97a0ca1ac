#include "services/shell/session.h"

#include <algorithm>
#include <mutex>

#include "core/base/text.h"
#include "core/sandbox/keeper/namespaces.h"
#include "services/shell/machine.h"

namespace proctor::shell {
namespace {

using sandbox::Isolation;

void check_text(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("a command or a variable cannot hold a NUL byte");
  }
}

// Ends in "; " unless it is empty.
std::string exports(const Variables& variables) {
  std::string line;
  for (const auto& [name, value] : variables) {
    check_variable(name, value);
    line += cat("\\builtin export ", name, '=', as_word(value), "; ");
  }
  return line;
}

}  // namespace

void check_variable(std::string_view name, std::string_view value) {
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || (name[0] >= '0' && name[0] <= '9') || !std::ranges::all_of(name, fits)) {
    throw InputError(cat('\'', shorten(printable(name), 100), "' is not a name for a variable"));
  }
  check_text(value);
}

struct Session::State {
  explicit State(Spec given)
      : spec(std::move(given)), allowed(spec.allowed_hosts, spec.closed_port) {}

  std::shared_ptr<Machine> machine_or_throw() {
    const std::lock_guard lock(mutex);
    if (!machine) throw NotRunning();
    return machine;
  }

  const Spec spec;
  const AllowList allowed;
  std::mutex changing;  ///< Held through a whole stop or resume.
  std::mutex mutex;
  std::string prelude;
  std::shared_ptr<Machine> machine;
};

Session::Session(Spec spec)
    : files_(spec.folder,
             spec.isolation == Isolation::namespaces ? sandbox::namespace_workspace : ""),
      state_(std::make_unique<State>(std::move(spec))) {
  add_environment(state_->spec.environment);
  resume();
}

Session::~Session() { stop(); }

Result Session::run(const Command& command) {
  check_text(command.text);
  std::string script = command.text;
  if (!command.folder.empty() || !command.environment.empty()) {
    std::string enter;
    if (!command.folder.empty()) {
      files_.require_folder(command.folder);
      const std::string folder = cat(workspace_path(), '/', files_.relative(command.folder));
      enter = cat("\\builtin cd -- ", as_word(folder), " || \\builtin exit; ");
    }
    script =
        cat("( ", enter, exports(command.environment), "\\builtin eval -- ", as_word(script), " )");
  }
  const std::shared_ptr<Machine> machine = state_->machine_or_throw();
  std::unique_lock lock(state_->mutex);
  const std::string prelude = state_->prelude;
  lock.unlock();
  return machine->run(command, prelude, script);
}

void Session::restart_shell(const std::string& name) { state_->machine_or_throw()->restart(name); }

void Session::add_environment(const Variables& variables) {
  const std::lock_guard lock(state_->mutex);
  if (!variables.empty()) state_->prelude += exports(variables) + '\n';
}

void Session::stop() {
  const std::lock_guard change(state_->changing);
  std::unique_lock lock(state_->mutex);
  const std::shared_ptr<Machine> machine = std::move(state_->machine);
  lock.unlock();
  if (machine) machine->close();
}

void Session::resume() {
  const std::lock_guard change(state_->changing);
  if (running()) return;
  auto machine = std::make_shared<Machine>(state_->spec, files_, state_->allowed);
  const std::lock_guard lock(state_->mutex);
  state_->machine = std::move(machine);
}

bool Session::is_lost() const {
  const std::lock_guard lock(state_->mutex);
  return state_->machine && state_->machine->is_lost();
}

bool Session::running() const {
  const std::lock_guard lock(state_->mutex);
  return state_->machine != nullptr;
}

}  // namespace proctor::shell
