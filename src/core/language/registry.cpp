#include <algorithm>

#include "core/base/text.h"
#include "core/language/jvm/jvm.h"
#include "core/language/language.h"
#include "core/language/node/typescript.h"
#include "core/language/python/python.h"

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
    const std::string wanted = lower(name);
    if (language->name == wanted || std::ranges::count(language->aliases, wanted) > 0)
      return *language;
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
