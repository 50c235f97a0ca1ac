#pragma once

#include <cstddef>
#include <mutex>

namespace proctor::request {

/// Parsed, a request can take thirty times its bytes. So each is read within the life of one of
/// these: large ones then take turns, and their memory goes back to the system afterwards.
class Intake {
 public:
  explicit Intake(std::size_t bytes);
  Intake(const Intake&) = delete;
  Intake& operator=(const Intake&) = delete;
  ~Intake();

 private:
  std::unique_lock<std::mutex> turn_;
};

/// Gives freed memory back to the system, if a request of this size is worth the trouble.
void release_memory_of(std::size_t bytes);

}  // namespace proctor::request
