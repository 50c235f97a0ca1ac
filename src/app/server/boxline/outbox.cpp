#include "app/server/boxline/outbox.h"

#include <utility>

namespace proctor::server::boxline {
namespace {

constexpr Bytes room = 256_KiB;

}  // namespace

Outbox::Outbox(Stream& stream) : writer_([this, &stream] { write_to(stream); }) {}

Outbox::~Outbox() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  writer_.join();
}

void Outbox::send(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  unsent_ += bytes;
  changed_.notify_all();
}

bool Outbox::wait_for_room(Seconds patience) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, patience, [this] { return unsent_.size() < room.count; });
}

bool Outbox::connected() {
  const std::scoped_lock lock(mutex_);
  return connected_;
}

void Outbox::write_to(Stream& stream) {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closing_ || !unsent_.empty(); });
    if (unsent_.empty()) return;
    const std::string bytes = std::exchange(unsent_, {});
    changed_.notify_all();
    lock.unlock();
    const bool written = stream.write(bytes);
    lock.lock();
    connected_ = written;
  }
}

}  // namespace proctor::server::boxline
