#include "features/review/rubric/config.h"

#include "features/review/rubric/typed_fields.h"

namespace proctor::review {

Config read_config(const Value& body) {
  const FieldReader fields = typed_fields(body);
  fields.allow_only({"task_order", "max_steps_per_task", "hint_penalty", "false_positive_penalty",
                     "duplicate_penalty", "patch_bonus_multiplier", "max_history_entries"});
  Config config;
  if (!fields["task_order"].is_null()) config.task_order = fields.texts("task_order");
  if (config.task_order.empty()) fields.reject("task_order", "must name at least one task");

  const auto read_count = [&](const char* key, std::int64_t& into, std::int64_t most) {
    into = fields.whole(key, 1, most).value_or(into);
  };
  const auto read_fraction = [&](const char* key, double& into) {
    into = fields.number(key, 0, 1).value_or(into);
  };
  read_count("max_steps_per_task", config.max_steps_per_task, 1'000'000);
  read_count("max_history_entries", config.max_history_entries, 100'000);
  read_fraction("hint_penalty", config.hint_penalty);
  read_fraction("false_positive_penalty", config.false_positive_penalty);
  read_fraction("duplicate_penalty", config.duplicate_penalty);
  read_fraction("patch_bonus_multiplier", config.patch_bonus_multiplier);
  return config;
}

Value to_json(const Config& config) {
  return Value::Map{{"task_order", Value::strings(config.task_order)},
                    {"max_steps_per_task", config.max_steps_per_task},
                    {"hint_penalty", config.hint_penalty},
                    {"false_positive_penalty", config.false_positive_penalty},
                    {"duplicate_penalty", config.duplicate_penalty},
                    {"patch_bonus_multiplier", config.patch_bonus_multiplier},
                    {"max_history_entries", config.max_history_entries}};
}

}  // namespace proctor::review
