#include "app/server/openenv/tickets.h"

#include "core/base/digest.h"

namespace proctor::server::openenv {

std::string Tickets::issue() {
  const calendar::Time now = calendar::now();
  const std::lock_guard lock(mutex_);
  std::erase_if(valid_until_, [now](const auto& entry) { return entry.second < now; });
  return valid_until_.emplace(random_token(), now + 60 * calendar::second).first->first;
}

bool Tickets::redeem(const std::string& ticket) {
  const std::lock_guard lock(mutex_);
  const auto entry = valid_until_.extract(ticket);
  return entry && entry.mapped() >= calendar::now();
}

}  // namespace proctor::server::openenv
