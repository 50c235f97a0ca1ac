#include <cstdint>

#include "core/base/error.h"
#include "services/dataset/problem.h"
#include "services/dataset/records.h"

// Whatever a file holds, reading it and its problems throws nothing but InputError.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor;
  try {
    read_records(make_sealed_file({reinterpret_cast<const char*>(data), size}), "fuzz", 64_KiB,
                 [](const FileRow& record) { read_problem(record.fields); });
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
