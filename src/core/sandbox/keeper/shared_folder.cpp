#include "core/sandbox/keeper/shared_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <exception>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/sandbox/folder_tree.h"
#include "core/sandbox/folders.h"

namespace proctor::sandbox {
namespace {

bool lock_alone(const Fd& file) { return ::flock(file.get(), LOCK_EX | LOCK_NB) == 0; }

// Unlocking first means that of two who leave at once, at least one finds itself alone.
bool leave_last(const Fd& file) {
  ::flock(file.get(), LOCK_UN);
  return lock_alone(file);
}

Fd make_and_open(const Fd& parent, const std::string& name) {
  if (::mkdirat(parent.get(), name.c_str(), 0700) != 0 && errno != EEXIST) return {};
  return open_folder(parent.get(), name);
}

}  // namespace

SharedFolder::SharedFolder(const std::string& place, bool keeps_user)
    : name_(base_name(place)),
      parent_(must(::open(parent(place).c_str(), O_PATH | O_CLOEXEC), "open " + parent(place))) {
  struct stat status{};
  // The last keeper may be removing the folder just now.
  for (int attempt = 0; status.st_nlink == 0; ++attempt) {
    place_ = make_and_open(parent_, name_);
    if (!place_ && errno == ENOENT && attempt < 3) continue;
    if (!place_) throw_errno("make a folder in " + parent(place));
    must(::flock(place_.get(), LOCK_SH), "lock " + place);
    must(::fstat(place_.get(), &status), "inspect " + place);
  }
  identity_ = keeps_user ? own_identity() : identity_for_workspace(place);
  identity_.unique = false;
  if (status.st_uid != ::geteuid() && status.st_uid != identity_.uid) {
    throw JudgeError(place + " belongs to another user");
  }
  jobs_lock_.reset(must(::openat(place_.get(), "lock", O_RDWR | O_CREAT | O_CLOEXEC, 0666),
                        "make a file in " + place));
  folder_ = make_and_open(place_, shared_folder_name);
  if (!folder_) throw_errno("make a folder in " + place);
  for (const Fd* folder : {&folder_, &place_}) {
    must(::fchown(folder->get(), identity_.uid, identity_.gid), "hand over the shared folder");
  }
}

SharedFolder::~SharedFolder() {
  if (!leave_last(place_)) return;
  try {
    remove_contents(place_.get());
    ::unlinkat(parent_.get(), name_.c_str(), AT_REMOVEDIR);
  } catch (const std::exception&) {
    ::_exit(1);
  }
}

bool SharedFolder::begin_job() const { return lock_alone(jobs_lock_); }

void SharedFolder::admit_others() const {
  must(::flock(jobs_lock_.get(), LOCK_SH), "lock the shared folder");
}

bool SharedFolder::end_job() const { return leave_last(jobs_lock_); }

void SharedFolder::release() const { ::flock(jobs_lock_.get(), LOCK_UN); }

}  // namespace proctor::sandbox
