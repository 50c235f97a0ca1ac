#include "core/value/collections.h"

#include <cmath>
#include <set>

#include "core/base/text.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

using Kind = Value::Kind;

std::optional<std::set<std::string>> keys(const Value::List& items);

// The same text for values that are equal. Nothing for one that no set can hold or that equals
// nothing, since then no two sets are equal.
std::optional<std::string> key(const Value& value) {
  switch (value.kind()) {
    case Kind::boolean:
      return key(static_cast<int>(value.boolean()));
    case Kind::real:
      if (std::isnan(value.real())) return std::nullopt;
      if (std::isinf(value.real()) || value.real() != std::trunc(value.real())) break;
      return key(BigInt::from_double(value.real()));
    case Kind::complex:
      if (value.at(1).real() == 0) return key(value.at(0));
      [[fallthrough]];
    case Kind::tuple: {
      std::string text = cat(value.kind() == Kind::tuple ? '(' : 'y', value.items().size(), ':');
      for (const Value& item : value.items()) {
        const auto part = key(item);
        if (!part) return std::nullopt;
        text += *part;
      }
      return text;
    }
    case Kind::frozen_set: {
      const auto parts = keys(value.items());
      if (!parts) return std::nullopt;
      return cat('>', parts->size(), ':', join({parts->begin(), parts->end()}, ""));
    }
    case Kind::list:
    case Kind::set:
    case Kind::map:
    case Kind::opaque:
      return std::nullopt;
    case Kind::null:
    case Kind::integer:
    case Kind::big_integer:
    case Kind::string:
    case Kind::bytes:
      break;
  }
  return wire::encode(value);
}

std::optional<std::set<std::string>> keys(const Value::List& items) {
  std::set<std::string> all;
  for (const Value& item : items) {
    auto text = key(item);
    if (!text) return std::nullopt;
    all.insert(std::move(*text));
  }
  return all;
}

}  // namespace

std::optional<Value::List> members(const Value& value) {
  if (value.is_sequence() || value.is_set()) return value.items();
  Value::List items;
  if (value.is_map()) {
    for (const auto& entry : value.entries()) items.push_back(entry.first);
    return items;
  }
  if (!value.is_string() && value.kind() != Kind::bytes) return std::nullopt;
  // A text is the one thing that grows when it is taken apart, so it gets the bound of a list.
  if (value.text().size() > wire::guest_bounds.items) return std::nullopt;
  for (std::string_view rest = value.text(); !rest.empty();) {
    if (value.is_string()) {
      std::string character;
      append_character(character, take_character(rest));
      items.emplace_back(std::move(character));
    } else {
      items.emplace_back(static_cast<unsigned char>(rest.front()));
      rest.remove_prefix(1);
    }
  }
  return items;
}

bool same_members(const Value& left, const Value& right) {
  const auto left_items = members(left), right_items = members(right);
  if (!left_items || !right_items) return false;
  const auto wanted = keys(*right_items);
  return wanted && keys(*left_items) == wanted;
}

}  // namespace proctor
