#pragma once

#include <string>
#include <vector>

#include "core/language/language.h"
#include "services/store/database.h"

namespace proctor::hosting {

/// What the server lends to its sessions and runs.
struct Host {
  std::string data_folder;
  store::Database& database;
  sandbox::Isolation isolation;
  std::vector<std::string> allowed_hosts, hidden;
  ToolchainOptions toolchains;
  int port;  ///< The server's own, which sessions may not reach.
};

}  // namespace proctor::hosting
