#include <cstdint>

#include "core/base/error.h"
#include "services/dataset/format.h"
#include "services/dataset/problem.h"
#include "services/dataset/records.h"

// Whatever a file holds, reading it and its problems throws nothing but InputError.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor;
  const std::string_view content(reinterpret_cast<const char*>(data), size);
  if (content.starts_with("PAR1")) return 0;  // pyarrow reads that.
  try {
    read_records(make_sealed_file(content), "fuzz", {64_KiB},
                 [](const FileRow& record) { read_problem(record.fields); });
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
