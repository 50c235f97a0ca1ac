#include "core/sandbox/keeper/view.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "core/base/text.h"
#include "core/sandbox/keeper/identity.h"

namespace proctor::sandbox {
namespace {

// Not all of /usr or /etc: containers keep their application in /usr/src/app and the like.
constexpr std::array system_paths = {"/bin",
                                     "/sbin",
                                     "/lib",
                                     "/lib64",
                                     "/usr/bin",
                                     "/usr/sbin",
                                     "/usr/lib",
                                     "/usr/lib64",
                                     "/usr/libexec",
                                     "/usr/share",
                                     "/usr/local/bin",
                                     "/usr/local/lib",
                                     "/usr/local/lib64",
                                     "/nix/store",
                                     "/etc/alternatives",
                                     "/etc/ld.so.cache",
                                     "/etc/ssl/openssl.cnf"};

constexpr int most_links = 40;

// Like realpath, but records each link that it follows. Gives "" for a path that is not there.
std::string resolve(std::string_view path, View& view, int links_left = most_links) {
  std::string done;
  for (const std::string_view part : split(path, '/')) {
    if (part.empty() || part == ".") continue;
    if (part == "..") {
      if (!done.empty()) done.resize(done.rfind('/'));
      continue;
    }
    std::string next = cat(done, '/', part);
    std::array<char, PATH_MAX> buffer;
    const ssize_t size = ::readlink(next.c_str(), buffer.data(), buffer.size());
    if (size < 0 ? errno != EINVAL : links_left == 0) return "";
    if (size >= 0) {
      const std::string target(buffer.data(), static_cast<std::size_t>(size));
      view.links[next] = target;
      next =
          resolve(target.starts_with('/') ? target : cat(done, '/', target), view, links_left - 1);
      if (next.empty()) return "";
    }
    done = std::move(next);
  }
  return done;
}

}  // namespace

bool View::shows(const std::string& real_path) const {
  for (std::string path = real_path; path.size() > 1; path = parent(path)) {
    if (const auto entry = shown.find(path); entry != shown.end()) return entry->second;
  }
  return false;
}

bool View::open_to_all() const {
  return sandbox::open_to_all(workspace) && std::ranges::all_of(shown, [](const auto& path) {
           return sandbox::open_to_all(path.first);
         });
}

View plan_view(const BoxSpec& spec) {
  View view;
  std::map<std::string, bool> wanted;
  for (const char* path : system_paths) wanted[resolve(path, view)] = true;
  for (const std::string& path : spec.visible) wanted[resolve(path, view)] = true;
  for (const std::string& path : spec.hidden) wanted[real_path(path)] = false;
  wanted.erase("");
  for (const auto& [path, show] : wanted) {
    if (view.shows(path) != show) view.shown[path] = show;
  }
  return view;
}

}  // namespace proctor::sandbox
