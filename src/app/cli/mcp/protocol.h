#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/value/fields.h"

// The Model Context Protocol over standard input and output: JSON-RPC, a message on each line.
namespace proctor::cli::mcp {

struct Tool {
  std::string name, description;
  Value input_schema;
  /// Gives an object. A `std::runtime_error` reaches the assistant as the tool's error.
  std::function<Value(const FieldReader& arguments)> call;
};

/// Answers until standard input ends.
void serve(const std::vector<Tool>& tools);

}  // namespace proctor::cli::mcp
