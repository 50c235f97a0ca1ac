#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/sandbox/keeper/launcher.h"
#include "core/sandbox/keeper/process_tree.h"
#include "core/sandbox/messages.h"

// The processes of a box:
//
//   judge ──socket── keeper ──socket── fork server ── a warm job
//                       └── or a job started by exec
//
// The judge holds a job's pipes and its clock. The keeper (pid 1 of the namespaces, or else a
// subreaper) starts the job, samples it, enforces memory, tasks and disk, and afterwards kills
// and reaps what is left and empties the folders. When the judge's socket closes, for any reason,
// the keeper does the same to the fork server and exits.
namespace proctor::sandbox {

class Keeper {
 public:
  /// `own_io` is /proc/self/io.
  Keeper(const Launcher& launcher, Fd own_io);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  ~Keeper();

  /// Runs the judge's jobs until it hangs up.
  void serve();

 private:
  struct Running {
    Job job;
    DiskHeadroom disk;
    Launcher::Child child;  ///< Unless the fork server made it.
    std::optional<int> wait_status;
    std::optional<Exit::Cause> killed_for;
    bool may_have_ended_itself = false;
    /// Its listener has hung up, which would end every later poll at once.
    bool is_exiting = false;
    Seconds reaped_cpu{};
    Usage usage;
    TreeMeter meter;
    Clock::time_point next_sample;
    Clock::duration interval;
  };

  void start_fork_server();
  void await_fork_server();
  void warm_fork_server(const std::vector<std::string>& modules);
  std::string server_failure();
  void run(Job job, std::vector<Fd> descriptors);
  void wait(Running& running);
  void release_call(Running& running, int listener) const;
  std::vector<pid_t> job_roots() const;
  void reap(Running& running);
  void hear_fork_server(Running& running);
  void lose_fork_server(Running& running);
  void kill(const Running& running) const;
  void sample(Running& running) const;
  std::optional<Exit::Cause> passed_limit(const Running& running, int tasks) const;
  Exit finish(Running& running) const;
  Say ending(const Running& running, const Exit& exit) const;

  const Launcher& launcher_;
  Fd own_io_, signals_;
  Launcher::Child server_;
  Fd server_socket_, server_log_;
  std::set<std::string> warmed_;  ///< The modules that the server has been told to load.
  bool hung_up_ = false;
};

}  // namespace proctor::sandbox
