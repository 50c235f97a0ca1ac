#include <cstdlib>

#include "core/base/text.h"
#include "core/judge/test_report.h"
#include "core/value/json.h"
#include "core/value/wire.h"

// A line is one frame. Lines in JSON are encoded first, which gets the fuzzer past the encoding.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace proctor;
  TestReport report("T");
  bool had_token = false;
  for (const std::string_view line : split({data, size}, '\n')) {
    std::string frame;
    try {
      frame = wire::encode(json::parse(line));
    } catch (const ValueError&) {
      frame = line;
    }
    had_token = had_token || contains(frame, wire::encode("T").substr(1));
    report.hear(frame);
    if (report.ending != TestReport::Ending::none) break;
  }
  if (!had_token && !(report.failure && report.cases.empty())) std::abort();
  return 0;
}
