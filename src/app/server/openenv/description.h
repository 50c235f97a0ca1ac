#pragma once

#include <string>
#include <string_view>

#include "core/value/value.h"

namespace proctor::server::openenv {

/// What an environment says about itself. It comes from api.json.
class Description {
 public:
  /// `environment` is "review" or "code"; `prefix` is the path that its routes are under.
  Description(std::string_view environment, std::string prefix);

  Value metadata() const;
  Value schemas() const;  ///< `{action, observation, state}`.
  Value openapi() const;
  std::string page() const;  ///< HTML that lists the routes.

 private:
  Value operation(const Value& route) const;
  Value expand(const Value& schema) const;

  Value api_, own_;
  Value::List routes_;
  std::string prefix_;
};

/// The answer to a JSON-RPC request on /mcp. The environments offer no tools.
Value answer_mcp(std::string_view body);

}  // namespace proctor::server::openenv
