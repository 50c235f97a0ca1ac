#include "core/base/digest.h"

#include <nettle/sha2.h>
#include <sys/random.h>

#include <array>
#include <cstdint>
#include <span>

#include "core/base/error.h"

namespace proctor {
namespace {

std::string hexadecimal(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string out;
  for (const unsigned byte : bytes) {
    out += digits[byte >> 4U];
    out += digits[byte & 15U];
  }
  return out;
}

}  // namespace

std::string sha256(std::string_view data) {
  sha256_ctx context{};
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_init(&context);
  sha256_update(&context, data.size(), reinterpret_cast<const std::uint8_t*>(data.data()));
  sha256_digest(&context, digest.size(), digest.data());
  return hexadecimal(digest);
}

std::string random_token() {
  std::array<std::uint8_t, 16> bytes{};
  must(::getrandom(bytes.data(), bytes.size(), 0), "get random bytes");
  return hexadecimal(bytes);
}

}  // namespace proctor
