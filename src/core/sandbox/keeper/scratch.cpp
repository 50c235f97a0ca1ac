#include "core/sandbox/keeper/scratch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdint>
#include <utility>

#include "core/base/text.h"
#include "core/sandbox/folder_tree.h"

namespace proctor::sandbox {
namespace {

void add_files(const std::string& folder, const std::vector<File>& files) {
  for (const File& file : files) {
    if (contains("/" + file.name + "/", "/../")) {
      throw JudgeError(cat("the file name ", file.name, " leaves the working folder"));
    }
    const std::string path = cat(folder, '/', file.name);
    write_file(path, file.content);
    if (is_program(file.content)) ::chmod(path.c_str(), 0777);
  }
}

void reset(int folder) {
  must(::fchmod(folder, 0777), "reset a scratch folder");
  remove_contents(folder);
  ::futimens(folder, nullptr);
}

}  // namespace

Scratch::Scratch(const BoxSpec& spec, Folders folders, const Identity& identity,
                 const SharedFolder* shared)
    : on_host_(spec.isolation != Isolation::namespaces),
      limit_(spec.disk),
      folders_(std::move(folders)),
      shared_(shared) {
  if (on_host_) {
    must(::mkdir(home().c_str(), 0700), "make a folder in " + parent(home()));
    made_.path = home();
    must(::chown(home().c_str(), identity.uid, identity.gid), "hand over the scratch folder");
    for (const std::string& folder : private_folders()) make_folders(folder);
    make_folders(folders_.drivers);
    spec.drivers.write_to(folders_.drivers);
  }
  for (const std::string& folder : private_folders()) {
    if (!writable_.emplace_back(open_folder(AT_FDCWD, folder))) throw_errno("open " + folder);
  }
}

std::vector<std::string> Scratch::private_folders() const {
  std::vector<std::string> all = {folders_.work, folders_.temporary};
  if (!on_host_) all.emplace_back("/dev/shm");
  return all;
}

int Scratch::host_folder() const {
  if (shared_ != nullptr) return shared_->descriptor();
  return on_host_ ? writable_.front().get() : -1;
}

void Scratch::furnish(const Job& job) const {
  add_files(folders_.work, job.files);
  if (shared_ == nullptr) return;
  if (shared_->begin_job()) add_files(folders_.shared, job.shared_files);
  shared_->admit_others();
}

std::vector<File> Scratch::collect(const std::string& folder) const {
  std::vector<File> files;
  std::uint64_t total = 0;
  const Fd top = open_folder(writable_.front().get(), folder);
  walk(top.get(), "", [&](int at, const std::string& path, const struct stat& status) {
    total += static_cast<std::uint64_t>(status.st_size);
    if (!S_ISREG(status.st_mode) || total > limit_.count) return;
    const Fd file(::openat(at, base_name(path).c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    files.push_back({path, read_all(file.get()).value_or("")});
  });
  return files;
}

bool Scratch::over_limit() const {
  std::uint64_t bytes = 0;
  std::uint64_t files = 0;
  std::vector<int> walked;
  if (shared_ != nullptr) walked.push_back(shared_->descriptor());
  if (on_host_) {
    for (const Fd& folder : writable_) walked.push_back(folder.get());
  } else {
    struct statvfs disk{};
    ::fstatvfs(writable_.front().get(), &disk);
    bytes = (disk.f_blocks - disk.f_bfree) * disk.f_frsize;
    files = disk.f_files - disk.f_ffree;
  }
  for (const int folder : walked) {
    const bool whole = walk(folder, "", [&](int, const auto&, const struct stat& status) {
      bytes += static_cast<std::uint64_t>(status.st_blocks) * 512;
      ++files;
    });
    // What cannot be measured could hold any amount.
    if (!whole) return true;
  }
  return bytes > limit_.count || files > most_files;
}

void Scratch::empty() const {
  for (const Fd& folder : writable_) reset(folder.get());
  if (shared_ == nullptr || !shared_->end_job()) return;
  reset(shared_->descriptor());
  shared_->release();
}

}  // namespace proctor::sandbox
