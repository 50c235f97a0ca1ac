#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "services/http/server/router.h"
#include "services/shell/session.h"

// Readers of a request's parts. Each throws an InputError that names the field.
namespace proctor::hosting {

/// A JSON object from a client. A field that is null counts as absent.
class Body {
 public:
  explicit Body(Value object, std::string_view name = "the body");
  explicit Body(const server::Request& request) : Body(request.json()) {}

  /// True even for null.
  bool mentions(std::string_view key) const { return object_.find(key) != nullptr; }
  const Value& operator[](std::string_view key) const { return object_[key]; }

  std::optional<bool> flag(std::string_view key) const;
  std::optional<std::int64_t> whole(std::string_view key, std::int64_t least,
                                    std::int64_t most) const;
  std::optional<double> number(std::string_view key, double least, double most) const;
  /// `longest` counts characters.
  std::optional<std::string> text(std::string_view key, std::size_t longest = SIZE_MAX) const;
  /// It must be there, and not blank.
  std::string needed_text(std::string_view key, std::size_t longest = SIZE_MAX) const;
  std::vector<std::string> texts(std::string_view key, std::size_t most) const;
  shell::Variables variables(std::string_view key) const;

  /// Throws 501 for a feature of the hosted service that we lack, if it is asked for.
  void refuse_if_set(std::initializer_list<const char*> keys) const;

 private:
  Value object_;
};

void require_one_of(std::string_view name, std::string_view value,
                    std::initializer_list<std::string_view> choices);

std::optional<std::int64_t> parse_whole(std::string_view text);
std::int64_t query_whole(const server::Request& request, const char* name, std::int64_t fallback,
                         std::int64_t least, std::int64_t most);
/// Of a comma-joined list.
std::vector<std::string> query_list(const server::Request& request, const char* name);

server::HttpError invalid_cursor();

template <typename Content>
Value or_null(const std::optional<Content>& content) {
  return content ? Value(*content) : Value();
}

}  // namespace proctor::hosting
