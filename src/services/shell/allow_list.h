#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace proctor::shell {

struct Authority {
  std::string host;  ///< In lower case; an address is in its usual form, without brackets.
  int port = 0;      ///< 0 if none was given.
};

/// Reads "name", "name:80", "10.0.0.1:80", "[::1]:80" or "::1".
std::optional<Authority> parse_authority(std::string_view text);

/// Whether a numeric address belongs to the internet at large: not to this machine, a private or
/// link-local network, or a special range. IPv6 forms that wrap an IPv4 address are not public.
bool is_public_address(const std::string& address);

/// What a session may connect to.
class AllowList {
 public:
  /// Entries are hosts, "*.domain" or "*", each with or without a port. Throws InputError.
  explicit AllowList(const std::vector<std::string>& entries, int closed_port = 0);

  /// Whether an entry is exactly this host.
  bool names(std::string_view host) const;

  // Each gives the reason for a refusal, or "".
  std::string check_host(const Authority& target) const;
  /// For an address that the host has resolved to.
  std::string check_address(const Authority& target, const std::string& address) const;

 private:
  bool lists(std::string_view host, int port) const;

  std::vector<Authority> entries_;
  int closed_port_;
};

}  // namespace proctor::shell
