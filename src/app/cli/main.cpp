#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/sandbox/box.h"

int main(int argc, char** argv) {
  proctor::sandbox::become_keeper_if_asked(argc, argv);
  // A closed standard stream would otherwise be filled by one of our own pipes. Writes still fail.
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
  std::signal(SIGPIPE, [](int) { ::_exit(proctor::cli::exit_cannot_judge); });
  // If our parent ignores it, we could not learn how a child ended.
  std::signal(SIGCHLD, SIG_DFL);
  const int code = proctor::cli::dispatch(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return code;
  proctor::cli::print_error("cannot write to standard output, so what it holds is incomplete");
  return proctor::cli::exit_cannot_judge;
}
