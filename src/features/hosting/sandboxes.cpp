#include "features/hosting/sandboxes.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "services/http/server/router.h"

namespace proctor::hosting {
namespace {

constexpr std::size_t spare_count = 4;
constexpr std::chrono::milliseconds pause_before_refill{2};

std::string new_uuid() {
  std::string id = random_token();
  id[12] = '4';
  id[16] = "89ab"[id[16] % 4];
  for (const std::size_t at : {20, 16, 12, 8}) id.insert(at, 1, '-');
  return id;
}

void discard(shell::Session& spare) {
  spare.stop();
  ::rmdir(spare.files().folder().c_str());
}

}  // namespace

Sandboxes::Sandboxes(const Host& host) : home_(host.data_folder + "/workspaces") {
  make_folders(home_);
  ::chmod(home_.c_str(), 0700);
  // The spares of a server that was killed. Only empty folders go.
  for (const std::string& id : list_folder(home_)) {
    if (host.database.run("SELECT 1 FROM sessions WHERE id = ?", {id}).empty()) {
      ::rmdir(folder(id).c_str());
    }
  }
  spec_ = {.isolation = host.isolation,
           .allowed_hosts = host.allowed_hosts,
           .hidden = host.hidden,
           .closed_port = host.port};
  spec_.hidden.insert(spec_.hidden.end(), {host.data_folder, cache::folder()});
  shell::add_toolchains(spec_, host.toolchains.python);
  thread_ = std::jthread([this](const std::stop_token& stop) { keep_spares(stop); });
}

Sandboxes::~Sandboxes() {
  thread_ = {};
  for (const Owned& spare : spares_) discard(*spare);
}

Sandboxes::Owned Sandboxes::make(const std::string& id) const {
  shell::Spec spec = spec_;
  spec.folder = folder(id);
  const bool is_new = !exists(spec.folder);
  try {
    return std::make_unique<shell::Session>(spec);
  } catch (const JudgeError& error) {
    if (is_new) ::rmdir(spec.folder.c_str());
    if (running_ > 0 || dynamic_cast<const sandbox::IsolationUnavailable*>(&error) == nullptr) {
      throw server::HttpError(503, "no_capacity", cat("cannot start a session: ", error.what()));
    }
    throw server::HttpError(
        501, "not_supported",
        cat(error.what(), ". Sessions need them for /workspace and the network. Allow ",
            "them (proctor's .deb has an AppArmor profile that does), or serve with ",
            "--isolation landlock for sessions in a real folder, with no network"));
  }
}

void Sandboxes::check_room() const {
  if (running_ < most_sessions) return;
  throw server::HttpError(429, "concurrency_limit",
                          cat(most_sessions, " sessions are running: stop some"));
}

Sandboxes::Running Sandboxes::admit(Owned session) {
  ++running_;
  return {session.release(), [this](shell::Session* ended) {
            delete ended;
            --running_;
          }};
}

Sandboxes::Running Sandboxes::start_new() {
  check_room();
  std::unique_lock lock(mutex_);
  for (; !spares_.empty() && spares_.front()->is_lost(); spares_.pop_front()) {
    discard(*spares_.front());
  }
  Owned session;
  if (spares_.empty()) {
    lock.unlock();
    session = make(new_uuid());
    lock.lock();
  } else {
    session = std::move(spares_.front());
    spares_.pop_front();
  }
  refilling_ = true;
  wanted_.notify_one();
  return admit(std::move(session));
}

Sandboxes::Running Sandboxes::start(const std::string& id) {
  check_room();
  return admit(make(id));
}

void Sandboxes::keep_spares(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wanted_.wait(lock, stop, [this] { return refilling_; }) && !stop.stop_requested()) {
    // While some are left, the reply and the first command get the processor first.
    const bool urgent = spares_.size() < spare_count - 1;
    lock.unlock();
    if (!urgent) std::this_thread::sleep_for(pause_before_refill);
    Owned spare;
    try {
      spare = make(new_uuid());
    } catch (const std::exception&) {
      spare = nullptr;  // The next request that finds no spare will meet the same, and report it.
    }
    lock.lock();
    refilling_ = spare && spares_.size() + 1 < spare_count;
    if (spare) spares_.push_back(std::move(spare));
  }
}

}  // namespace proctor::hosting
