#pragma once

#include <string>
#include <vector>

#include "core/sandbox/box.h"
#include "core/sandbox/keeper/identity.h"

namespace proctor::sandbox {

constexpr std::size_t most_files = 20'000;

/// The folders that jobs can write to. Only `over_limit` may be called while a job is alive.
class Scratch {
 public:
  /// Outside namespaces, makes a private folder on the host, which the destructor removes.
  Scratch(const BoxSpec& spec, const Identity& identity);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::string& home() const { return home_; }  ///< Holds `work` and `drivers`.
  const std::string& temporary() const { return temporary_; }
  std::string work() const { return home_ + "/work"; }

  void add(const std::vector<File>& files) const;
  std::vector<File> collect(const std::string& folder) const;
  bool over_limit() const;

  /// Leaves nothing of the last job: no file, mode or time stamp.
  void empty() const;

 private:
  bool on_host_;
  Bytes limit_;
  std::string home_, temporary_;
  std::vector<Fd> writable_;
};

}  // namespace proctor::sandbox
