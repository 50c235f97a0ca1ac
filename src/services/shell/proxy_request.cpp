#include "services/shell/proxy_request.h"

#include <span>

#include "core/base/text.h"
#include "services/http/url.h"

namespace proctor::shell {

std::optional<ProxyRequest> parse_proxy_request(std::string_view head) {
  const std::vector<std::string_view> lines = split(head, '\n');
  const std::vector<std::string_view> words = split(trim(lines.at(0)), ' ');
  if (words.size() != 3 || !words[2].starts_with("HTTP/1.")) return std::nullopt;
  if (words[0] == "CONNECT") {
    const std::optional<Authority> target = parse_authority(words[1]);
    if (!target || target->port == 0) return std::nullopt;
    return ProxyRequest{*target};
  }

  const std::optional<http::Url> url = http::parse_url(words[1]);
  if (!url || url->scheme != "http" || url->has_user) return std::nullopt;
  std::optional<Authority> target = parse_authority(url->authority);
  if (!target) return std::nullopt;
  if (target->port == 0) target->port = 80;

  // One request a connection, as the client's next one could be for another host.
  std::string forwarded = cat(words[0], ' ', url->path, url->query, ' ', words[2],
                              "\r\nHost: ", url->authority, "\r\nConnection: close\r\n");
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const std::string name = lower(trim(line.substr(0, line.find(':'))));
    if (name.empty() || name == "host" || name == "connection" || name.starts_with("proxy-")) {
      continue;
    }
    forwarded += cat(trim(line), "\r\n");
  }
  return ProxyRequest{*target, forwarded + "\r\n"};
}

}  // namespace proctor::shell
