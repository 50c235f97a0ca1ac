#include "core/base/command.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/base/error.h"
#include "core/base/fd.h"

namespace proctor {
namespace {

Fd make_output_file() { return Fd(must(::memfd_create("output", MFD_CLOEXEC), "make a file")); }

std::string content_of(const Fd& file) {
  ::lseek(file.get(), 0, SEEK_SET);
  return read_all(file.get()).value_or("");
}

}  // namespace

std::vector<char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

CommandResult run_command(const std::vector<std::string>& command, std::string_view input) {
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
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {status == 0, content_of(streams[1]), content_of(streams[2])};
}

}  // namespace proctor
