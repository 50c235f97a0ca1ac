#include <cstdint>
#include <cstdlib>

#include "core/base/calendar.h"
#include "services/http/server/target.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor::server;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  Request request;
  parse_target(text, request);
  for (const std::string_view segment : path_segments(request.path)) {
    if (segment.empty() || percent_decode(segment).size() > segment.size()) std::abort();
  }
  const auto time = proctor::calendar::from_iso(text);
  const bool has_four_digit_year = time >= 0 && time < proctor::calendar::from_iso("9999-01-01");
  if (has_four_digit_year && proctor::calendar::from_iso(proctor::calendar::to_iso(*time)) != time)
    std::abort();
  return 0;
}
