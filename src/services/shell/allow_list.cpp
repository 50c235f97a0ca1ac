#include "services/shell/allow_list.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::shell {
namespace {

struct Block {
  std::uint32_t first;  ///< Of an IPv6 address, its first 32 bits.
  unsigned bits;

  bool holds(std::uint32_t address) const { return (address ^ first) >> (32 - bits) == 0; }
};

constexpr Block special_ipv4[] = {
    {0x00000000, 8},   // This network
    {0x0A000000, 8},   // Private
    {0x64400000, 10},  // Carrier-grade NAT
    {0x7F000000, 8},   // Loopback
    {0xA83F8110, 32},  // Azure's platform address
    {0xA9FE0000, 16},  // Link-local
    {0xAC100000, 12},  // Private
    {0xC0000000, 24},  // Protocol assignments
    {0xC0000200, 24},  // Documentation
    {0xC0586300, 24},  // 6to4 relays
    {0xC0A80000, 16},  // Private
    {0xC6120000, 15},  // Benchmarking
    {0xC6336400, 24},  // Documentation
    {0xCB007100, 24},  // Documentation
    {0xE0000000, 3},   // Multicast, reserved, broadcast
};

constexpr Block global_ipv6{0x20000000, 3};
constexpr Block special_ipv6[] = {
    {0x20010000, 23},  // Protocol assignments, such as Teredo
    {0x20010DB8, 32},  // Documentation
    {0x20020000, 16},  // 6to4
    {0x3FFF0000, 20},  // Documentation
};

std::optional<std::string> usual_ipv6(std::string_view text) {
  in6_addr address{};
  std::array<char, INET6_ADDRSTRLEN> usual{};
  if (::inet_pton(AF_INET6, std::string(text).c_str(), &address) != 1) return std::nullopt;
  return ::inet_ntop(AF_INET6, &address, usual.data(), usual.size());
}

bool is_host_name(std::string_view name) {
  const auto fits = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  return name.size() <= 253 && std::ranges::all_of(split(name, '.'), [&](std::string_view label) {
           return !label.empty() && std::ranges::all_of(label, fits);
         });
}

Authority parse_entry(std::string_view entry) {
  // The star is read as if it were a label.
  const bool wild = entry == "*" || entry.starts_with("*.") || entry.starts_with("*:");
  std::optional<Authority> parsed = parse_authority(wild ? cat('x', entry.substr(1)) : cat(entry));
  if (!parsed) {
    throw InputError(cat("--allow-host takes a host such as example.com, *.example.com or ",
                         "127.0.0.1:8080, not '", printable(entry), '\''));
  }
  if (wild) parsed->host[0] = '*';
  return *parsed;
}

}  // namespace

std::optional<Authority> parse_authority(std::string_view text) {
  if (const auto bare = usual_ipv6(text)) return Authority{*bare};
  Authority parsed;
  if (const std::size_t colon = text.rfind(':'); colon != text.npos && !text.ends_with(']')) {
    const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), parsed.port);
    if (end != text.end() || parsed.port < 1 || parsed.port > 65535) return std::nullopt;
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) {
    parsed.host = usual_ipv6(text.substr(1, text.size() - 2)).value_or("");
  } else {
    if (text.ends_with('.')) text.remove_suffix(1);
    if (is_host_name(text)) parsed.host = lower(text);
  }
  return parsed.host.empty() ? std::nullopt : std::optional(parsed);
}

bool is_public_address(const std::string& address) {
  std::array<std::uint32_t, 4> words{};
  const auto holds = [&](const Block& block) { return block.holds(ntohl(words[0])); };
  if (::inet_pton(AF_INET, address.c_str(), words.data()) == 1) {
    return std::ranges::none_of(special_ipv4, holds);
  }
  return ::inet_pton(AF_INET6, address.c_str(), words.data()) == 1 && holds(global_ipv6) &&
         std::ranges::none_of(special_ipv6, holds);
}

AllowList::AllowList(const std::vector<std::string>& entries, int closed_port)
    : closed_port_(closed_port) {
  for (const std::string& list : entries) {
    for (const std::string_view entry : split(list, ',')) {
      entries_.push_back(parse_entry(trim(entry)));
    }
  }
}

bool AllowList::names(std::string_view host) const {
  return std::ranges::count(entries_, host, &Authority::host) > 0;
}

bool AllowList::lists(std::string_view host, int port) const {
  return std::ranges::any_of(entries_, [&](const Authority& entry) {
    return entry.host == host && (entry.port == 0 || entry.port == port);
  });
}

std::string AllowList::check_host(const Authority& target) const {
  if (lists(target.host, target.port) || lists("*", target.port)) return "";
  for (std::size_t dot = 0; (dot = target.host.find('.', dot + 1)) != std::string::npos;) {
    if (lists('*' + target.host.substr(dot), target.port)) return "";
  }
  return cat("the session may not reach ", target.host, " port ", target.port,
             "; to allow it, start proctor with --allow-host ", target.host);
}

std::string AllowList::check_address(const Authority& target, const std::string& address) const {
  if (is_public_address(address)) return "";
  if (target.port == closed_port_) return cat("port ", target.port, " is proctor's own");
  const bool loopback = address == "127.0.0.1" || address == "::1";
  if (lists(address, target.port) || (loopback && lists("localhost", target.port))) return "";
  return cat(target.host, " has the private address ", address,
             "; to allow it, start proctor with --allow-host ", address);
}

}  // namespace proctor::shell
