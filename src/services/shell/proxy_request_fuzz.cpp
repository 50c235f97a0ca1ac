#include <cstdint>
#include <cstdlib>

#include "services/shell/proxy_request.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace proctor::shell;
  const auto request = parse_proxy_request({reinterpret_cast<const char*>(data), size});
  if (!request) return 0;
  // The host goes into a status line and to the resolver, so it must be a plain one.
  const auto again = parse_authority(request->target.host);
  if (!again || again->host != request->target.host || request->target.port == 0) std::abort();
  return 0;
}
