#include "core/base/command.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/text.h"

namespace proctor {
namespace {

Fd make_output_file() { return Fd(must(::memfd_create("output", MFD_CLOEXEC), "make a file")); }

std::string content_of(const Fd& file) {
  ::lseek(file.get(), 0, SEEK_SET);
  return read_all(file.get()).value_or("");
}

// Under a low limit on processes, a runtime may wait for ever for a thread that it could not start.
void end_after(pid_t child, Seconds limit, const std::string& name) {
  constexpr std::chrono::milliseconds step{2};
  // Steps are counted, not the clock, so that a pause of the machine costs nothing.
  for (Seconds waited{}; waited < limit; waited += step) {
    siginfo_t ended{};
    if (::waitid(P_PID, static_cast<id_t>(child), &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        ended.si_pid != 0) {
      return;
    }
    std::this_thread::sleep_for(step);
  }
  ::kill(child, SIGKILL);
  ::waitpid(child, nullptr, 0);
  throw JudgeError(cat(name, " gave no answer in ", to_string(limit), "; is ulimit -u very low?"));
}

}  // namespace

std::vector<char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

CommandResult run_command(const std::vector<std::string>& command, std::string_view input,
                          std::optional<Seconds> limit) {
  const std::array streams = {make_sealed_file(input), make_output_file(), make_output_file()};
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  int target = 0;
  for (const Fd& stream : streams) {
    ::posix_spawn_file_actions_adddup2(&actions, stream.get(), target++);
  }
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, command.at(0).c_str(), &actions, nullptr,
                                    c_strings(command).data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return {.errors = std::strerror(failure)};
  if (limit) end_after(child, *limit, command[0]);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {status == 0, content_of(streams[1]), content_of(streams[2])};
}

}  // namespace proctor
