#pragma once

#include <string>

#include "core/base/fd.h"
#include "core/sandbox/keeper/identity.h"

namespace proctor::sandbox {

/// A keeper's hold on the host folder that its box shares with others. Any keeper may be the first
/// or the last, so they agree by file locks: the last job to end empties the folder, and the last
/// keeper removes it. Works by descriptor, so also after a change of root.
class SharedFolder {
 public:
  /// `place` is a `BoxSpec::meeting_place`, which is made if no other keeper has made it.
  SharedFolder(const std::string& place, bool keeps_user);
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;
  ~SharedFolder();

  /// The same in every box that shares the folder, so that each can use the other's files.
  const Identity& identity() const { return identity_; }
  int descriptor() const { return folder_.get(); }

  /// True for the first job, which has the folder to itself until `admit_others`.
  bool begin_job() const;
  void admit_others() const;
  /// True for the last job, which has the folder to itself until `release`.
  bool end_job() const;
  void release() const;

 private:
  std::string name_;
  Fd parent_, place_, folder_, jobs_lock_;
  Identity identity_{};
};

}  // namespace proctor::sandbox
