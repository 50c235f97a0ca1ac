#include "features/solve/file_watch.h"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "core/base/text.h"

namespace proctor::solve {
namespace {

// A write through a mapping causes no IN_MODIFY, but its file was opened for writing.
constexpr std::uint32_t file_events = IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE_SELF | IN_DELETE_SELF;
constexpr std::uint32_t folder_events = IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_MOVE_SELF;

}  // namespace

FileWatch::FileWatch(std::string folder, const std::vector<std::string>& names)
    : folder_(std::move(folder)),
      events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)),
      folder_watch_(::inotify_add_watch(events_.get(), folder_.c_str(), folder_events)),
      missed_events_(folder_watch_ < 0) {
  for (const std::string& name : names) {
    // On the file itself, so that a write through a hard link is seen as well.
    const int watch =
        ::inotify_add_watch(events_.get(), cat(folder_, '/', name).c_str(), file_events);
    missed_events_ = missed_events_ || watch < 0;
    files_.push_back({name, stamp(name), watch});
  }
}

std::string FileWatch::stamp(const std::string& name) const {
  struct stat status{};
  if (::lstat(cat(folder_, '/', name).c_str(), &status) != 0) return "";
  return cat(status.st_ino, ' ', status.st_ctim.tv_sec, ' ', status.st_ctim.tv_nsec);
}

void FileWatch::read_events() {
  std::array<char, 8192> buffer{};
  // Bounded, as a process in the background may never cease to cause events.
  for (int round = 0; round < 1000; ++round) {
    const ssize_t size = ::read(events_.get(), buffer.data(), buffer.size());
    if (size <= 0) return;
    inotify_event event{};
    for (const char* at = buffer.data(); at < buffer.data() + size;
         at += sizeof event + event.len) {
      std::memcpy(&event, at, sizeof event);
      missed_events_ = missed_events_ || (event.mask & IN_Q_OVERFLOW) != 0;
      for (Watched& file : files_) {
        const bool in_folder =
            event.wd == folder_watch_ && (event.len == 0 || file.name == at + sizeof event);
        file.changed = file.changed || (event.wd >= 0 && (event.wd == file.watch || in_folder));
      }
    }
  }
}

std::vector<std::string> FileWatch::changed() {
  read_events();
  std::vector<std::string> names;
  for (const Watched& file : files_) {
    // The time of the last change is stricter than the events, but no user can set it back.
    if (file.changed || (missed_events_ && stamp(file.name) != file.stamp)) {
      names.push_back(file.name);
    }
  }
  return names;
}

}  // namespace proctor::solve
