#include "services/http/server/guard.h"

#include <arpa/inet.h>
#include <nettle/memops.h>

#include "core/base/text.h"

namespace proctor::server {
namespace {

bool has_key(const Request& request, std::string_view key) {
  const auto same = [&](std::string_view given) {
    return given.size() == key.size() && ::memeql_sec(given.data(), key.data(), key.size()) != 0;
  };
  constexpr std::string_view scheme = "bearer ";
  const std::string_view credentials = request.header("authorization");
  return same(request.header("x-api-key")) ||
         (lower(credentials.substr(0, scheme.size())) == scheme &&
          same(trim(credentials.substr(scheme.size()))));
}

std::string_view without_port(std::string_view authority) {
  const std::size_t colon = authority.rfind(':');
  return authority.ends_with(']') ? authority : authority.substr(0, colon);
}

bool same_origin(std::string_view origin, std::string_view host) {
  const std::size_t scheme_end = origin.find("://");
  return scheme_end != std::string_view::npos &&
         lower(origin.substr(scheme_end + 3)) == lower(host);
}

}  // namespace

bool is_loopback_name(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::string name = lower(host);
  if (name == "localhost" || name.ends_with(".localhost")) return true;
  in_addr four{};
  if (::inet_pton(AF_INET, name.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24U == 127;
  in6_addr six{};
  return ::inet_pton(AF_INET6, name.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
}

void Guard::admit(const Request& request, bool needs_key) const {
  const std::string_view host = request.header("host");
  if (!open && !key.empty()) {
    if (has_key(request, key)) return;
    if (needs_key) {
      throw HttpError(401, "unauthorized",
                      "the API key is missing or wrong: send the server's PROCTOR_API_KEY as "
                      "x-api-key or as a bearer token");
    }
  } else if (!open && !host.empty() && !is_loopback_name(without_port(host))) {
    // A web page can point a name of its own at 127.0.0.1.
    throw HttpError(403, "forbidden",
                    cat("this server has no key, so it does not answer to the name '",
                        shorten(host, 100), "': set PROCTOR_API_KEY, or pass --no-auth"));
  }
  const std::string_view origin = request.header("origin");
  if (!origin.empty() && !same_origin(origin, host)) {
    throw HttpError(403, "forbidden",
                    cat("pages from '", shorten(origin, 100), "' may not use this server"));
  }
}

}  // namespace proctor::server
