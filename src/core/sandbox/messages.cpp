#include "core/sandbox/messages.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/value/wire.h"

namespace proctor::sandbox {
namespace {

constexpr std::size_t most_descriptors = 12;
constexpr Bytes large_file = 1_MiB;

struct Ancillary {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(most_descriptors * sizeof(int))> bytes{};
};

bool receive_bytes(int socket, std::string& into, std::vector<Fd>* descriptors) {
  for (std::size_t filled = 0; filled < into.size();) {
    Ancillary ancillary;
    iovec part{into.data() + filled, into.size() - filled};
    msghdr header{.msg_iov = &part,
                  .msg_iovlen = 1,
                  .msg_control = ancillary.bytes.data(),
                  .msg_controllen = ancillary.bytes.size()};
    const ssize_t count = ::recvmsg(socket, &header, MSG_CMSG_CLOEXEC);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    filled += static_cast<std::size_t>(count);
    const cmsghdr* attached = CMSG_FIRSTHDR(&header);
    for (std::size_t at = 0; attached != nullptr && CMSG_LEN(at) < attached->cmsg_len;
         at += sizeof(int)) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(attached) + at, sizeof number);
      Fd descriptor(number);
      if (descriptors != nullptr) descriptors->push_back(std::move(descriptor));
    }
  }
  return true;
}

Value pack_files(const std::vector<File>& files) {
  Value::Map packed;
  for (const File& file : files) packed.emplace_back(file.name, Value::bytes(file.content));
  return packed;
}

std::vector<File> unpack_files(const Value& packed) {
  std::vector<File> files;
  for (const auto& [name, content] : packed.entries()) {
    files.push_back({name.text(), content.text()});
  }
  return files;
}

// A job's large file is packed as its size, and follows the message, which saves two copies.
bool follows_message(const File& file) { return file.content.size() >= large_file.count; }

Value pack_job_files(const std::vector<File>& files) {
  Value::Map packed;
  for (const File& file : files) {
    packed.emplace_back(
        file.name, follows_message(file) ? Value(file.content.size()) : Value::bytes(file.content));
  }
  return packed;
}

std::vector<File> receive_job_files(int socket, const Value& packed) {
  std::vector<File> files;
  for (const auto& [name, content] : packed.entries()) {
    File& file = files.emplace_back(File{name.text()});
    if (!content.is_number()) {
      file.content = content.text();
      continue;
    }
    file.content.resize(static_cast<std::size_t>(content.integer()));
    if (!receive_bytes(socket, file.content, nullptr)) throw JudgeError("the judge has gone");
  }
  return files;
}

Bytes unpack_bytes(const Value& count) { return {static_cast<std::uint64_t>(count.integer())}; }
Clock::time_point unpack_time(const Value& ticks) {
  return Clock::time_point(Clock::duration(ticks.integer()));
}
int unpack_int(const Value& number) { return static_cast<int>(number.integer()); }

}  // namespace

bool send_bytes(int socket, std::string_view bytes, std::span<const int> descriptors) {
  if (descriptors.size() > most_descriptors) throw JudgeError("a job has too many descriptors");
  while (!bytes.empty()) {
    Ancillary ancillary;
    iovec part{const_cast<char*>(bytes.data()), bytes.size()};
    msghdr header{.msg_iov = &part, .msg_iovlen = 1};
    if (!descriptors.empty()) {
      header.msg_control = ancillary.bytes.data();
      header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
      cmsghdr* attached = CMSG_FIRSTHDR(&header);
      attached->cmsg_level = SOL_SOCKET;
      attached->cmsg_type = SCM_RIGHTS;
      attached->cmsg_len = CMSG_LEN(descriptors.size_bytes());
      std::memcpy(CMSG_DATA(attached), descriptors.data(), descriptors.size_bytes());
    }
    const ssize_t count = ::sendmsg(socket, &header, MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0 && (errno == EPIPE || errno == ECONNRESET)) return false;
    bytes.remove_prefix(static_cast<std::size_t>(must(count, "write to the sandbox")));
    descriptors = {};
  }
  return true;
}

bool send_message(int socket, const Value& message, std::span<const int> descriptors) {
  return send_bytes(socket, wire::frame(message), descriptors);
}

std::optional<Value> receive_message(int socket, std::vector<Fd>* descriptors) {
  std::string bytes(wire::header_size, '\0');
  if (!receive_bytes(socket, bytes, descriptors)) return std::nullopt;
  bytes.resize(wire::frame_size(bytes));
  if (!receive_bytes(socket, bytes, descriptors)) return std::nullopt;
  return wire::decode(bytes);
}

Value pack(const BoxSpec& spec) {
  return Value::List{static_cast<int>(spec.isolation),
                     Value::strings(spec.visible),
                     Value::strings(spec.hidden),
                     Value::strings(spec.environment),
                     Value::strings(spec.fork_server),
                     spec.stack.count,
                     spec.disk.count,
                     spec.newest_landlock_abi,
                     static_cast<int>(spec.sharing),
                     spec.meeting_place};
}

BoxSpec unpack_spec(const Value& packed) {
  return {.isolation = static_cast<Isolation>(packed.at(0).integer()),
          .visible = packed.at(1).texts(),
          .hidden = packed.at(2).texts(),
          .environment = packed.at(3).texts(),
          .fork_server = packed.at(4).texts(),
          .stack = unpack_bytes(packed.at(5)),
          .disk = unpack_bytes(packed.at(6)),
          .newest_landlock_abi = unpack_int(packed.at(7)),
          .sharing = static_cast<Sharing>(packed.at(8).integer()),
          .meeting_place = packed.at(9).text()};
}

Value pack(const Folders& folders) {
  return Value::List{folders.work, folders.drivers, folders.temporary, folders.shared};
}

Folders unpack_folders(const Value& packed) {
  return {packed.at(0).text(), packed.at(1).text(), packed.at(2).text(), packed.at(3).text()};
}

void send_job(int socket, const Job& job, std::span<const int> descriptors) {
  Value::List packed = {Value::strings(job.command),
                        pack_job_files(job.files),
                        job.memory.count,
                        job.tasks,
                        job.collect,
                        pack_files(job.shared_files),
                        job.starts_in_shared_folder,
                        Value::strings(job.environment),
                        job.stack ? Value(job.stack->count) : Value(),
                        job.program != nullptr,
                        Value::strings(job.warm_modules),
                        job.counts_writes};
  send_message(socket, message(Say::start, std::move(packed)), descriptors);
  for (const File& file : job.files) {
    if (follows_message(file)) send_bytes(socket, file.content);
  }
}

Job receive_job(int socket, const Value& packed, std::vector<Fd>& descriptors) {
  Job job{.command = packed.at(0).texts(),
          .files = receive_job_files(socket, packed.at(1)),
          .memory = unpack_bytes(packed.at(2)),
          .tasks = unpack_int(packed.at(3)),
          .collect = packed.at(4).text(),
          .shared_files = unpack_files(packed.at(5)),
          .warm_modules = packed.at(10).texts(),
          .counts_writes = packed.at(11).boolean(),
          .starts_in_shared_folder = packed.at(6).boolean(),
          .environment = packed.at(7).texts()};
  if (!packed.at(8).is_null()) job.stack = unpack_bytes(packed.at(8));
  if (packed.at(9).boolean()) {
    job.program = std::make_shared<const Fd>(std::move(descriptors.back()));
    descriptors.pop_back();
  }
  return job;
}

Value pack(const Usage& usage) {
  return Value::List{usage.cpu.count(),
                     usage.queued.count(),
                     usage.peak_memory.count,
                     usage.since.time_since_epoch().count(),
                     usage.until.time_since_epoch().count(),
                     static_cast<int>(usage.activity),
                     usage.still_since.time_since_epoch().count(),
                     usage.written.count};
}

Usage unpack_usage(const Value& packed) {
  return {Seconds(packed.at(0).real()), Seconds(packed.at(1).real()),
          unpack_bytes(packed.at(2)),   unpack_time(packed.at(3)),
          unpack_time(packed.at(4)),    static_cast<Activity>(packed.at(5).integer()),
          unpack_time(packed.at(6)),    unpack_bytes(packed.at(7))};
}

Value pack(const Exit& exit) {
  return Value::List{static_cast<int>(exit.cause), exit.code, pack_files(exit.files)};
}

Exit unpack_exit(const Value& packed) {
  return {static_cast<Exit::Cause>(packed.at(0).integer()), unpack_int(packed.at(1)),
          unpack_files(packed.at(2))};
}

}  // namespace proctor::sandbox
