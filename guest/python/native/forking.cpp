// The fork server's loop, as a Python extension that needs neither Python's headers nor a C++
// library. After a fork, each page that either side writes is a fault: the loop in forking.py
// writes about sixty of them, and this one a handful.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>

#include "resident_code.h"

// From Python's stable ABI.
extern "C" {
struct PyObject;
struct PyMethodDef {
  const char* name;
  PyObject* (*function)(PyObject*, PyObject*);
  int flags;
  const char* doc;
};
struct PyModuleDef {
  ssize_t references;
  void *type, *init;
  ssize_t index;
  void* copy;
  const char *name, *doc;
  ssize_t state_size;
  PyMethodDef* methods;
  void *slots, *traverse, *clear, *free;
};
PyObject* PyModuleDef_Init(PyModuleDef*);
PyObject* PyLong_FromLong(long);
}

namespace {

constexpr int keeper = 3;
constexpr int most_descriptors = 8;
constexpr int takes_no_arguments = 4;
// The copy costs as much as it saves in about this many forks.
constexpr int forks_before_code_is_copied = 24;

struct Descriptors {
  int numbers[most_descriptors];
  int count;
};

Descriptors receive_order() {
  char order = 0;
  iovec body{&order, 1};
  alignas(cmsghdr) char attached[CMSG_SPACE(sizeof(int) * most_descriptors)];
  msghdr message{.msg_iov = &body,
                 .msg_iovlen = 1,
                 .msg_control = attached,
                 .msg_controllen = sizeof attached};
  if (::recvmsg(keeper, &message, 0) <= 0) ::_exit(0);
  const cmsghdr* header = CMSG_FIRSTHDR(&message);
  Descriptors descriptors{};
  if (header == nullptr) return descriptors;
  const std::size_t size = header->cmsg_len - CMSG_LEN(0);
  std::memcpy(descriptors.numbers, CMSG_DATA(header), size);
  descriptors.count = static_cast<int>(size / sizeof(int));
  return descriptors;
}

// They arrived in rising order above 3, so none is overwritten before it is moved.
void take(const Descriptors& descriptors) {
  for (int target = 0; target < descriptors.count; ++target) {
    const int number = descriptors.numbers[target];
    if (::dup3(number, target, target <= STDERR_FILENO ? 0 : O_CLOEXEC) < 0) ::_exit(1);
    ::close(number);
  }
}

double seconds(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

void report_end_of(pid_t child) {
  int status = 0;
  rusage usage{};
  if (::wait4(child, &status, 0, &usage) < 0) ::_exit(1);
  // The frame of `(status, seconds, peak)`, in the wire encoding.
  struct [[gnu::packed]] Frame {
    std::uint32_t size = sizeof(Frame) - sizeof size;
    char tuple_tag = '(';
    std::uint32_t items = 3;
    char status_tag = 'i';
    std::int32_t status;
    char seconds_tag = 'g';
    double seconds;
    char peak_tag = 'i';
    std::int32_t peak;
  };
  const Frame frame{.status = status,
                    .seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime),
                    .peak = static_cast<std::int32_t>(usage.ru_maxrss)};
  if (::write(keeper, &frame, sizeof frame) != sizeof frame) ::_exit(1);
}

// Returns 1 in a child, and 0 in the server for an order to load modules. Python's hooks around a
// fork are left out: they repair what other threads held, and the server has none.
PyObject* next_job(PyObject*, PyObject*) {
  static std::uint64_t forks = 0;
  while (true) {
    const Descriptors descriptors = receive_order();
    if (descriptors.count == 0) return PyLong_FromLong(0);
    const pid_t child = ::fork();
    if (child < 0) ::_exit(1);
    if (child == 0) {
      ::setpgid(0, 0);
      take(descriptors);
      return PyLong_FromLong(1);
    }
    for (int at = 0; at < descriptors.count; ++at) ::close(descriptors.numbers[at]);
    report_end_of(child);
    if (++forks == forks_before_code_is_copied) {
      make_code_resident(reinterpret_cast<std::uintptr_t>(&PyModuleDef_Init));
    }
  }
}

PyMethodDef methods[] = {{"next_job", next_job, takes_no_arguments, nullptr}, {}};
PyModuleDef definition{.references = 1, .name = "forking", .methods = methods};

}  // namespace

extern "C" [[gnu::visibility("default")]] PyObject* PyInit_forking() {
  return PyModuleDef_Init(&definition);
}
