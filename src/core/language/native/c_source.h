#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"

// What the judge reads from C and C++ sources.
namespace proctor::native {

bool is_unit(std::string_view path);
bool is_header(std::string_view path);

/// An `#include` or a `#define`. Its views are parts of the source.
struct Directive {
  enum class Kind { quoted_include, angled_include, define };
  Kind kind;
  std::string_view name;  ///< Of the file or the macro.
  std::string_view text;  ///< From the `#` on.
  bool conditional;       ///< It stands within an `#if`.
};

std::vector<Directive> directives_of(std::string_view source);

/// The file of `files` that an `#include` of `name` in the file `from` most likely means.
const File* included_file(std::string_view name, std::string_view from,
                          const std::vector<File>& files);

/// The sources among `files` that none of `all` includes, and that are therefore compiled apart.
std::vector<const File*> units_among(const std::vector<File>& files, const std::vector<File>& all);

bool has_main(const File& file);

constexpr std::string_view all_headers = "#include <bits/stdc++.h>\n";

/// Whether only standard headers come before `all_headers`, so that to read it first changes
/// nothing.
bool starts_with_all_headers(const File& file);

}  // namespace proctor::native
