#pragma once

#include "services/agent/agent.h"

namespace proctor::cli {

/// Shows an agent's steps as they happen.
class StepPrinter {
 public:
  /// `aside` sends them to standard error, uncoloured.
  explicit StepPrinter(bool aside) : aside_(aside) {}

  /// They refer to this object.
  agent::Hooks hooks();
  void heading(std::string_view text) const;

 private:
  void on_event(const Value& event);
  void on_step(const Value& step);
  void output_line(std::string_view line);
  void block(std::string_view mark, std::string_view text, bool dim) const;
  void write(std::string_view line) const;

  bool aside_;
  std::string unfinished_;  ///< Output since the last line break.
  std::size_t output_lines_ = 0;
};

}  // namespace proctor::cli
