#include "services/dataset/formats/evalplus_inputs.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/base/text.h"
#include "core/value/collections.h"
#include "core/value/equality.h"

namespace proctor {
namespace {

using Kind = Value::Kind;

// A shape has a letter for each level of an argument, from the outside in:
//   t  a tuple of its members        l  a list of them        m  a map, of whose values
//   T  a tuple, if it is a list      *  the same, at every level from here
//   s  a set; an empty map if it has no members               f, c  a float, a complex number
struct Rule {
  std::vector<int> tasks;  ///< The N of Mbpp/N.
  std::string_view first, others;
};

const std::vector<Rule>& rules() {
  static const std::vector<Rule> table = {
      {{2,   116, 132, 143, 222, 261, 273, 394, 399, 421, 424,
        429, 470, 560, 579, 596, 616, 630, 726, 740, 744, 809},
       "t",
       "t"},
      {{63, 64, 70, 94, 120, 237, 272, 299, 400, 409, 417, 438, 473, 614, 780}, "lt", "lt"},
      {{259, 401, 445}, "tt", "tt"},
      {{580, 615, 791}, "*", "*"},
      {{250, 307, 405, 446, 617, 720, 763, 808}, "t", ""},
      {{75, 413, 444, 753}, "lt", ""},
      {{106, 750}, "", "t"},
      {{278}, "tT", ""},
      {{722}, "mt", ""},
      {{115}, "ls", ""},
      {{124}, "f", "c"},
      {{252}, "c", ""},
  };
  return table;
}

// From a number, or from what Python prints for one: "2.5", "1j", "(1-2j)".
Value to_complex(const Value& value) {
  if (!value.is_string()) return Value::complex(value.real(), 0);
  const char* at = value.text().c_str();
  if (*at == '(') ++at;
  char* end = nullptr;
  const double first = std::strtod(at, &end);
  if (end == at) throw ValueError(cat('\'', value.text(), "' is not a number"));
  return *end == 'j' ? Value::complex(0, first) : Value::complex(first, std::strtod(end, nullptr));
}

Value to_set(const Value& value) {
  if (value.kind() != Kind::list || value.items().empty()) return Value::Map();
  Value::List distinct;
  for (const Value& item : value.items()) {
    const auto same = [&](const Value& other) { return equal(item, other); };
    if (std::ranges::none_of(distinct, same)) distinct.push_back(item);
  }
  return {std::move(distinct), Kind::set};
}

Value reshape(const Value& value, std::string_view shape) {
  if (shape.empty()) return value;
  const char letter = shape.front();
  const std::string_view inner = letter == '*' ? shape : shape.substr(1);
  if (letter == 'f') return to_complex(value).at(0);
  if (letter == 'c') return to_complex(value);
  if (letter == 's') return to_set(value);
  if (letter == 'm') {
    Value::Map entries = value.entries();
    for (auto& entry : entries) entry.second = reshape(entry.second, inner);
    return entries;
  }
  if ((letter == 'T' || letter == '*') && value.kind() != Kind::list) return value;
  std::optional<Value::List> items = members(value);
  if (!items) throw ValueError(cat("expected a list, found ", describe(value.kind())));
  for (Value& item : *items) item = reshape(item, inner);
  return {std::move(*items), letter == 'l' ? Kind::list : Kind::tuple};
}

}  // namespace

Value::List restore_evalplus_types(std::string_view task_id, Value::List arguments) {
  constexpr std::string_view prefix = "mbpp/";
  if (!lower(task_id).starts_with(prefix)) return arguments;
  int task = 0;
  std::from_chars(task_id.data() + prefix.size(), task_id.data() + task_id.size(), task);
  for (const Rule& rule : rules()) {
    if (std::ranges::find(rule.tasks, task) == rule.tasks.end()) continue;
    for (Value& argument : arguments) {
      argument = reshape(argument, &argument == arguments.data() ? rule.first : rule.others);
    }
  }
  return arguments;
}

}  // namespace proctor
