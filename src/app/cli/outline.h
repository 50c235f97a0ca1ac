#pragma once

#include <string>
#include <vector>

namespace proctor::cli {

/// A command as it declares itself: what completions and the manual page are made from.
struct Outline {
  struct Option {
    std::string name;
    std::string shape;  ///< Empty if it takes no value.
    std::string help;
    bool required = false;
  };

  std::string name;
  std::string path;  ///< "proctor challenge new".
  std::string summary, example;
  std::vector<Option> arguments, options;
  std::vector<Outline> commands;
};

Outline program_outline();

}  // namespace proctor::cli
