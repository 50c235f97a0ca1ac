#include "features/review/static/ruff.h"

#include <unistd.h>

#include "core/base/text.h"
#include "core/language/language.h"
#include "core/value/json.h"

namespace proctor::static_review {
namespace {

constexpr Seconds longest_run{60};
constexpr Bytes largest_report = 64_MiB;
constexpr std::size_t most_idle_boxes = 4;

// A version manager's script would not find its program from inside the sandbox.
bool is_binary(const std::string& path) {
  if (is_folder(path) || ::access(path.c_str(), X_OK | R_OK) != 0) return false;
  std::array<char, 4> start{};
  return ::read(open_input(path, "ruff").get(), start.data(), start.size()) == 4 &&
         std::string_view(start.data(), start.size()) == "\177ELF";
}

std::string find_ruff() {
  const std::string own = parent(real_path("/proc/self/exe")), search_path = environment("PATH");
  std::vector<std::string> folders = {own + "/lib/proctor", own + "/../lib/proctor", own};
  for (const std::string_view folder : split(search_path, ':')) folders.emplace_back(folder);
  for (const std::string& folder : folders) {
    if (!folder.empty() && is_binary(folder + "/ruff")) return real_path(folder + "/ruff");
  }
  throw MissingToolchain("ruff was not found", "pip install ruff");
}

[[noreturn]] void fail(const sandbox::Finished& finished) {
  throw JudgeError(cat("ruff failed: ", shorten(trim(finished.errors), 500)));
}

}  // namespace

Ruff::Ruff(sandbox::Isolation isolation) : path_(find_ruff()), isolation_(isolation) {}

sandbox::Finished Ruff::run(std::vector<std::string> arguments, std::vector<File> files) {
  std::unique_ptr<sandbox::Box> box;
  std::unique_lock lock(mutex_);
  if (!idle_.empty()) {
    box = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();
  if (!box) {
    box = std::make_unique<sandbox::Box>(sandbox::BoxSpec{
        .isolation = isolation_, .visible = {path_}, .environment = {"RAYON_NUM_THREADS=2"}});
  }
  arguments.insert(arguments.begin(), path_);
  sandbox::Finished finished = run_to_end(
      *box, {.command = std::move(arguments), .files = std::move(files), .memory = 2048_MiB},
      longest_run, {.output_limit = largest_report, .output_kept = largest_report});
  lock.lock();
  if (idle_.size() < most_idle_boxes) idle_.push_back(std::move(box));
  return finished;
}

std::string Ruff::version() {
  const sandbox::Finished finished = run({"--version"});
  if (!finished.succeeded()) fail(finished);
  return std::string(trim(finished.output));
}

Value Ruff::check(std::vector<File> files, const std::string& select, const std::string& ignore) {
  std::vector<std::string> arguments = {
      "check", "--isolated", "--no-cache", "--exit-zero",     "--select",
      select,  "--ignore",   ignore,       "--output-format", "json"};
  for (const File& file : files) arguments.push_back(file.name);
  const sandbox::Finished finished = run(std::move(arguments), std::move(files));
  if (finished.succeeded()) return json::parse(finished.output);
  if (finished.event == sandbox::Supervisor::Event::ended &&
      finished.exit.cause == sandbox::Exit::Cause::exited) {
    fail(finished);
  }
  throw InputError("code: too large or too deeply nested for ruff");
}

Value Ruff::rules() {
  const sandbox::Finished finished = run({"rule", "--all", "--output-format", "json"});
  if (!finished.succeeded()) fail(finished);
  return json::parse(finished.output);
}

}  // namespace proctor::static_review
