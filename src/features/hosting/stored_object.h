#pragma once

#include <algorithm>

#include "core/value/json.h"

namespace proctor::hosting {

/// A JSON object that can be changed: the stored form of a session or a run.
class StoredObject {
 public:
  explicit StoredObject(Value object) : object_(std::move(object)) {}

  /// Null if there is no such entry.
  Value operator[](std::string_view key) const { return object_[key]; }
  bool is(std::string_view key, std::string_view text) const {
    return object_[key].is_string() && object_[key].text() == text;
  }

  void set(const Value::Map& changes) {
    Value::Map entries = object_.entries();
    for (const auto& change : changes) {
      std::erase_if(entries,
                    [&](auto& entry) { return entry.first.text() == change.first.text(); });
      entries.push_back(change);
    }
    object_ = std::move(entries);
  }

  /// Copies these entries, as null where they are missing.
  void copy_to(Value::Map& into, std::initializer_list<const char*> keys) const {
    for (const char* key : keys) into.emplace_back(key, object_[key]);
  }

  std::string text() const { return json::write(object_); }

 private:
  Value object_;
};

}  // namespace proctor::hosting
