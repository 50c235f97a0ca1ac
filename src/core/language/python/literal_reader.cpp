#include "core/language/python/literal_reader.h"

#include "core/sandbox/supervisor.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

constexpr Seconds reading_time{10};

}  // namespace

Value LiteralReader::read(const File& tests, const std::string& module) {
  if (!process_ || process_->exit()) {
    process_.emplace(*program_.box, program_.job);
    process_->send(wire::frame(program_.request));
  }
  process_->send(wire::frame(Value::List{tests.content, module}));
  sandbox::Supervisor supervisor(*process_, reading_time);
  if (supervisor.next() == sandbox::Supervisor::Event::frame) {
    return wire::decode(supervisor.frame(), wire::trusted_bounds);
  }
  process_->stop();
  return {};
}

}  // namespace proctor
