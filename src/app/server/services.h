#pragma once

#include <string>
#include <vector>

#include "core/judge/judge.h"
#include "services/store/database.h"

namespace proctor::server {

/// From the flags and the environment of `proctor serve`.
struct Settings {
  std::string host = "127.0.0.1";
  int port = 8000;
  unsigned least_threads = 1;
  std::size_t jobs = 1;          ///< How many requests are judged at once.
  std::size_t most_waiting = 1;  ///< How many more may wait for their turn.
  std::string key;
  bool no_auth = false;
  std::string data;  ///< Empty for the usual folder.
  std::vector<std::string> allowed_hosts;
  JudgeOptions judging;
  RunSettings run;
  std::string tasks, problems;  ///< For the OpenEnv environments; either may be empty.
  bool no_grade = false;
  int most_environments = 32;
};

/// What the protocols share. It outlives their routes.
struct Services {
  const Settings& settings;
  std::string data_folder;
  store::Database& database;
  Judge& judge;
  int port = 0;  ///< The one that it listens on.
};

}  // namespace proctor::server
