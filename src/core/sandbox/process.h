#pragma once

#include <poll.h>

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/sandbox/box.h"

namespace proctor::sandbox {

/// A pipe that a job can open again as /dev/stdout and the like, whichever user it runs as.
Pipe make_job_pipe();

struct Streams {
  std::string_view input;       ///< Standard input, which is a regular file.
  Bytes output_limit = 32_MiB;  ///< For standard output, and for standard error.
  Bytes output_kept = 64_KiB;   ///< Of standard output; standard error keeps 64 KiB.
  std::vector<int> extra;       ///< Become descriptors 5 and up.
  /// Ends of `make_job_pipe`s, as standard input in place of `input`, and as standard output, which
  /// is then neither kept nor limited. Close your own copies once the process is made.
  int input_pipe = -1, output_pipe = -1;
};

/// The judge's end of a running job. Besides the standard streams, the job reads a channel on
/// descriptor 3 and writes one on descriptor 4. A `Supervisor` moves the bytes.
/// Faults of the box are thrown as JudgeError; after one, the box is of no further use.
class Process {
 public:
  Process(Box& box, const Job& job, const Streams& streams = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Queues bytes for the job's descriptor 3.
  void send(std::string bytes);
  /// The same without a copy, for bytes that outlive this process.
  void send_borrowed(std::string_view bytes);
  /// Closes descriptor 3 once the queue is empty.
  void finish_sending();

  /// Ends the job, if it has not ended within `grace`. On return all its processes and files are
  /// gone, and its output and usage are complete.
  const Exit& stop(Seconds grace = {});

  const std::optional<Exit>& exit() const { return exit_; }
  /// Whether a supervisor gave up on the job because nothing could wake it.
  bool deadlocked() const { return deadlocked_; }
  const Usage& usage() const { return usage_; }
  const std::string& output() const { return output_.kept; }
  const std::string& errors() const { return errors_.kept; }
  bool flooded() const { return output_.total > output_limit_ || errors_.total > output_limit_; }

 private:
  friend class Supervisor;

  struct Capture {
    Fd pipe;
    std::size_t room = 0;
    std::size_t total = 0;
    std::string kept;
  };
  static constexpr std::size_t poll_count = 5;

  void prepare_poll(pollfd* entries) const;
  /// False if the job may have been waiting for us to empty or fill a pipe.
  bool handle_poll(const pollfd* entries);
  void flush();
  std::size_t receive(Capture& capture);
  void receive_report();

  Box& box_;
  // The job's ends of the pipes. While we hold them, a write raises no SIGPIPE, and the job's end
  // wakes us once, through the keeper, not once for each pipe.
  std::array<Fd, 4> held_;
  Fd requests_;
  std::deque<std::string> owned_;
  std::deque<std::string_view> unsent_;
  bool last_sent_ = false;
  Capture output_, errors_, channel_;
  std::size_t output_limit_;
  bool linked_;  ///< The job has pipes to something other than this object.
  bool deadlocked_ = false;
  bool abandoned_ = false;  ///< By a cancellation, perhaps with an answer on its way.
  Clock::time_point last_fed_;
  Usage usage_;
  std::optional<Exit> exit_;
};

}  // namespace proctor::sandbox
