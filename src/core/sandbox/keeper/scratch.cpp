#include "core/sandbox/keeper/scratch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>

#include "core/base/text.h"
#include "core/sandbox/folder_tree.h"
#include "core/sandbox/keeper/namespaces.h"

namespace proctor::sandbox {

Scratch::Scratch(const BoxSpec& spec, const Identity& identity)
    : on_host_(spec.isolation != Isolation::namespaces),
      limit_(spec.disk),
      home_(namespace_home),
      temporary_("/tmp") {
  if (on_host_) {
    const std::string base = environment("TMPDIR");
    home_ = (base.empty() ? "/tmp" : base) + "/proctor-XXXXXX";
    if (::mkdtemp(home_.data()) == nullptr) throw_errno("make a folder in " + parent(home_));
    must(::chown(home_.c_str(), identity.uid, identity.gid), "hand over the scratch folder");
    temporary_ = home_ + "/tmp";
    for (const std::string& folder : {work(), temporary_, home_ + "/drivers"}) make_folders(folder);
    spec.drivers.write_to(home_ + "/drivers");
  }
  std::vector<std::string> folders = {work(), temporary_};
  if (!on_host_) folders.emplace_back("/dev/shm");
  for (const std::string& folder : folders) {
    if (!writable_.emplace_back(open_folder(AT_FDCWD, folder))) throw_errno("open " + folder);
  }
}

Scratch::~Scratch() {
  if (!on_host_) return;
  try {
    remove_contents(open_folder(AT_FDCWD, home_).get());
    ::rmdir(home_.c_str());
  } catch (const std::exception&) {
    ::_exit(1);
  }
}

void Scratch::add(const std::vector<File>& files) const {
  for (const File& file : files) {
    if (contains("/" + file.name + "/", "/../")) {
      throw JudgeError(cat("the file name ", file.name, " leaves the working folder"));
    }
    const std::string path = cat(work(), '/', file.name);
    write_file(path, file.content);
    if (is_program(file.content)) ::chmod(path.c_str(), 0777);
  }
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
  if (on_host_) {
    for (const Fd& folder : writable_) {
      const bool whole = walk(folder.get(), "", [&](int, const auto&, const struct stat& status) {
        bytes += static_cast<std::uint64_t>(status.st_blocks) * 512;
        ++files;
      });
      // What cannot be measured could hold any amount.
      if (!whole) return true;
    }
  } else {
    struct statvfs disk{};
    ::fstatvfs(writable_.front().get(), &disk);
    bytes = (disk.f_blocks - disk.f_bfree) * disk.f_frsize;
    files = disk.f_files - disk.f_ffree;
  }
  return bytes > limit_.count || files > most_files;
}

void Scratch::empty() const {
  for (const Fd& folder : writable_) {
    must(::fchmod(folder.get(), 0777), "reset a scratch folder");
    remove_contents(folder.get());
    ::futimens(folder.get(), nullptr);
  }
}

}  // namespace proctor::sandbox
