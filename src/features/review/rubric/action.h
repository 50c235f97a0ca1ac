#pragma once

#include <optional>
#include <string>
#include <vector>

#include "features/review/rubric/typed_fields.h"

namespace proctor::review {

enum class Category { security, bug, performance, maintainability, style, testing };
enum class Severity { critical, warning, info };
enum class Operation { submit_findings, request_hint, finalize };

std::string_view name(Category category);
std::string_view name(Severity severity);
std::string_view name(Operation operation);

struct ReviewFinding {
  std::string title;
  std::int64_t line = 0;  ///< 0 where none was given.
  Category category = Category::bug;
  Severity severity = Severity::warning;
  std::string rationale, recommendation, rule_id;
};

struct Action {
  Operation operation = Operation::submit_findings;
  std::vector<ReviewFinding> findings;
  std::optional<std::string> patch;  ///< Never blank.
};

// The readers take common synonyms in any letter case, and throw an InputError naming the field.
Category read_category(const FieldReader& fields);
Severity read_severity(const FieldReader& fields);
ReviewFinding read_finding(const FieldReader& fields);
Action read_action(const Value& body);

Value::Map to_json(const ReviewFinding& finding);
Value to_json(const Action& action);

}  // namespace proctor::review
