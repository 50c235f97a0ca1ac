#include "services/agent/schema_shape.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/value/json.h"
#include "services/agent/pattern.h"
#include "services/agent/schema.h"

namespace proctor::agent {
namespace {

constexpr Bytes largest_schema = 32_KiB;
constexpr int most_parts = 2000;
constexpr int deepest = 32;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_boolean(const Value& value) { return value.kind() == Value::Kind::boolean; }

bool is_type_name(const Value& value) {
  return value.is_string() && is_one_of(value.text(), {"null", "boolean", "integer", "number",
                                                       "string", "array", "object"});
}

std::string unescape(std::string_view segment) {
  std::string key;
  for (std::size_t at = 0; at < segment.size(); ++at) {
    const std::string_view next = segment.substr(at + 1, 2);
    unsigned byte = 0;
    if (segment[at] == '~' && (next.starts_with('0') || next.starts_with('1'))) {
      key += segment[++at] == '0' ? '~' : '/';
    } else if (segment[at] == '%' && next.size() == 2 &&
               std::from_chars(next.begin(), next.end(), byte, 16).ptr == next.end()) {
      key += static_cast<char>(byte);
      at += 2;
    } else {
      key += segment[at];
    }
  }
  return key;
}

class ShapeCheck {
 public:
  explicit ShapeCheck(const Value& root) : root_(root) {}

  void run() {
    check(root_, "#", 1);
    // A reference may lead to a place that no keyword marks as a schema.
    while (!referenced_.empty()) {
      const auto [target, path] = referenced_.back();
      referenced_.pop_back();
      check(*target, path, 1);
    }
    for (const Value* schema : seen_) refuse_cycles(*schema);
  }

 private:
  void check(const Value& schema, const std::string& path, int depth) {
    if (!seen_.insert(&schema).second) return;
    if (seen_.size() > most_parts) throw InputError("the schema has more than 2,000 parts");
    if (depth > deepest) throw InputError("the schema is more than 32 levels deep");
    if (is_boolean(schema)) return;
    demand(schema.is_map(), path, "a schema: an object or a boolean");
    for (const auto& [key, value] : schema.entries()) {
      check_keyword(key.text(), value, cat(path, '/', key.text()), depth + 1);
    }
  }

  void check_keyword(std::string_view key, const Value& value, const std::string& path, int depth) {
    const auto is_list_of = [&value](auto test) {
      return value.is_sequence() && std::ranges::all_of(value.items(), test);
    };
    const bool finite = value.is_number() && std::isfinite(value.real());
    if (is_one_of(
            key, {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"})) {
      demand(value.is_map(), path, "an object");
      for (const auto& [name, part] : value.entries()) {
        if (key == "patternProperties") check_keyword("pattern", name, path, depth);
        check(part, cat(path, '/', name.text()), depth);
      }
    } else if (key == "dependentRequired" || key == "dependencies") {
      demand(value.is_map(), path, "an object");
      for (const auto& [name, part] : value.entries()) {
        const bool is_schema = key == "dependencies" && !part.is_sequence();
        check_keyword(is_schema ? "then" : "required", part, cat(path, '/', name.text()), depth);
      }
    } else if (key == "pattern") {
      demand(value.is_string(), path, "a string");
      const Pattern compiles(value.text());
    } else if (is_one_of(key, {"unevaluatedProperties", "unevaluatedItems", "$dynamicRef",
                               "$recursiveRef"})) {
      throw InputError(cat("in the schema, ", path, " is a keyword that proctor cannot check"));
    } else if (is_one_of(key, {"allOf", "anyOf", "oneOf", "prefixItems"}) ||
               (key == "items" && value.is_sequence())) {
      demand(value.is_sequence() && !value.items().empty(), path, "a list of schemas");
      for (const Value& part : value.items()) {
        check(part, cat(path, '/', &part - value.items().data()), depth);
      }
    } else if (is_one_of(key, {"items", "additionalItems", "additionalProperties", "not", "if",
                               "then", "else", "contains", "propertyNames"})) {
      check(value, path, depth);
    } else if (key == "type") {
      demand(is_type_name(value) || (is_list_of(is_type_name) && !value.items().empty()), path,
             "the name of a JSON type, or a list of such names");
    } else if (key == "required") {
      demand(is_list_of(&Value::is_string), path, "a list of names");
    } else if (key == "enum") {
      demand(value.is_sequence(), path, "a list");
    } else if (key == "uniqueItems" || key == "nullable") {
      demand(is_boolean(value), path, "true or false");
    } else if (is_one_of(key, {"minItems", "maxItems", "minLength", "maxLength", "minProperties",
                               "maxProperties", "minContains", "maxContains"})) {
      demand(finite && value.real() >= 0 && value.real() == std::floor(value.real()), path,
             "a count");
    } else if (is_one_of(key, {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"})) {
      demand(finite, path, "a number");
    } else if (key == "multipleOf") {
      demand(finite && value.real() > 0, path, "a number above zero");
    } else if (key == "$ref") {
      const Value* target = value.is_string() ? resolve(root_, value.text()) : nullptr;
      demand(target != nullptr, path, "a reference to a part of this schema, like #/$defs/name");
      referenced_.emplace_back(target, value.text());
    }
  }

  /// A schema that applies itself to the same value could never be checked.
  void refuse_cycles(const Value& schema) {
    if (acyclic_.contains(&schema)) return;
    if (!open_.insert(&schema).second) throw InputError("the schema's $ref goes round in a circle");
    if (const Value* reference = schema.find("$ref")) {
      refuse_cycles(*resolve(root_, reference->text()));
    }
    for (const char* key : {"not", "if", "then", "else"}) {
      if (const Value* part = schema.find(key)) refuse_cycles(*part);
    }
    for (const char* key : {"allOf", "anyOf", "oneOf"}) {
      if (schema[key].is_null()) continue;
      for (const Value& part : schema[key].items()) refuse_cycles(part);
    }
    acyclic_.insert(&schema);
  }

  static void demand(bool holds, const std::string& path, std::string_view what) {
    if (!holds) throw InputError(cat("in the schema, ", path, " must be ", what));
  }

  const Value& root_;
  std::set<const Value*> seen_, open_, acyclic_;
  std::vector<std::pair<const Value*, std::string>> referenced_;
};

}  // namespace

const Value* resolve(const Value& root, std::string_view reference) {
  if (reference == "#") return &root;
  if (!reference.starts_with("#/")) return nullptr;
  const Value* at = &root;
  for (const std::string_view segment : split(reference.substr(2), '/')) {
    std::size_t index = SIZE_MAX;
    const bool is_index =
        std::from_chars(segment.begin(), segment.end(), index).ptr == segment.end();
    const bool is_item = at->is_sequence() && is_index && index < at->items().size();
    at = is_item ? &at->at(index) : at->find(unescape(segment));
    if (at == nullptr) return nullptr;
  }
  return at;
}

void check_schema(const Value& schema) {
  if (!schema.is_map()) throw InputError("the schema must be a JSON object");
  if (json::write(schema).size() > largest_schema.count) {
    throw InputError("the schema is larger than 32 KB");
  }
  ShapeCheck(schema).run();
}

}  // namespace proctor::agent
