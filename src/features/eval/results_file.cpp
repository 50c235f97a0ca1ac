#include "features/eval/results_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor {
namespace {

// Enough of a sample to make `result_line` and `outcome_in` a way to store an outcome.
constexpr std::string_view no_sample = R"({"": 0})";

[[noreturn]] void refuse(const std::string& path, std::string_view cause) {
  throw InputError(cat("cannot write the results to '", path, "': ", cause));
}

bool is_same_file(const std::string& path, const struct stat& file) {
  struct stat other{};
  const int result = path == "-" ? ::fstat(STDIN_FILENO, &other) : ::stat(path.c_str(), &other);
  return result == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino;
}

/// Visits each line that has its line feed, and gives what follows the last.
template <typename Visit>
std::string read_lines(const std::string& path, Visit visit) {
  const Fd file = open_input(path, "the results");
  std::string line;
  std::array<char, 65536> chunk;
  while (const ssize_t count =
             must(::read(file.get(), chunk.data(), chunk.size()), "read " + path)) {
    std::string_view rest(chunk.data(), static_cast<std::size_t>(count));
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; line.clear()) {
      line += rest.substr(0, end + 1);
      rest.remove_prefix(end + 1);
      visit(line);
    }
    line += rest;
  }
  return line;
}

std::optional<Outcome> outcome_in_line(std::string_view line, std::string_view sample) {
  try {
    return outcome_in(json::parse(line), sample);
  } catch (const ValueError&) {
    return std::nullopt;
  }
}

}  // namespace

ResultsFile::ResultsFile(std::string path, const std::vector<std::string>& inputs)
    : path_(std::move(path)) {
  if (extension(path_) == ".gz") refuse(path_, "they are not compressed; choose another name");
  struct stat status{};
  if (::stat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
    for (const std::string& input : inputs) {
      const bool is_exercise_data = is_folder(input) && extension(path_) != ".jsonl" &&
                                    is_within(real_path(path_), real_path(input));
      if (is_same_file(input, status) || is_exercise_data) refuse(path_, "it is an input file");
    }
  }
  file_.reset(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file_ || ::fstat(file_.get(), &status) != 0) refuse(path_, std::strerror(errno));
  regular_ = S_ISREG(status.st_mode);
  if (regular_ && ::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    refuse(path_, "another run is writing to it");
  }
}

ResultsFile::~ResultsFile() {
  if (draft_) ::unlink(draft_path_.c_str());
}

void ResultsFile::resume(const Spool& samples, std::size_t count) {
  if (!regular_) refuse(path_, "--resume needs a regular file");
  std::size_t line_number = 0;
  const auto foreign = [&] {
    throw InputError(cat("cannot resume: line ", line_number, " of '", path_,
                         "' is not a result for sample ", earlier_count_ + 1,
                         "; give the same samples as before, or leave out --resume"));
  };
  Spool::Position position = 0;
  const std::string torn = read_lines(path_, [&](const std::string& line) {
    ++line_number;
    kept_size_ += line.size();
    if (trim(line).empty()) return;
    const auto outcome =
        earlier_count_ < count ? outcome_in_line(line, samples.read(position)) : std::nullopt;
    if (!outcome) return foreign();
    earlier_.append(result_line(no_sample, *outcome));
    earlier_errors_ = earlier_errors_ || !outcome->status;
    position = samples.after(position);
    ++earlier_count_;
  });
  // What a killed run leaves is a start of a line; a machine that lost power may leave zeros.
  ++line_number;
  if (!torn.empty() && torn.front() != '{' && torn.front() != '\0') foreign();
  if (earlier_count_ == 0 && trim(torn).ends_with('}')) {
    const std::string sample = samples.read(0);
    if (!sample.starts_with(torn) && !outcome_in_line(torn, sample)) foreign();
  }
}

std::optional<Outcome> ResultsFile::next_earlier() {
  if (earlier_taken_ == earlier_count_) return std::nullopt;
  ++earlier_taken_;
  const std::string line =
      earlier_.read(std::exchange(next_earlier_, earlier_.after(next_earlier_)));
  std::optional<Outcome> outcome = outcome_in_line(line, no_sample);
  return outcome->status ? outcome : std::nullopt;
}

void ResultsFile::start() {
  if (!regular_) return;
  must(::ftruncate(file_.get(), static_cast<off_t>(kept_size_)), "write " + path_);
  if (!earlier_errors_) return;
  draft_path_ = real_path(path_) + ".resuming";
  struct stat status{};
  must(::fstat(file_.get(), &status), "write " + path_);
  draft_.reset(::open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                      status.st_mode & 0777U));
  if (!draft_) refuse(draft_path_, std::strerror(errno));
  ::flock(draft_.get(), LOCK_EX | LOCK_NB);
}

void ResultsFile::write(std::string_view sample, const Outcome& outcome) {
  if (++written_ <= earlier_count_ && !draft_) return;
  if (!write_all((draft_ ? draft_ : file_).get(), result_line(sample, outcome))) {
    throw_errno("write " + path_);
  }
  if (draft_ && written_ == earlier_count_) {
    must(std::rename(draft_path_.c_str(), real_path(path_).c_str()), "replace " + path_);
    file_ = std::move(draft_);
  }
}

}  // namespace proctor
