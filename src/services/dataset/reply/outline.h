#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace proctor::reply {

using Names = std::set<std::string, std::less<>>;

/// What a glance at code in any of our languages tells: enough to know a solution from an example
/// of its use or of its output.
struct Outline {
  explicit Outline(std::string_view code);

  Names defined;   ///< Functions and classes.
  Names assigned;  ///< Variables.
  Names imported;  ///< Holds "*" after an import of everything.
  Names used;      ///< Called, or asked for a member.
  bool reads_input = false;
  bool prints = false;
  bool returns = false;
};

}  // namespace proctor::reply
