#include "core/base/error.h"
#include "core/value/json.h"
#include "services/agent/answer.h"
#include "services/agent/schema.h"

// A line with a schema, and then a model's reply.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace proctor;
  const std::string_view input(data, size);
  const std::string_view line = input.substr(0, input.find('\n'));
  Value schema = Value::Map{};
  try {
    const Value given = json::parse_input(line, "schema");
    agent::check_schema(given);
    schema = given;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the reply is still read.
  }
  agent::read_answer(input.substr(line.size()), schema);
  return 0;
}
