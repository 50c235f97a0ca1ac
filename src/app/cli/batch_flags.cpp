#include "app/cli/batch_flags.h"

#include <sys/stat.h>

#include "core/base/text.h"
#include "core/base/workers.h"

namespace proctor::cli {

void BatchFlags::declare(Flags& flags) {
  flags.repeated("--problems", "FILE|DIR", problems,
                 "A data set as JSON, JSON Lines or Parquet, or a folder of exercises (required)");
  flags.option("--format", "NAME", format, "Of the problems (told from their fields)");
  flags.option("--jobs", "N", jobs, "How many to judge at once (one for each usable processor)");
  flags.option("--tolerance", "1e-6", tolerance,
               "Absolute or relative error allowed where the tests are plain data");
  judging.declare(flags);
}

std::size_t BatchFlags::job_count() const { return parse_jobs(jobs); }

std::size_t parse_jobs(const std::optional<std::string>& text) {
  constexpr std::size_t most_jobs = 1024;
  return text ? parse_count("--jobs", *text, most_jobs) : usable_processors();
}

PrepareOptions BatchFlags::preparation() const {
  if (!tolerance) return {};
  const double number = parse_number("--tolerance", *tolerance);
  if (number < 0) throw InputError("--tolerance must not be negative");
  return {number};
}

ProblemSetOptions BatchFlags::reading() const {
  if (problems.empty()) throw InputError("--problems is required");
  for (const std::string& path : problems) {
    if (!exists(path)) open_input(path, "the problems");
  }
  return {.format = format_named(format.value_or("")), .python = judging.python.value_or("")};
}

JudgeOptions BatchFlags::options() const {
  JudgeOptions options = judging.options();
  options.batch = true;
  for (const std::string& path : problems) hide(options, path);
  return options;
}

std::size_t parse_count(std::string_view flag, std::string_view text, std::size_t most) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count == 0 || count > most) {
    throw InputError(cat(flag, " takes a whole number from 1 to ", most, ", not '", text, '\''));
  }
  return count;
}

void hide(JudgeOptions& options, const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
    options.hidden.push_back(path);
  }
}

std::string counted(std::size_t count, std::string_view noun) {
  return cat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace proctor::cli
