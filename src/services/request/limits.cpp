#include "services/request/limits.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::request {
namespace {

constexpr Seconds longest_time{3600};
constexpr Bytes least_memory = 4_MiB, most_memory = 1'048'576_MiB;

}  // namespace

std::optional<Seconds> seconds_of(const FieldReader& fields, std::string_view key) {
  const Value& value = fields[key];
  if (value.is_null()) return std::nullopt;
  if (value.is_number() && value.real() > 0 && value.real() <= longest_time.count()) {
    return Seconds(value.real());
  }
  fields.refuse(key, cat("more than 0 and at most ", to_string(longest_time)));
}

Bytes checked_memory(Bytes memory) {
  if (memory >= least_memory && memory <= most_memory) return memory;
  throw InputError(cat("the limit on memory must be from ", to_string(least_memory), " to ",
                       to_string(most_memory), ", not ", to_string(memory)));
}

}  // namespace proctor::request
