#pragma once

#include "features/solve/history.h"

namespace proctor::solve {

constexpr std::string_view result_file = "result.json";

/// What an output folder says, be it proctor's or that of Boxline's example. None of it is known
/// to be true.
struct Folder {
  std::string run_id;
  History history;
  std::optional<Score> tests;
  bool lists_test_runs = false;
  std::vector<std::string> commands;
};

/// Throws InputError.
Folder read_folder(const std::string& path);

/// Whether the text of a command starts the runner, rather than only naming it. It proves nothing.
bool runs_tests(std::string_view command);

}  // namespace proctor::solve
