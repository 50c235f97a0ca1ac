#include "app/server/judging/languages.h"

#include <utility>

#include "core/language/language.h"

namespace proctor::server {
namespace {

Value texts(const std::vector<std::string_view>& views) {
  return Value::strings({views.begin(), views.end()});
}

// By the request's fields that hold such tests.
Value kinds_of(const Language& language) {
  Value::List kinds;
  for (const auto& [kind, field] :
       {std::pair{TestKind::program, "tests"}, {TestKind::calls, "cases"}, {TestKind::io, "io"}}) {
    if (language.offers(kind)) kinds.emplace_back(field);
  }
  return kinds;
}

}  // namespace

Value languages_document() {
  Value::List all;
  for (const Language* language : languages()) {
    all.emplace_back(Value::Map{{"name", language->name},
                                {"title", language->title},
                                {"solution_file", language->solution_file},
                                {"extensions", texts(language->extensions)},
                                {"aliases", texts(language->aliases)},
                                {"kinds", kinds_of(*language)},
                                {"runners", texts(language->runners)},
                                {"starter", language->starter.program}});
  }
  return Value::Map{{"data", std::move(all)}};
}

}  // namespace proctor::server
