#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "core/value/fields.h"
#include "services/http/server/router.h"
#include "services/shell/session.h"

// Readers of a request's parts. Each throws an InputError that names the field.
namespace proctor::hosting {

/// True even for null.
bool mentions(const FieldReader& body, std::string_view key);

/// The text must be there, and not blank.
std::string needed_text(const FieldReader& body, std::string_view key,
                        std::size_t longest = SIZE_MAX);

shell::Variables variables(const FieldReader& body, std::string_view key);

/// Throws 501 for a feature of the hosted service that we lack, if it is asked for.
void refuse_if_set(const FieldReader& body, std::initializer_list<const char*> keys);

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
