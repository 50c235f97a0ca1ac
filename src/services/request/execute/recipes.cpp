#include "services/request/execute/recipes.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::execute {
namespace {

// Callers expect TypeScript to run whatever its types. Errors of syntax are TS1000 to TS1999.
bool has_only_type_errors(std::string_view output) {
  constexpr std::string_view mark = "error TS";
  return contains(output, mark) && std::ranges::none_of(split(output, '\n'), [&](auto line) {
           const std::size_t at = line.find(mark);
           if (at == std::string_view::npos) return false;
           const std::string_view code = line.substr(at + mark.size());
           return code.starts_with('1') && code.find(':') == 4;
         });
}

}  // namespace

Recipe recipe_for(std::string_view language, Bytes memory) {
  const std::string built = built_folder;
  const std::string heap = cat("-Xmx", std::max(memory, 64_MiB).count / 4 * 3 >> 20U, 'm');
  const std::string quick_jit = "-XX:TieredStopAtLevel=1";
  std::vector<Recipe> recipes = {
      {.language = "python", .source = "main.py"},
      {.language = "pytest",
       .source = "test_main.py",
       .probe = {"python3", "-c", "import pytest"},
       .run = {"python3", "-m", "pytest", "-p", "no:cacheprovider", "test_main.py"}},
      {.language = "bash",
       .source = "main.sh",
       .probe = {"bash", "-c", ":"},
       .run = {"bash", "main.sh"}},
      {.language = "nodejs",
       .source = "main.js",
       .probe = {"node", "--version"},
       .run = {"node", "main.js"}},
      {.language = "typescript",
       .source = "main.ts",
       .probe = {"tsc", "--version"},
       .compile = {"tsc", "--target", "es2022", "--module", "commonjs", "--esModuleInterop",
                   "--noLib", "--pretty", "false", "--outDir", built, "main.ts"},
       .run = {"node", built + "/main.js"},
       .tolerates = has_only_type_errors},
      {.language = "java",
       .source = "Main.java",
       .probe = {"javac", "-version"},
       .compile = {"javac", "-J" + quick_jit, "-proc:none", "-encoding", "UTF-8", "-d", built,
                   "Main.java"},
       .run = {"java", heap, "-ea", "-cp", built, "Main"}},
      {.language = "kotlin_script",
       .source = "main.kts",
       .probe = {"sh", "-c", "command -v kotlinc"},
       .run = {"kotlinc", "-script", "main.kts"},
       .usual_memory = 2048_MiB},
      {.language = "cpp",
       .source = "main.cpp",
       .probe = {"g++", "--version"},
       .compile = {"g++", "-std=c++17", "-O2", "-pthread", "-o", built + "/main", "main.cpp"},
       .run = {built + "/main"}}};
  std::vector<std::string> names;
  for (Recipe& recipe : recipes) {
    if (recipe.language == lower(language)) return std::move(recipe);
    names.emplace_back(recipe.language);
  }
  throw InputError(
      cat("unknown language '", shorten(language, 60), "': choose from ", join(names, ", ")));
}

}  // namespace proctor::execute
