#include "services/request/row.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/fields.h"
#include "services/dataset/packed.h"

namespace proctor::request {
namespace {

constexpr Bytes largest_unpacked = 1024_MiB;

Value from_text(const std::string& given) {
  const std::string_view text = trim(given);
  if (text.empty()) throw InputError("'problem' is empty");
  if (text.find_first_of("{[\"") == 0 && !text.starts_with(R"(""")")) {
    return json::parse_input(text, "'problem'");
  }
  // A script that tests anything has a space or a call.
  if (text.find_first_of(" (") == std::string_view::npos) {
    return json::parse_input(unpack_text(text, largest_unpacked), "'problem'");
  }
  return Value::List{given};
}

}  // namespace

Value as_row(const Value& problem) {
  if (problem.is_string()) return as_row(from_text(without_bom(problem.text())));
  if (problem.is_sequence()) {
    const bool has_streams = !problem.items().empty() && problem.at(0).is_map();
    return Value::Map{{has_streams ? "public_test_cases" : "test_list", problem}};
  }
  if (!problem.is_map()) {
    throw InputError(cat("'problem' must be a data set's row, not ", describe(problem.kind())));
  }
  // verl's own form for assertions.
  if (const Value assertions = list_field(problem, "assert_case");
      !trim(join(assertions.texts(), "")).empty()) {
    return as_row(assertions);
  }
  if (!field(problem, "inputs").is_null()) return Value::Map{{"input_output", problem}};
  return problem;
}

std::optional<std::string> test_file_in(const Value& row) {
  if (row.entries().size() != 1) return std::nullopt;
  std::string script = join(list_field(row, "test_list").texts(), "\n");
  for (const std::string_view line : split(script, '\n')) {
    const std::string words = cat(trim_end(line), ' ');
    if (words.starts_with("from solution ") || words.starts_with("import solution ")) return script;
  }
  return std::nullopt;
}

}  // namespace proctor::request
