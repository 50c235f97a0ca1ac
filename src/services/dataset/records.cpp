#include "services/dataset/records.h"

#include <fcntl.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor {
namespace {

constexpr unsigned chunk_size = 1U << 16U;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The bytes of a file after decompression, with a look at those that come next.
class Stream {
 public:
  Stream(const Fd& file, const std::string& path, Bytes largest)
      : path_(path),
        file_(::gzdopen(must(::fcntl(file.get(), F_DUPFD_CLOEXEC, 0), "read " + path), "rb")) {
    if (!file_) throw_errno("read " + path);
    const std::string_view start = ahead(2);
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
      while (fill()) {
        if (buffer_.size() > largest.count) refuse("it is too large for UTF-16; save it as UTF-8");
      }
      buffer_ = without_bom(std::move(buffer_));
    }
    if (ahead(4).starts_with("PAR1")) refuse("it is a Parquet file; convert it to JSON Lines");
  }

  /// At least `size` bytes, unless the file ends first.
  std::string_view ahead(std::size_t size = 1) {
    while (buffer_.size() - at_ < size && fill()) continue;
    return std::string_view(buffer_).substr(at_);
  }

  void skip(std::size_t size) {
    at_ += size;
    column += size;
  }

  /// Also skips byte order marks, which files that were joined have in the middle.
  void skip_blanks() {
    while (true) {
      const std::string_view next = ahead(3);
      if (next.starts_with(byte_order_mark)) {
        at_ += byte_order_mark.size();
      } else if (next.starts_with(' ') || next.starts_with('\t') || next.starts_with("\r\n")) {
        skip(1);
      } else if (next.starts_with('\n') || next.starts_with('\r')) {
        skip(1);
        ++line;
        column = 1;
      } else {
        return;
      }
    }
  }

  bool accept(char mark) {
    skip_blanks();
    const bool found = ahead().starts_with(mark);
    if (found) skip(1);
    return found;
  }

  std::size_t line = 1, column = 1;

 private:
  struct Close {
    void operator()(gzFile file) const { ::gzclose(file); }
  };

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(cat("cannot read '", path_, "': ", cause));
  }

  bool fill() {
    buffer_.erase(0, std::exchange(at_, 0));
    const std::size_t kept = buffer_.size();
    buffer_.resize(kept + chunk_size);
    const int count = ::gzread(file_.get(), &buffer_[kept], chunk_size);
    int error = Z_OK;
    ::gzerror(file_.get(), &error);
    if (error == Z_ERRNO) refuse(std::strerror(errno));
    if (error != Z_OK || count < 0) refuse("its gzip data is damaged or cut short");
    buffer_.resize(kept + static_cast<std::size_t>(count));
    return count > 0;
  }

  const std::string& path_;
  std::unique_ptr<gzFile_s, Close> file_;
  std::string buffer_;
  std::size_t at_ = 0;
};

/// Finds where a value that may span lines ends. The parser decides whether it is well formed.
class Brackets {
 public:
  /// The length of the part of `text` that completes the value, or npos.
  std::size_t operator()(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char next = text[at];
      if (in_string_) {
        if (next == '\n') return at;
        in_string_ = escaped_ || next != '"';
        escaped_ = !escaped_ && next == '\\';
      } else if (next == '"') {
        in_string_ = true;
      } else if (next == '{' || next == '[') {
        ++depth_;
      } else if (next == '}' || next == ']' || next == ',') {
        if (depth_ == 0) return at;
        if (next != ',' && --depth_ == 0) return at + 1;
      }
    }
    return std::string_view::npos;
  }

 private:
  std::size_t depth_ = 0;
  bool in_string_ = false, escaped_ = false;
};

std::size_t line_end(std::string_view text) {
  const std::size_t feed = text.find('\n');
  return std::min(feed, text.substr(0, feed).find('\r'));
}

class Reader {
 public:
  Reader(const Fd& file, const std::string& path, Bytes largest,
         const std::function<void(const FileRow&)>& visit)
      : stream_(file, path, largest), path_(path), largest_(largest), visit_(visit) {}

  void read() {
    if (stream_.accept('[')) return read_array();
    for (; !stream_.ahead().empty(); stream_.skip_blanks()) {
      const std::string_view start = stream_.ahead(80).substr(0, 80);
      if (trim(start.substr(0, line_end(start))) == "{") {
        read_record(Brackets());
      } else {
        read_record(line_end);
      }
    }
  }

 private:
  [[noreturn]] void malformed(const std::string& cause) const {
    throw InputError(json::SyntaxError(cause, stream_.line, stream_.column).located(path_));
  }

  void read_array() {
    if (!stream_.accept(']')) {
      do {
        stream_.skip_blanks();
        read_record(Brackets());
      } while (stream_.accept(','));
      if (!stream_.accept(']')) malformed("expected ',' or ']'");
    }
    stream_.skip_blanks();
    if (!stream_.ahead().empty()) malformed("text follows the array");
  }

  template <typename FindEnd>
  void read_record(FindEnd find_end) {
    const std::size_t line = stream_.line, column = stream_.column;
    std::string text;
    for (std::size_t end = std::string::npos; end == std::string::npos;) {
      const std::string_view next = stream_.ahead();
      end = next.empty() ? 0 : find_end(next);
      text += next.substr(0, end);
      stream_.skip(std::min(end, next.size()));
      if (text.size() > largest_.count) {
        throw InputError(cat(place(path_, line), ": a record of over ", to_string(largest_)));
      }
    }
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
      ++stream_.line;
      stream_.column = text.size() - at;
    }

    Value fields;
    try {
      fields = json::parse(text);
    } catch (json::SyntaxError& error) {
      if (error.line == 1) error.column += column - 1;
      throw InputError(error.located(path_, line));
    }
    if (!fields.is_map()) {
      throw InputError(
          cat(place(path_, line), ": expected an object, found ", describe(fields.kind())));
    }
    visit_({std::move(fields), text, line});
  }

  Stream stream_;
  const std::string& path_;
  Bytes largest_;
  const std::function<void(const FileRow&)>& visit_;
};

}  // namespace

void read_records(Fd file, const std::string& path, Bytes largest,
                  const std::function<void(const FileRow&)>& visit) {
  Reader reader(file, path, largest, visit);
  file.reset();
  reader.read();
}

std::string place(std::string_view path, std::size_t line) { return cat(path, ", line ", line); }

}  // namespace proctor
