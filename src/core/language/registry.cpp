#include <algorithm>

#include "core/base/text.h"
#include "core/language/jvm/jvm.h"
#include "core/language/language.h"
#include "core/language/native/native.h"
#include "core/language/node/node.h"
#include "core/language/python/python.h"

namespace proctor {
namespace {

std::string_view flag_of(TestKind kind) {
  switch (kind) {
    case TestKind::program:
      return "--tests";
    case TestKind::calls:
      return "--cases";
    case TestKind::io:
      break;
  }
  return "--io";
}

std::string one_of(std::vector<std::string> names) {
  if (names.size() < 2) return join(names, "");
  const std::string last = std::move(names.back());
  names.pop_back();
  return cat(join(names, ", "), " or ", last);
}

bool is_named(const Language& language, std::string_view name) {
  const std::string wanted = lower(name);
  return language.name == wanted || std::ranges::count(language.aliases, wanted) > 0;
}

// Every sandbox has a shell, so it is no language of ours.
Recipe shell_recipe() {
  return {.language = "bash",
          .source = "main.sh",
          .probe = {"bash", "-c", ":"},
          .run = {"bash", "main.sh"}};
}

}  // namespace

const std::vector<const Language*>& languages() {
  static const std::vector<const Language*> all = {
      &python(), &typescript(), &javascript(), &java(), &kotlin(), &cpp(), &c(), &go(), &rust()};
  return all;
}

bool Language::is_source(std::string_view path) const {
  return std::ranges::count(extensions, extension(path)) > 0;
}

bool Language::offers(TestKind kind) const { return std::ranges::count(kinds, kind) > 0; }

void Language::require(TestKind kind) const {
  if (offers(kind)) return;
  std::vector<std::string> flags;
  flags.reserve(kinds.size());
  for (const TestKind offered : kinds) flags.emplace_back(flag_of(offered));
  throw InputError(cat(title, " is judged with ", one_of(flags), "; ", flag_of(kind), " is for ",
                       language_choices(kind)));
}

std::string language_choices(std::optional<TestKind> kind) {
  std::vector<std::string> names;
  for (const Language* language : languages()) {
    if (!kind || language->offers(*kind)) names.emplace_back(language->name);
  }
  return one_of(names);
}

const Language& language_named(std::string_view name) {
  for (const Language* language : languages()) {
    if (is_named(*language, name)) return *language;
  }
  throw InputError(
      cat("unknown language '", shorten(name, 60), "': choose from ", language_choices()));
}

const Language& language_of_file(std::string_view path) {
  for (const Language* language : languages()) {
    if (language->is_source(path)) return *language;
  }
  throw InputError(cat("cannot tell the language of '", path,
                       "' from its extension: pass --language, one of ", language_choices()));
}

Recipe recipe_named(std::string_view name, Bytes memory) {
  std::vector<Recipe> all = {shell_recipe()};
  std::string wanted = lower(name);
  for (const Language* language : languages()) {
    if (language->recipes == nullptr) continue;
    const std::vector<Recipe> own = language->recipes(memory);
    if (is_named(*language, name)) wanted = own.at(0).language;
    all.insert(all.end(), own.begin(), own.end());
  }
  std::vector<std::string> names;
  for (Recipe& recipe : all) {
    if (recipe.language == wanted) return std::move(recipe);
    names.emplace_back(recipe.language);
  }
  throw InputError(cat("unknown language '", shorten(name, 60), "': choose from ", one_of(names)));
}

std::string_view purpose_name(Purpose purpose) {
  switch (purpose) {
    case Purpose::calls:
      return "calls";
    case Purpose::standard_io:
      return "io";
    case Purpose::shared_tests:
      return "tests";
    case Purpose::sealed_tests:
      return "sealed_tests";
    case Purpose::sealed_solution:
      return "sealed_solution";
  }
  throw JudgeError("an unknown purpose");
}

}  // namespace proctor
