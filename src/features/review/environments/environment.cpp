#include "features/review/environments/environment.h"

#include <limits>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "features/review/rubric/typed_fields.h"

namespace proctor::review {

Reset read_reset(const Value& body) {
  constexpr std::size_t longest_id = 255;
  const FieldReader fields = typed_fields(body.is_null() ? Value(Value::Map{}) : body);
  Reset reset{.seed = fields.whole("seed", 0, std::numeric_limits<std::int64_t>::max()),
              .episode_id = fields.text("episode_id").value_or("")};
  // Data sets such as MBPP number their problems.
  const Value& id = fields["task_id"];
  reset.task_id = id.kind() == Value::Kind::integer ? cat(id.integer()) : fields.text("task_id");
  if (reset.episode_id.size() > longest_id) {
    fields.reject("episode_id", cat("may have at most ", longest_id, " characters"));
  }
  if (reset.episode_id.empty()) reset.episode_id = random_token();
  return reset;
}

std::uint64_t scramble(std::uint64_t seed) {
  return std::stoull(sha256(cat(seed)).substr(0, 16), nullptr, 16);
}

}  // namespace proctor::review
