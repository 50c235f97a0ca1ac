#include "services/shell/archive.h"

#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::shell {
namespace {

constexpr std::size_t block = 512;
constexpr std::size_t name_field = 100;
constexpr std::size_t chunk_size = 65536;

using Write = std::function<bool(std::string_view)>;

class Gzip {
 public:
  explicit Gzip(const Write& write) : write_(write) {
    constexpr int with_gzip_header = 16;
    if (::deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header,
                       MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw JudgeError("cannot start to compress");
    }
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { ::deflateEnd(&stream_); }

  bool wanted() const { return wanted_; }

  void add(std::string_view bytes, int flush = Z_NO_FLUSH) {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    do {
      std::array<char, chunk_size> out;
      stream_.next_out = reinterpret_cast<Bytef*>(out.data());
      stream_.avail_out = out.size();
      ::deflate(&stream_, flush);
      wanted_ = wanted_ && write_({out.data(), out.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  void pad(std::uint64_t size) { add(std::string((block - size % block) % block, '\0')); }

 private:
  const Write& write_;
  z_stream stream_{};
  bool wanted_ = true;
};

// In GNU's format, where a long name goes ahead in an entry of its own.
void add_header(Gzip& out, const Entry& entry, char type) {
  for (const auto& [text, kind] : {std::pair{&entry.name, 'L'}, {&entry.target, 'K'}}) {
    if (text->size() < name_field) continue;
    add_header(out, {.name = "././@LongLink", .size = text->size() + 1}, kind);
    out.add(*text + '\0');
    out.pad(text->size() + 1);
  }
  std::string header(block, '\0');
  const auto put_number = [&](std::size_t at, std::size_t digits, std::uint64_t number) {
    for (; digits > 0; number /= 8) header[at + --digits] = static_cast<char>('0' + number % 8);
  };
  entry.name.copy(header.data(), name_field);
  put_number(100, 7, entry.permissions);
  put_number(108, 7, 0);  // The owner and the group.
  put_number(116, 7, 0);
  put_number(124, 11, type == '2' || type == '5' ? 0 : entry.size);
  put_number(136, 11,
             static_cast<std::uint64_t>(std::chrono::system_clock::to_time_t(entry.modified)));
  header.replace(148, 8, 8, ' ');
  header[156] = type;
  entry.target.copy(header.data() + 157, name_field);
  header.replace(257, 7, "ustar  ");
  put_number(148, 6,
             std::accumulate(header.begin(), header.end(), 0U,
                             [](unsigned sum, unsigned char byte) { return sum + byte; }));
  header[154] = '\0';
  out.add(header);
}

// Exactly the size in the header, even if the file has changed since.
void add_file(Gzip& out, const Entry& entry, const Fd& file) {
  add_header(out, entry, '0');
  for (std::uint64_t left = entry.size; left > 0 && out.wanted();) {
    std::string chunk(std::min<std::uint64_t>(left, chunk_size), '\0');
    const ssize_t count = must(::read(file.get(), chunk.data(), chunk.size()), "read a file");
    if (count > 0) chunk.resize(static_cast<std::size_t>(count));
    out.add(chunk);
    left -= chunk.size();
  }
  out.pad(entry.size);
}

}  // namespace

void write_archive(const Workspace& files, const std::string& folder,
                   const std::vector<Entry>& entries, const Write& write) {
  Gzip out(write);
  for (const Entry& entry : entries) {
    if (!out.wanted()) return;
    if (entry.type == Entry::Type::folder) add_header(out, entry, '5');
    if (entry.type == Entry::Type::link) add_header(out, entry, '2');
    if (entry.type != Entry::Type::file) continue;
    try {
      add_file(out, entry, files.open(cat(folder, '/', entry.name)));
    } catch (const FileError&) {
      continue;
    }
  }
  out.add(std::string(2 * block, '\0'), Z_FINISH);
}

}  // namespace proctor::shell
