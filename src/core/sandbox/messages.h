#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/sandbox/box.h"
#include "core/value/value.h"

// What the judge, the keeper and the fork server say to each other over their sockets.
namespace proctor::sandbox {

constexpr const char* keeper_name = "proctor-keeper";
constexpr int keeper_control_fd = 3;
constexpr int keeper_spec_fd = 4;
constexpr int keeper_drivers_fd = 5;

/// The first item of each message.
enum class Say {
  start,          ///< Judge: a job, with its descriptors attached.
  stop,           ///< Judge: end the job now. Ignored if it has ended.
  usage,          ///< Keeper: the job's usage so far.
  exit,           ///< Keeper: its usage and exit. The box is empty again.
  doubtful_exit,  ///< Keeper: the same, for a job that may have been killed from outside.
  fault,          ///< Keeper: a message, and the box is dead.
  unavailable,    ///< Keeper: the same, because the machine does not allow the tier.
};

template <typename... Items>
Value message(Say kind, Items&&... items) {
  return Value::List{static_cast<int>(kind), std::forward<Items>(items)...};
}

inline Say kind_of(const Value& message) { return static_cast<Say>(message.at(0).integer()); }

/// False if the other end is gone.
bool send_bytes(int socket, std::string_view bytes, std::span<const int> descriptors = {});
bool send_message(int socket, const Value& message, std::span<const int> descriptors = {});

/// Waits for a whole message. Gives nothing if the other end is gone.
std::optional<Value> receive_message(int socket, std::vector<Fd>* descriptors = nullptr);

/// Says `start`. The job's program goes by descriptor, after its own.
void send_job(int socket, const Job& job, std::span<const int> descriptors);
/// Takes what that message holds, and reads what follows it.
Job receive_job(int socket, const Value& packed, std::vector<Fd>& descriptors);

Value pack(const BoxSpec& spec);  ///< Without its drivers, which go by descriptor.
Value pack(const Folders& folders);
Value pack(const Usage& usage);
Value pack(const Exit& exit);
BoxSpec unpack_spec(const Value& packed);
Folders unpack_folders(const Value& packed);
Usage unpack_usage(const Value& packed);
Exit unpack_exit(const Value& packed);

}  // namespace proctor::sandbox
