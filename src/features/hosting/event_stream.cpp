#include "features/hosting/event_stream.h"

#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::hosting {

std::string as_event(const Value& event) { return cat("data: ", json::write(event), "\n\n"); }

server::Response event_stream(const server::Request& request, EventSource source) {
  return {.content_type = "text/event-stream",
          .headers = {{"cache-control", "no-cache"}},
          .stream = [&request, source = std::move(source)](server::Stream& stream) {
            Heartbeat heartbeat;
            for (bool open = true; open && !request.client_gone();) {
              std::string events = heartbeat.due() ? ": ping\n\n" : "";
              open = source(events, Seconds(0.25));
              if (!stream.write(events)) return;
            }
          }};
}

}  // namespace proctor::hosting
