#include "services/dataset/packed.h"

#include <zlib.h>

#include <array>
#include <memory>
#include <optional>

#include "core/base/text.h"
#include "core/value/value.h"

namespace proctor {
namespace {

std::string from_base64(std::string_view text) {
  static constexpr auto digits = [] {
    constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> table{};
    table.fill(64);
    for (std::uint8_t at = 0; at < 64; ++at) table[static_cast<unsigned char>(alphabet[at])] = at;
    return table;
  }();
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  unsigned pending = 0, bits = 0;
  for (const char letter : text) {
    if (letter == '=' || letter == '\n' || letter == '\r') continue;
    const unsigned digit = digits[static_cast<unsigned char>(letter)];
    if (digit == 64) throw ValueError("the packed text is not base 64");
    pending = pending << 6U | digit;
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(pending >> bits);
  }
  return bytes;
}

template <typename Take>
void inflate_chunks(std::string& compressed, Take take) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(compressed.data()),
                  .avail_in = static_cast<uInt>(compressed.size())};
  if (::inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> closer(&stream, ::inflateEnd);
  std::array<char, 65536> chunk;
  for (int state = Z_OK; state != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    state = ::inflate(&stream, Z_NO_FLUSH);
    if (state != Z_OK && state != Z_STREAM_END) {
      throw ValueError("the packed text is damaged or cut short");
    }
    take(std::string_view(chunk.data(), chunk.size() - stream.avail_out));
  }
}

// A long text is measured first, so that one past the limit is refused without being held.
std::string decompress(std::string compressed, Bytes largest) {
  constexpr Bytes most_unmeasured = 16_MiB;
  std::string bytes;
  std::size_t size = 0;
  inflate_chunks(compressed, [&](std::string_view chunk) {
    size += chunk.size();
    if (size > largest.count)
      throw ValueError("the packed text unpacks to over " + to_string(largest));
    if (size <= most_unmeasured.count) bytes += chunk;
  });
  if (bytes.size() == size) return bytes;
  bytes.clear();
  bytes.reserve(size);
  inflate_chunks(compressed, [&](std::string_view chunk) { bytes += chunk; });
  return bytes;
}

std::string_view take(std::string_view& rest, std::uint64_t size) {
  if (size > rest.size()) throw ValueError("the pickle is cut short");
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

std::string_view take_counted(std::string_view& rest, std::size_t width) {
  std::uint64_t size = 0;
  const std::string_view count = take(rest, width);
  while (width > 0) size = size << 8U | static_cast<unsigned char>(count[--width]);
  return take(rest, size);
}

}  // namespace

std::string_view pickled_text(std::string_view pickle) {
  std::optional<std::string_view> text;
  while (true) {
    const char code = take(pickle, 1).front();
    if (code == '.' && text) return *text;
    if (code == '\x80' || code == 'q') {  // PROTO, BINPUT
      take(pickle, 1);
    } else if (code == '\x95') {  // FRAME
      take(pickle, 8);
    } else if (!text && (code == '\x8c' || code == 'X' || code == '\x8d')) {  // The BINUNICODEs
      text = take_counted(pickle, code == '\x8c' ? 1 : code == 'X' ? 4 : 8);
    } else if (code != '\x94') {  // MEMOIZE
      throw ValueError("the pickle holds something other than one string");
    }
  }
}

std::string unpack_text(std::string_view packed, Bytes largest) {
  std::string bytes = decompress(from_base64(packed), largest);
  if (bytes.starts_with('[')) return bytes;  // Some copies of the data leave the pickle out.
  const std::string_view text = pickled_text(bytes);
  const std::size_t start = text.data() - bytes.data();
  bytes.resize(start + text.size());
  return std::move(bytes.erase(0, start));
}

}  // namespace proctor
