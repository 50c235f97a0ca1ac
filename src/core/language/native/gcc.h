#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/native/compiler.h"

namespace proctor::native {

/// GCC, for C or for C++.
class Gcc : public Compiler {
 public:
  enum class Dialect { c, cpp };

  /// Throws MissingToolchain.
  Gcc(Dialect dialect, const ToolchainOptions& options);

  ShellTools shell_tools(Bytes memory) const override;
  std::vector<Extra> extras() const override;
  Compiled program(Workshop& workshop, Project& project) const override;
  Compiled tests(Workshop& workshop, Project& project) const override;
  bool is_data(const File& file) const override;

  /// The compiler, with the options of every build.
  Words command(const std::string& standard) const;

  /// The arguments that compile `unit`, which stands for the project's file `source`.
  Words unit_arguments(const std::string& unit, std::string_view source) const;

  /// The arguments that follow the units, and make an executable of them.
  Words link_arguments(const std::vector<File>& files) const;

  /// Gives what `build` makes under the first standard at which it succeeds, or the last error.
  Products under_each_standard(const std::function<Products(const std::string&)>& build) const;

  bool has_header(std::string_view name) const;

  const Dialect dialect;
  Words standards;  ///< The usual one first.

 private:
  Words include_folders_, library_options_, link_options_;
};

/// The path of a header with this text, precompiled for `command`, or nothing if it is not yet.
std::optional<std::string> precompiled(Workshop& workshop, Words command, std::string text);

}  // namespace proctor::native
