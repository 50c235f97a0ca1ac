#include <cstdint>

#include "features/review/environments/model_reply.h"
#include "features/review/environments/task.h"

using namespace proctor::review;

// Covers the matcher too: it reads the same bytes as a finding's text.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const TaskPointer task = load_tasks().front();
  const std::string text(reinterpret_cast<const char*>(data), size);
  if (const auto action = action_in_reply(text)) read_action(to_json(*action));
  task->rubric.read({.title = text});
  return 0;
}
