#include "services/shell/machine.h"

#include "core/base/excerpt.h"
#include "core/base/text.h"

namespace proctor::shell {
namespace {

using sandbox::Isolation;

constexpr std::size_t most_shells = 32;
constexpr Bytes temporary_space = 512_MiB;
constexpr std::chrono::milliseconds polling_interval{50};

// What tools look for beyond what a judged program needs. Not /etc/ssl whole: it holds keys.
constexpr std::array tool_paths = {"/etc/ssl/certs",
                                   "/etc/ssl/cert.pem",
                                   "/etc/pki/tls/certs",
                                   "/etc/pki/ca-trust/extracted",
                                   "/etc/ca-certificates/extracted",
                                   "/etc/os-release",
                                   "/etc/protocols",
                                   "/etc/services",
                                   "/usr/include"};

std::vector<std::string> proxy_variables(const AllowList& allowed) {
  std::vector<std::string> own;
  for (const char* name : {"localhost", "127.0.0.1", "::1"}) {
    if (!allowed.names(name)) own.emplace_back(name);
  }
  std::vector<std::string> variables;
  for (const char* name : {"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"}) {
    variables.push_back(cat(name, "=http://127.0.0.1:", sandbox::proxy_port));
  }
  for (const char* name : {"no_proxy=", "NO_PROXY="}) variables.push_back(name + join(own, ","));
  return variables;
}

sandbox::ShellBoxSpec plan_box(const Spec& spec, const Workspace& files, const AllowList& allowed) {
  sandbox::BoxSpec box{.isolation = spec.isolation,
                       .visible = spec.visible,
                       .hidden = spec.hidden,
                       .drivers = sandbox::Drivers(spec.programs),
                       .disk = std::min(spec.limits.disk, temporary_space)};
  box.visible.insert(box.visible.end(), tool_paths.begin(), tool_paths.end());
  if (spec.isolation == Isolation::namespaces) box.environment = proxy_variables(allowed);
  box.environment.insert(box.environment.end(), {"HISTFILE=/dev/null", "TERM=dumb", "PAGER=cat"});
  return {box, files.folder(), spec.limits.memory, spec.limits.tasks, spec.limits.disk};
}

}  // namespace

/// Collects a command's output, and passes it on.
class Machine::Transcript {
 public:
  explicit Transcript(const Command& command) : command_(command) {}

  void add(Channel channel, std::string_view bytes) {
    emit(channel, part(channel).decoder.feed(bytes));
  }

  void note(std::string_view text) { add(Channel::errors, cat("proctor: ", text, '\n')); }

  void note_limit(const std::string& limit) {
    if (limit.empty()) return;
    note(cat("the session passed its limit of ", limit, ", so all its processes were killed"));
  }

  void finish(Result& result) {
    for (const Channel channel : {Channel::output, Channel::errors}) {
      emit(channel, part(channel).decoder.finish());
      result.truncated = result.truncated || part(channel).kept.truncated();
      (channel == Channel::output ? result.output : result.errors) = part(channel).kept.text();
    }
  }

 private:
  struct Part {
    TextDecoder decoder;
    Excerpt kept;
  };

  Part& part(Channel channel) { return parts_.at(static_cast<std::size_t>(channel)); }

  void emit(Channel channel, const std::string& text) {
    if (text.empty()) return;
    part(channel).kept.add(text);
    if (command_.on_output) command_.on_output(channel, text);
  }

  const Command& command_;
  std::array<Part, 2> parts_;
};

/// A place in a shell's queue.
struct Machine::Turn {
  Turn(Machine& machine, Slot& slot, std::unique_lock<std::mutex>& lock)
      : machine(machine), slot(slot), lock(lock), place(slot.queue.emplace(slot.queue.end())) {}
  ~Turn() {
    if (!lock) lock.lock();
    slot.queue.erase(place);
    machine.turn_ended_.notify_all();
  }

  Machine& machine;
  Slot& slot;
  std::unique_lock<std::mutex>& lock;
  std::list<int>::iterator place;
};

Machine::Machine(const Spec& spec, const Workspace& files, const AllowList& allowed)
    : box_(plan_box(spec, files, allowed)) {
  std::vector<std::string> path = spec.path;
  path.push_back(box_.drivers());
  setup_ = cat("cd -- ", as_word(files.seen_as()),
               "; unset OLDPWD; export OLDPWD; PATH=", as_word(join(path, ":")), ":$PATH");
  slots_["default"].shell = std::make_shared<Shell>(box_, setup_);
  if (Fd socket = box_.take_proxy_socket()) proxy_.emplace(std::move(socket), allowed);
}

Result Machine::run(const Command& command, const std::string& prelude, const std::string& script) {
  if (!command.shell) {
    Shell fresh(box_, setup_);
    Transcript transcript(command);
    // It exits within the command, so that its traps run while their output is still heard.
    const std::string whole =
        cat(prelude, "\\builtin eval -- ", as_word(script), "; \\builtin exit");
    return run_in(fresh, command, whole, transcript);
  }
  std::unique_lock lock(mutex_);
  if (slots_.size() >= most_shells && !slots_.contains(*command.shell)) {
    throw InputError(cat("a session has at most ", most_shells, " named shells"));
  }
  Slot& slot = slots_[*command.shell];
  const Turn turn(*this, slot, lock);
  while (slot.queue.begin() != turn.place) {
    turn_ended_.wait_for(lock, polling_interval);
    lock.unlock();
    if (command.cancelled && command.cancelled()) return {.end = Result::End::cancelled};
    lock.lock();
  }
  std::string limit;
  if (slot.shell && slot.shell->ending()) {
    limit = std::exchange(slot.shell, nullptr)->ending()->limit;
  }
  if (!slot.shell) slot.shell = std::make_shared<Shell>(box_, setup_);
  const std::shared_ptr<Shell> shell = slot.shell;
  lock.unlock();

  Transcript transcript(command);
  transcript.note_limit(limit);
  Result result = run_in(*shell, command, shell->used() ? script : prelude + script, transcript);
  lock.lock();
  if (result.end == Result::End::over_limit) slot.shell.reset();
  return result;
}

void Machine::restart(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto slot = slots_.find(name);
  if (slot == slots_.end()) return;
  if (const auto shell = std::exchange(slot->second.shell, nullptr)) shell->kill();
  if (slot->second.queue.empty()) slots_.erase(slot);
}

Result Machine::run_in(Shell& shell, const Command& command, const std::string& script,
                       Transcript& transcript) {
  const Clock::time_point began = Clock::now();
  const Shell::Outcome outcome =
      shell.run(script, command,
                [&](Channel channel, std::string_view bytes) { transcript.add(channel, bytes); });
  Result result{outcome.end, outcome.exit_code};
  result.duration = Clock::now() - began;
  transcript.note_limit(outcome.limit);
  if (proxy_) {
    for (const std::string& refusal : proxy_->take_refusals()) transcript.note(refusal);
  }
  transcript.finish(result);
  return result;
}

}  // namespace proctor::shell
