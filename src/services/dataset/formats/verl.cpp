// verl's own ground truth for assertions: volcengine/verl,
// verl/utils/reward_score/sandbox_fusion/utils.py. Each of `assert_case` runs behind the solution.

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/source.h"

namespace proctor {
namespace {

bool any_text(const Value& row, std::string_view name) {
  const Value list = list_field(row, name);
  return std::ranges::any_of(list.items(), [](const Value& item) {
    return !item.is_null() && (!item.is_string() || !trim(item.text()).empty());
  });
}

void read(const Value& row, Problem& problem) {
  for (const char* name : {"inputs", "outputs"}) {
    if (!any_text(row, name)) continue;
    throw InputError(cat("it has both 'assert_case' and '", name, "', and only one can be judged"));
  }
  problem.tests = script_of(list_field(row, "assert_case").texts());
  problem.statement = statement_of(row);
}

}  // namespace

const Format verl_format{
    .name = "verl",
    .fields = {"inputs", "outputs", "assert_case"},
    .has_scripts = true,
    .recognises = [](const Value& row) { return any_text(row, "assert_case"); },
    .language = only_python,
    .read = read,
};

}  // namespace proctor
