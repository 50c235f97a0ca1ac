#include "core/language/native/workshop.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "core/base/cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/language/compiled.h"
#include "core/language/guest_files.h"
#include "core/language/native/shelf.h"

namespace proctor::native {
namespace {

using Cause = sandbox::Exit::Cause;
using Event = sandbox::Supervisor::Event;

constexpr Seconds trusted_time{600};
constexpr Bytes disk = 512_MiB;

sandbox::Finished perform(sandbox::Box& box, Step step, Seconds time) {
  const std::string keep = ".keep";
  step.files.push_back({cat(Workshop::out, '/', keep), ""});
  sandbox::Finished finished = run_to_end(box,
                                          {.command = std::move(step.command),
                                           .files = std::move(step.files),
                                           .memory = compiled::compile_memory,
                                           .collect = Workshop::out,
                                           .environment = std::move(step.environment)},
                                          time);
  std::erase_if(finished.exit.files, [&](const File& file) { return file.name == keep; });
  return finished;
}

// Without the lines that only lead through the judge's own files.
std::string diagnostics(const sandbox::Finished& finished) {
  const std::string all = finished.errors + finished.output;
  Words lines;
  for (const std::string_view line : split(all, '\n')) {
    const bool trail = contains(line, "from ") && contains(line, ".proctor-");
    if (!trail) lines.emplace_back(line);
  }
  return std::string(trim(join(lines, "\n")));
}

// The keeper does not see how a compiler's own children end, so this asks gcc, Go and rustc.
bool tells_of_a_kill(const sandbox::Finished& finished) {
  constexpr std::array marks = {"Killed signal terminated",
                                "Terminated signal terminated",
                                "terminated with signal",
                                "signal: killed",
                                "signal: terminated",
                                "SIGKILL",
                                "SIGTERM"};
  if (finished.succeeded()) return false;
  const std::string said = diagnostics(finished);
  return std::ranges::any_of(marks, [&](const char* mark) { return contains(said, mark); });
}

}  // namespace

void append(Words& to, const Words& more) { to.insert(to.end(), more.begin(), more.end()); }

std::string driver_text(std::string_view name) {
  static const std::vector<File> files = guest_files("native");
  const auto found = std::ranges::find(files, name, &File::name);
  if (found == files.end()) throw JudgeError(cat(name, " was not built into the program"));
  return found->content;
}

Workshop::Workshop(sandbox::BoxSpec spec, std::string toolchain_stamp)
    : spec_(std::move(spec)), toolchain_stamp_(std::move(toolchain_stamp)) {
  spec_.disk = disk;
  spec_.stack = 64_MiB;
}

// The cache may be deleted at any time, and a box would go on showing the deleted folder.
sandbox::Box& Workshop::box() {
  const std::string folder = shelf::folder();
  struct stat status{};
  ::stat(folder.c_str(), &status);
  const std::string identity = cat(folder, ':', status.st_ino);
  if (std::exchange(shelf_identity_, identity) != identity) {
    sandbox::BoxSpec spec = spec_;
    spec.visible.push_back(folder);
    box_.emplace(spec);
  }
  return *box_;
}

void Workshop::begin(Seconds time) {
  time_ = time;
  spent_ = {};
  entries_in_use_.clear();
}

Products Workshop::run(Step step) {
  sandbox::Finished finished = perform(box(), step, time_ - spent_);
  // Only once, since the source can make a compiler print anything.
  if (tells_of_a_kill(finished)) finished = perform(box(), std::move(step), time_ - spent_);
  spent_ += finished.usage.cpu;
  if (finished.succeeded()) return {std::move(finished.exit.files)};
  if (!std::ranges::all_of(entries_in_use_, exists)) {
    throw JudgeError("the cache was deleted while a compiler used it");
  }
  const auto ran_away = [](std::string why) { return Products{{}, std::move(why), true}; };
  if (finished.event == Event::time_limit) {
    return ran_away("the compiler did not finish within " + to_string(time_));
  }
  if (finished.exit.cause == Cause::disk_limit) {
    return ran_away("the compiler wrote more than " + to_string(disk));
  }
  if (finished.event != Event::ended || finished.exit.cause != Cause::exited) {
    return ran_away(compiled::gave_up(finished.event, finished.exit, finished.errors).message);
  }
  return {.error = diagnostics(finished)};
}

std::string Workshop::key_of(const Step& step) const {
  std::string key = cat(toolchain_stamp_, join(step.command, "\n"), join(step.environment, "\n"));
  for (const File& file : step.files) key += cat(file.name, sha256(file.content));
  return key;
}

std::string Workshop::shelved(const Step& step) {
  return entries_in_use_.emplace_back(shelf::entry(key_of(step), [&] {
    sandbox::Finished finished = perform(box(), step, trusted_time);
    if (!finished.succeeded()) {
      throw JudgeError(
          cat("the compiler fails on proctor's own files: ", shorten(diagnostics(finished), 2000)));
    }
    return std::move(finished.exit.files);
  }));
}

std::optional<std::string> Workshop::shelved_if_repeated(const Step& step) {
  const std::string key = key_of(step);
  if (std::ranges::count(failed_keys_, key) > 0) return std::nullopt;
  if (!shelf::has(key) && !cache::load("wanted", key)) {
    cache::store("wanted", key, "");
    return std::nullopt;
  }
  try {
    return shelved(step);
  } catch (const JudgeError&) {
    failed_keys_.push_back(key);
    return std::nullopt;
  }
}

}  // namespace proctor::native
