#include "core/sandbox/box.h"

#include <array>

#include "core/sandbox/folders.h"
#include "core/sandbox/messages.h"
#include "core/sandbox/spawn.h"

namespace proctor::sandbox {

std::string_view name(Isolation isolation) {
  constexpr std::array names = {"namespaces", "landlock", "none"};
  return names.at(static_cast<std::size_t>(isolation));
}

Box::Box(const BoxSpec& spec) : folders_(plan_folders(spec)) {
  keeper_ = spawn_keeper(keeper_name, pack(spec), folders_, spec.drivers, control_);
}

Box::~Box() {
  close();
  wait_for_keeper(keeper_);
}

}  // namespace proctor::sandbox
