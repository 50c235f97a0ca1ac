#pragma once

#include <string>
#include <string_view>

#include "core/sandbox/process.h"
#include "core/sandbox/stopwatch.h"

namespace proctor::sandbox {

/// Waits for the frames that a process writes to its channel, and keeps its clock.
///
/// The clock is a `Stopwatch`, so a loaded or stopped machine gives the same result as an idle one.
/// A job that nothing can wake is out of time at once.
class Supervisor {
 public:
  enum class Event { frame, ended, time_limit, output_limit, oversized_frame };

  /// A `peer` runs on the same clock, and its limits count too; its channel is not read.
  Supervisor(Process& process, Seconds limit, Process* peer = nullptr);
  ~Supervisor();

  /// `ended` comes after the last frame, or as soon as the peer is ended by a limit of its box.
  Event next();

  /// From now on `ended` also comes when the peer has ended in any way.
  void end_with_peer(bool ends = true) { ends_with_peer_ = ends; }

  /// The content of the latest frame, valid until the next call.
  std::string_view frame() const { return frame_; }

  /// Gives the process its whole time again, for its next case or request.
  void restart_clock();
  /// Takes time that was proctor's own off the clock, up to ten times the limit.
  void excuse(Seconds overhead);
  bool out_of_time() const;

  /// Whether the channel holds bytes that `next` has not given as a frame.
  bool has_unread_bytes() const;

 private:
  Usage usage() const;
  bool deadlocked() const;
  void wait();

  Process& process_;
  Process* peer_;
  bool ends_with_peer_ = false;
  Seconds limit_, excused_{};
  Stopwatch stopwatch_;
  std::size_t consumed_ = 0;
  std::string_view frame_;
};

/// What a job left behind.
struct Finished {
  Supervisor::Event event;  ///< Never `frame`.
  Exit exit;
  Usage usage;
  std::string output, errors;
  std::string last_frame;  ///< The last that it wrote to its channel, if any.

  bool succeeded() const { return event == Supervisor::Event::ended && exit.succeeded(); }
};

/// Runs a job to its end, with `request` on its channel.
Finished run_to_end(Box& box, const Job& job, Seconds limit, const Streams& streams = {},
                    std::string_view request = {});

}  // namespace proctor::sandbox
