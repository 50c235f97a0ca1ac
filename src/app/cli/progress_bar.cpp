#include "app/cli/progress_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace proctor::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::int64_t>(seconds);
  return cat(whole / 60, whole % 60 < 10 ? ":0" : ":", whole % 60);
}

}  // namespace

ProgressBar::ProgressBar(std::size_t total)
    : total_(total), on_terminal_(::isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb") {}

void ProgressBar::draw(std::size_t done, std::string_view note, std::size_t free) {
  if (!on_terminal_) return;
  constexpr std::size_t bar_width = 24;
  const std::size_t filled = bar_width * done / std::max<std::size_t>(total_, 1);
  std::string line = cat('[', std::string(filled, '#'), std::string(bar_width - filled, '.'), "] ",
                         done, '/', total_, note.empty() ? "" : "  ", note);
  if (done > free) {
    const double rate = static_cast<double>(done - free) / Seconds(Clock::now() - start_).count();
    line += cat("  ", fixed(rate, rate < 10 ? 1 : 0), "/s  ",
                clock_time(static_cast<double>(total_ - done) / rate), " left");
  }
  // A line that wraps could not be drawn over.
  write_all(STDERR_FILENO, cat(wipe_line, line.substr(0, terminal_width() - 1)));
  drawn_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(drawn_, false)) write_all(STDERR_FILENO, wipe_line);
}

}  // namespace proctor::cli
