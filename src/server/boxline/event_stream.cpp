#include "server/boxline/event_stream.h"

#include "base/text.h"
#include "value/json.h"

namespace proctor::server::boxline {

std::string as_event(const Value& event) { return cat("data: ", json::write(event), "\n\n"); }

Response event_stream(const Request& request, EventSource source) {
  return {.content_type = "text/event-stream",
          .headers = {{"cache-control", "no-cache"}},
          .stream = [&request, source = std::move(source)](Stream& stream) {
            Heartbeat heartbeat;
            for (bool open = true; open && !request.client_gone();) {
              std::string events = heartbeat.due() ? ": ping\n\n" : "";
              open = source(events, Seconds(0.25));
              if (!stream.write(events)) return;
            }
          }};
}

}  // namespace proctor::server::boxline
