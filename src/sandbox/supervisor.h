#pragma once

#include <string>
#include <string_view>

#include "sandbox/process.h"

namespace proctor::sandbox {

/// Waits for the frames that a process writes to its channel, and keeps its clock.
///
/// The clock counts CPU time and sleep, but not waiting for a busy processor, so a loaded machine
/// gives the same result as an idle one. A cap on wall time stands behind it.
class Supervisor {
 public:
  enum class Event { frame, ended, time_limit, output_limit, oversized_frame };

  /// A `peer` runs on the same clock, and its limits count too; its channel is not read.
  Supervisor(Process& process, Seconds limit, Process* peer = nullptr);

  /// `ended` comes after the last frame, or as soon as the peer is ended by a limit of its box.
  Event next();

  /// The content of the latest frame, valid until the next call.
  std::string_view frame() const { return frame_; }

  /// Gives the process its whole time again, for its next case or request.
  void restart_clock();
  bool out_of_time() const;

 private:
  Usage usage() const;
  void wait();

  Process& process_;
  Process* peer_;
  Seconds limit_;
  Clock::time_point started_;
  Usage usage_at_start_;
  std::size_t consumed_ = 0;
  std::string_view frame_;
};

/// What a job that speaks no protocol left behind.
struct Finished {
  Supervisor::Event event;  ///< `ended`, `time_limit` or `output_limit`.
  Exit exit;
  Usage usage;
  std::string output, errors;

  bool succeeded() const { return event == Supervisor::Event::ended && exit.succeeded(); }
};

/// Runs a job to its end, with `request` on its channel. Frames that it writes are dropped.
Finished run_to_end(Box& box, const Job& job, Seconds limit, const Streams& streams = {},
                    std::string_view request = {});

}  // namespace proctor::sandbox
