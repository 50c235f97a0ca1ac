#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the names of files, modules and functions mean to Node's tools.
namespace proctor::node {

constexpr std::string_view reserved_words =
    "arguments await break case catch class const continue debugger default delete do else enum "
    "eval export exports extends false finally for function if implements import in instanceof "
    "interface let new null package private protected public require return static super switch "
    "this throw true try typeof var void while with yield";

/// Whether `word` is among the words of `list`, which spaces separate.
bool is_listed(std::string_view list, std::string_view word);

bool is_typescript(std::string_view path);
bool is_declarations(std::string_view path);
bool is_code(std::string_view path);
bool is_test_file(std::string_view path);

/// Whether jest, Babel or tsc would act on the file although nothing imports it.
bool is_setting(std::string_view path);

/// The file that Node runs for a source: "a.ts" gives "a.js".
std::string script_name(std::string_view path);

/// The shortest path that imports a file: "a/b.js" and "a/b/index.ts" both give "a/b".
std::string module_key(std::string_view path);

/// The paths that a file imports relatively, from the project's root. They may begin with "..".
std::vector<std::string> relative_imports(std::string_view path, std::string_view text);

/// "@scope/name/part" gives "@scope/name".
std::string_view package_of(std::string_view specifier);

}  // namespace proctor::node
