#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/value/value.h"

namespace proctor::review {

struct Config {
  std::vector<std::string> task_order = {"py-review-easy", "py-review-medium", "py-review-hard"};
  std::int64_t max_steps_per_task = 4;
  double hint_penalty = 0.05;
  double false_positive_penalty = 0.08;
  double duplicate_penalty = 0.03;
  double patch_bonus_multiplier = 0.2;
  std::int64_t max_history_entries = 50;
};

/// Missing fields take their defaults. Throws an InputError that names the field.
Config read_config(const Value& body);

Value to_json(const Config& config);

}  // namespace proctor::review
