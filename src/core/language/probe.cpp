#include "core/language/probe.h"

#include "core/base/cache.h"
#include "core/base/command.h"
#include "core/base/text.h"
#include "core/language/shims.h"

namespace proctor {
namespace {

constexpr Seconds longest_probe{60};

}  // namespace

std::string probe(const std::vector<std::string>& command,
                  const std::function<std::string(std::string_view output)>& read) {
  const std::string key = program_stamp(command.at(0)) + join(command, "\n");
  if (const std::optional<std::string> output = cache::load("probes", key)) {
    if (std::string answer = read(*output); !answer.empty()) return answer;
  }
  const CommandResult result = run_command(command, {}, longest_probe);
  const std::string output = cat(result.output, '\n', result.errors);
  std::string answer = read(output);
  if (!answer.empty()) cache::store("probes", key, output);
  return answer;
}

}  // namespace proctor
