#include <algorithm>

#include "base/text.h"
#include "language/jvm/jvm.h"
#include "language/language.h"
#include "language/python/python.h"
#include "language/typescript/typescript.h"

namespace proctor {
namespace {

std::string known_languages() {
  std::vector<std::string> names;
  for (const Language* language : languages()) names.emplace_back(language->name);
  return join(names, ", ");
}

}  // namespace

const std::vector<const Language*>& languages() {
  static const std::vector<const Language*> all = {&python(), &typescript(), &java(), &kotlin()};
  return all;
}

const Language& language_named(std::string_view name) {
  for (const Language* language : languages()) {
    if (language->name == lower(name)) return *language;
  }
  throw InputError(cat("unknown language '", name, "': choose from ", known_languages()));
}

const Language& language_of_file(std::string_view path) {
  for (const Language* language : languages()) {
    if (std::ranges::count(language->extensions, extension(path)) > 0) return *language;
  }
  throw InputError(cat("cannot tell the language of '", path,
                       "' from its extension: pass --language, one of ", known_languages()));
}

}  // namespace proctor
