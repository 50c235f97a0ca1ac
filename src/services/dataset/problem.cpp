#include "services/dataset/problem.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor {

bool Candidate::empty() const { return files.empty() && trim(text).empty(); }

void require_language(const Language* only, const Language& language) {
  if (only == nullptr || only == &language) return;
  throw InputError(
      cat("the problem's tests are in ", only->title, ", and cannot judge ", language.name));
}

}  // namespace proctor
