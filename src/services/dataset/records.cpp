#include "services/dataset/records.h"

#include <unistd.h>

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/byte_stream.h"
#include "services/dataset/parquet.h"
#include "services/dataset/spool.h"

namespace proctor {
namespace {

constexpr std::string_view parquet_signature = "PAR1";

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

/// The text of one record as it is read. A long one waits on disk until it is known to fit.
class RecordText {
 public:
  explicit RecordText(Bytes largest) : largest_(largest) {}

  bool is_too_large() const { return size_ > largest_.count; }

  void append(std::string_view more) {
    size_ += more.size();
    if (is_too_large()) return;
    latest_ += more;
    if (latest_.size() < most_held.count) return;
    if (!earlier_) earlier_.emplace();
    parts_.push_back(earlier_->append(latest_));
    latest_.clear();
  }

  std::string whole() && {
    if (!earlier_) return std::move(latest_);
    std::string text;
    text.reserve(size_);
    for (const Spool::Position part : parts_) text += earlier_->read(part);
    text += latest_;
    return text;
  }

 private:
  static constexpr Bytes most_held = 8_MiB;

  Bytes largest_;
  std::size_t size_ = 0;
  std::optional<Spool> earlier_;
  std::vector<Spool::Position> parts_;
  std::string latest_;
};

std::size_t line_end(std::string_view text) {
  const std::size_t feed = text.find('\n');
  return std::min(feed, text.substr(0, feed).find('\r'));
}

// What a file that starts so is, if it is of a kind that people try and that we do not read.
std::string_view other_kind(std::string_view start) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> signatures = {
      {{"PK\x03\x04", "a ZIP archive or a spreadsheet"},
       {"\x28\xB5\x2F\xFD", "compressed with zstd"},
       {"\xFD\x37zXZ", "compressed with xz"},
       {"ARROW1", "an Arrow file"},
       {"\xFF\xFF\xFF\xFF", "an Arrow file"},
       {"version https://git-lfs", "a Git LFS pointer, whose content was not fetched"}}};
  for (const auto& [signature, kind] : signatures) {
    if (start.starts_with(signature)) return kind;
  }
  const std::string_view header = start.substr(0, line_end(start));
  const bool is_table = header.find_first_of(",;\t") != std::string_view::npos &&
                        header.find_first_of("{[:") == std::string_view::npos;
  return is_table ? "a CSV table" : "";
}

class Reader {
 public:
  Reader(ByteStream& stream, const std::string& path, const ReadOptions& options,
         const std::function<void(const FileRow&)>& visit)
      : stream_(stream), path_(path), options_(options), visit_(visit) {}

  void read() {
    if (stream_.accept('[')) return read_array();
    if (const std::string_view kind = other_kind(stream_.ahead(1000)); !kind.empty()) {
      stream_.refuse(cat("it is ", kind, "; give JSON, JSON Lines or Parquet"));
    }
    for (; !stream_.ahead().empty(); stream_.skip_blanks()) {
      const std::string_view start = stream_.ahead(80).substr(0, 80);
      if (trim(start.substr(0, line_end(start))) == "{") {
        read_record(Brackets(), Layout::indented);
      } else {
        read_record(line_end, Layout::lines);
      }
    }
  }

 private:
  enum class Layout { lines, indented, array };

  [[noreturn]] void malformed(const std::string& cause) const {
    throw InputError(json::SyntaxError(cause, stream_.line, stream_.column).located(path_));
  }

  void read_array() {
    if (!stream_.accept(']')) {
      do {
        stream_.skip_blanks();
        read_record(Brackets(), Layout::array);
      } while (stream_.accept(','));
      if (!stream_.accept(']')) malformed("expected ',' or ']'");
    }
    stream_.skip_blanks();
    if (!stream_.ahead().empty()) malformed("text follows the array");
  }

  template <typename FindEnd>
  void read_record(FindEnd find_end, Layout layout) {
    const std::size_t line = stream_.line, column = stream_.column;
    const bool goes_on = layout == Layout::lines && options_.on_broken;
    const auto broken = [&](const std::string& fault, std::string_view start) {
      if (!goes_on) throw InputError(fault);
      options_.on_broken({.text = start, .line = line}, fault);
    };
    RecordText record(options_.largest);
    for (std::size_t end = std::string::npos; end == std::string::npos;) {
      const std::string_view next = stream_.ahead();
      end = next.empty() ? 0 : find_end(next);
      record.append(next.substr(0, end));
      stream_.skip(std::min(end, next.size()));
      if (record.is_too_large() && !goes_on) break;
    }
    if (record.is_too_large()) {
      return broken(cat(place(path_, line), ": a record of over ", to_string(options_.largest)),
                    "{");
    }
    const std::string text = std::move(record).whole();
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
      ++stream_.line;
      stream_.column = text.size() - at;
    }

    Value fields;
    std::string fault;
    try {
      fields = json::parse(text);
      const bool allows_list = layout == Layout::array && options_.allows_lists;
      if (!fields.is_map() && !(allows_list && fields.is_sequence())) {
        fault = cat(place(path_, line), ": expected an object, found ", describe(fields.kind()));
      }
    } catch (json::SyntaxError& error) {
      if (error.line == 1) error.column += column - 1;
      fault = error.located(path_, line);
    }
    if (fault.empty()) return visit_({std::move(fields), text, line});
    broken(fault, text);
  }

  ByteStream& stream_;
  const std::string& path_;
  const ReadOptions& options_;
  const std::function<void(const FileRow&)>& visit_;
};

bool starts_as_parquet(const Fd& file) {
  std::string start(parquet_signature.size(), '\0');
  return ::pread(file.get(), start.data(), start.size(), 0) > 0 && start == parquet_signature;
}

Fd copy_of(ByteStream& stream) {
  Fd copy = make_temporary_file();
  for (std::string_view next; !(next = stream.ahead()).empty(); stream.skip(next.size())) {
    if (!write_all(copy.get(), next)) throw_errno("write a temporary file");
  }
  return copy;
}

}  // namespace

void read_records(Fd file, const std::string& path, const ReadOptions& options,
                  const std::function<void(const FileRow&)>& visit) {
  ByteStream stream(file, path, options.largest);
  if (!stream.ahead(parquet_signature.size()).starts_with(parquet_signature)) {
    return Reader(stream, path, options, visit).read();
  }
  // Parquet is read from its end, which a pipe or gzip does not allow.
  if (!starts_as_parquet(file)) file = copy_of(stream);
  read_parquet(file, path, options.python, [&](const Fd& lines) {
    ByteStream rows(lines, path, options.largest);
    Reader(rows, path, options, visit).read();
  });
}

std::string place(std::string_view path, std::size_t line) {
  return cat(path, extension(path) == ".parquet" ? ", row " : ", line ", line);
}

}  // namespace proctor
