#include "services/dataset/fenced_language.h"

#include <optional>
#include <string>

#include "core/base/text.h"
#include "services/dataset/fence.h"

namespace proctor {
namespace {

std::optional<std::string> why_missing(Judge& judge, const Language& language) {
  try {
    judge.toolchain(language);
    return std::nullopt;
  } catch (const MissingToolchain& error) {
    return error.what();
  }
}

}  // namespace

const Language* fenced_language(Judge& judge, std::string_view reply, TestKind kind) {
  const Language* fenced = language_in(reply);
  const bool fits = fenced != nullptr && fenced->offers(kind) && !why_missing(judge, *fenced);
  return fits ? fenced : nullptr;
}

void note_missing_language(Judge& judge, std::string_view reply, Verdict& verdict) {
  if (verdict.status == Status::passed) return;
  const Language* fenced = language_in(reply);
  if (fenced == nullptr || fenced->name == verdict.language) return;
  if (const std::optional<std::string> cause = why_missing(judge, *fenced)) {
    verdict.notes.push_back(cat("code that is fenced as ", fenced->title, " was judged as ",
                                language_named(verdict.language).title, "; ", *cause));
  }
}

}  // namespace proctor
