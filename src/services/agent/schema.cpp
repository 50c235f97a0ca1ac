#include "services/agent/schema.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/value/equality.h"
#include "core/value/json.h"
#include "services/agent/pattern.h"
#include "services/agent/schema_shape.h"

namespace proctor::agent {
namespace {

constexpr std::size_t most_problems = 10;
// References let a small schema take exponential time, and recurse as deep as the value.
constexpr int most_work = 1'000'000;
constexpr int deepest = 400;

struct TooComplex {};

bool same(const Value& left, const Value& right) {
  return equal(left, right, {.booleans_are_numbers = false});
}

bool has_type(const Value& value, std::string_view type) {
  const bool real = value.kind() == Value::Kind::real;
  const bool number = value.is_number() && (!real || std::isfinite(value.real()));
  if (type == "number") return number;
  if (type == "integer") return number && (!real || value.real() == std::floor(value.real()));
  if (type == "string") return value.is_string();
  if (type == "array") return value.is_sequence();
  if (type == "object") return value.is_map();
  return type == "null" ? value.is_null() : value.kind() == Value::Kind::boolean;
}

// Unlike a double, this holds every 64-bit integer.
long double exact(const Value& number) {
  if (number.kind() == Value::Kind::integer) return static_cast<long double>(number.integer());
  return number.real();
}

bool is_multiple(const Value& value, const Value& step) {
  if (value.kind() == Value::Kind::integer && step.kind() == Value::Kind::integer) {
    return value.integer() % step.integer() == 0;
  }
  // 0.3 is a multiple of 0.1, though not in binary.
  const double quotient = value.real() / step.real();
  return std::abs(quotient - std::round(quotient)) <= std::abs(quotient) * 1e-15;
}

std::size_t length(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_character(text);
  return count;
}

struct Effort {
  int work = 0, depth = 0;
  std::map<std::string, Pattern> patterns;
};

class Checker {
 public:
  Checker(const Value& root, Effort& effort) : root_(root), effort_(effort) {}

  void check(const Value& value, const Value& schema, const std::string& path) {
    spend();
    if (!schema.is_map()) return demand(schema.boolean(), path, "must not be there");
    if (value.is_null() && truthy(schema["nullable"])) return;
    if (++effort_.depth > deepest) throw TooComplex();
    check_any(value, schema, path);
    check_combinations(value, schema, path);
    if (value.is_number()) check_number(value, schema, path);
    if (value.is_string()) check_string(value.text(), schema, path);
    if (value.is_sequence()) check_array(value.items(), schema, path);
    if (value.is_map()) check_object(value, schema, path);
    --effort_.depth;
  }

  std::vector<std::string> problems;

 private:
  void spend() {
    if (++effort_.work > most_work) throw TooComplex();
  }

  void demand(bool holds, const std::string& path, std::string_view what, const Value* bound = {}) {
    if (holds || problems.size() >= most_problems) return;
    problems.push_back(cat(shorten(path, 200), ": ", what,
                           bound != nullptr ? shorten(json::write(*bound), 200) : ""));
  }

  bool fits(const Value& value, const Value& schema) {
    Checker trial(root_, effort_);
    trial.check(value, schema, "");
    return trial.problems.empty();
  }

  void check_any(const Value& value, const Value& schema, const std::string& path) {
    if (const Value* type = schema.find("type")) {
      const auto types = type->is_string() ? std::vector{type->text()} : type->texts();
      const auto matches = [&value](const std::string& one) { return has_type(value, one); };
      demand(std::ranges::any_of(types, matches), path, "must be of type " + join(types, " or "));
    }
    if (const Value* only = schema.find("const"))
      demand(same(value, *only), path, "must be ", only);
    if (const Value* choices = schema.find("enum")) {
      const auto matches = [&value](const Value& choice) { return same(value, choice); };
      demand(std::ranges::any_of(choices->items(), matches), path, "must be one of ", choices);
    }
  }

  void check_combinations(const Value& value, const Value& schema, const std::string& path) {
    const auto matches = [&](const Value& part) { return fits(value, part); };
    if (const Value* reference = schema.find("$ref")) {
      check(value, *resolve(root_, reference->text()), path);
    }
    if (const Value* all = schema.find("allOf")) {
      for (const Value& part : all->items()) check(value, part, path);
    }
    if (const Value* any = schema.find("anyOf")) {
      demand(std::ranges::any_of(any->items(), matches), path, "must fit one of ", any);
    }
    if (const Value* one = schema.find("oneOf")) {
      demand(std::ranges::count_if(one->items(), matches) == 1, path, "must fit exactly one of ",
             one);
    }
    if (const Value* banned = schema.find("not")) {
      demand(!matches(*banned), path, "must not fit ", banned);
    }
    if (const Value* condition = schema.find("if")) {
      if (const Value* branch = schema.find(matches(*condition) ? "then" : "else"))
        check(value, *branch, path);
    }
  }

  bool has_match(const std::string& text, const std::string& pattern) {
    effort_.work +=
        static_cast<int>(std::min<std::size_t>(text.size() * (1 + pattern.size() / 16), most_work));
    spend();
    return effort_.patterns.try_emplace(pattern, pattern).first->second.is_found_in(text);
  }

  void check_string(const std::string& text, const Value& schema, const std::string& path) {
    check_size(length(text), schema, "Length", "characters", path);
    if (const Value* pattern = schema.find("pattern")) {
      demand(has_match(text, pattern->text()), path, "must match ", pattern);
    }
  }

  void check_number(const Value& value, const Value& schema, const std::string& path) {
    const auto bound = [&](const char* key, const char* words, auto holds) {
      if (const Value* limit = schema.find(key)) {
        demand(holds(exact(value), exact(*limit)), path, words, limit);
      }
    };
    bound("minimum", "must be at least ", std::greater_equal());
    bound("maximum", "must be at most ", std::less_equal());
    bound("exclusiveMinimum", "must be more than ", std::greater());
    bound("exclusiveMaximum", "must be less than ", std::less());
    if (const Value* step = schema.find("multipleOf")) {
      demand(is_multiple(value, *step), path, "must be a multiple of ", step);
    }
  }

  void check_size(std::size_t size, const Value& schema, const char* keyword, const char* unit,
                  const std::string& path) {
    const auto count = static_cast<double>(size);
    if (const Value* least = schema.find(cat("min", keyword))) {
      demand(count >= least->real(), path, cat("must have at least ", least->real(), ' ', unit));
    }
    if (const Value* most = schema.find(cat("max", keyword))) {
      demand(count <= most->real(), path, cat("must have at most ", most->real(), ' ', unit));
    }
  }

  void check_array(const Value::List& items, const Value& schema, const std::string& path) {
    check_size(items.size(), schema, "Items", "items", path);
    // Older drafts write `prefixItems` as a list under `items`.
    const bool older = schema["items"].is_sequence();
    const Value& prefix = schema[older ? "items" : "prefixItems"];
    const Value* rest = schema.find(older ? "additionalItems" : "items");
    for (std::size_t at = 0; at < items.size(); ++at) {
      const Value* part =
          prefix.is_sequence() && at < prefix.items().size() ? &prefix.at(at) : rest;
      if (part != nullptr) check(items[at], *part, cat(path, '[', at, ']'));
    }
    if (const Value* wanted = schema.find("contains")) {
      const auto count =
          std::ranges::count_if(items, [&](auto& item) { return fits(item, *wanted); });
      demand(count > 0 || !schema["minContains"].is_null(), path, "must have an item that fits ",
             wanted);
      check_size(static_cast<std::size_t>(count), schema, "Contains", "fitting items", path);
    }
    if (truthy(schema["uniqueItems"])) {
      std::set<std::string> distinct;
      for (const Value& item : items) distinct.insert(canonical(item));
      demand(distinct.size() == items.size(), path, "must not repeat an item");
    }
  }

  /// The same text for equal values.
  std::string canonical(const Value& value) {
    spend();
    std::vector<std::string> parts;
    if (value.is_sequence()) {
      for (const Value& item : value.items()) parts.push_back(canonical(item));
      return cat('[', join(parts, ","), ']');
    }
    if (value.is_map()) {
      for (const auto& [key, item] : value.entries()) {
        parts.push_back(json::write(key) + canonical(item));
      }
      std::ranges::sort(parts);
      return cat('{', join(parts, ","), '}');
    }
    const bool whole = value.kind() == Value::Kind::real && has_type(value, "integer");
    return json::write(whole ? Value(BigInt::from_double(value.real())) : value);
  }

  void check_object(const Value& value, const Value& schema, const std::string& path) {
    check_size(value.entries().size(), schema, "Properties", "properties", path);
    if (const Value* required = schema.find("required")) check_required(value, *required, path);
    for (const auto& [key, item] : value.entries()) {
      check_property(key, item, schema, cat(path, '.', key.text()));
      for (const char* keyword : {"dependentRequired", "dependentSchemas", "dependencies"}) {
        const Value* need = schema[keyword].find(key.text());
        if (need == nullptr) continue;
        need->is_sequence() ? check_required(value, *need, path) : check(value, *need, path);
      }
    }
  }

  void check_required(const Value& object, const Value& names, const std::string& path) {
    for (const Value& name : names.items()) {
      demand(object.find(name.text()) != nullptr, path, "must have the property ", &name);
    }
  }

  void check_property(const Value& key, const Value& item, const Value& schema,
                      const std::string& path) {
    if (const Value* names = schema.find("propertyNames")) {
      demand(fits(key, *names), path, "must have a name that fits ", names);
    }
    std::vector<const Value*> parts;
    if (const Value* own = schema["properties"].find(key.text())) parts.push_back(own);
    if (const Value* patterns = schema.find("patternProperties")) {
      for (const auto& [pattern, part] : patterns->entries()) {
        if (has_match(key.text(), pattern.text())) parts.push_back(&part);
      }
    }
    const Value* additional = schema.find("additionalProperties");
    if (parts.empty() && additional != nullptr) parts.push_back(additional);
    for (const Value* part : parts) check(item, *part, path);
  }

  const Value& root_;
  Effort& effort_;
};

}  // namespace

std::vector<std::string> mismatches(const Value& value, const Value& schema) {
  Effort effort;
  Checker checker(schema, effort);
  try {
    checker.check(value, schema, "$");
  } catch (const TooComplex&) {
    return {"$: is too large or too deeply nested to be checked against this schema"};
  }
  return std::move(checker.problems);
}

}  // namespace proctor::agent
