#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/value/value.h"

namespace proctor::review {

/// A review environment as its agent sees it, wherever it runs. Faults are thrown.
class Connection {
 public:
  virtual ~Connection() = default;

  /// Those of `task_order`, then the rest.
  virtual std::vector<std::string> task_ids() = 0;
  // Both give `{observation, reward, done}`.
  virtual Value reset(const std::string& task_id) = 0;
  virtual Value step(const Value& action) = 0;
};

class Workshop;

std::unique_ptr<Connection> connect_in_process(Workshop& workshop);

/// `key` may be empty.
std::unique_ptr<Connection> connect_to_url(const std::string& url, const std::string& key);

/// Starts a container, which lasts as long as the connection.
std::unique_ptr<Connection> connect_to_image(const std::string& image);

}  // namespace proctor::review
