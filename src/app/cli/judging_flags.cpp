#include "app/cli/judging_flags.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/text.h"
#include "services/dataset/time_limits.h"

namespace proctor::cli {
namespace {

// Less than any interpreter needs; most likely a size without its unit.
constexpr Bytes least_memory = 4_MiB;

}  // namespace

double parse_number(std::string_view flag, std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) {
    throw InputError(cat(flag, " takes a number, not '", text, "'"));
  }
  return number;
}

std::size_t parse_choice(std::string_view flag, std::string_view text,
                         std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, lower(text));
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  throw InputError(cat(flag, " takes one of ", join({choices.begin(), choices.end()}, ", "),
                       ", not '", text, "'"));
}

std::optional<sandbox::Isolation> parse_isolation(const std::optional<std::string>& text) {
  const std::string variable(trim(environment("PROCTOR_ISOLATION")));
  const std::size_t choice = parse_choice(text ? "--isolation" : "PROCTOR_ISOLATION",
                                          text.value_or(variable.empty() ? "auto" : variable),
                                          {"auto", "namespaces", "landlock", "none"});
  if (choice == 0) return std::nullopt;
  return static_cast<sandbox::Isolation>(choice - 1);
}

void JudgingFlags::declare(Flags& flags) {
  flags.option("--timeout", "SECONDS", timeout,
               "For a test program, or for each case (5); auto or row take it from the reference "
               "or the row");
  flags.option("--memory", "SIZE", memory, "For the solution's processes together (512M)");
  flags.option("--integrity", "MODE", integrity, "auto, sealed or shared (auto)");
  flags.option("--isolation", "TIER", isolation, "auto, namespaces, landlock or none (auto)");
  flags.option("--python", "PATH", python, "The interpreter (python3 on PATH)");
  flags.repeated("--library", "PATH", libraries, "A jar, a folder of jars, or a node_modules");
  flags.toggle("--fail-fast", fail_fast, "Stop at the first failing case");
}

JudgeOptions JudgingFlags::options() const {
  JudgeOptions options{.isolation = parse_isolation(isolation),
                       .toolchains = {.python = python.value_or("")}};
  for (const std::string& path : libraries) {
    if (!exists(path)) throw InputError(cat("--library: there is no '", path, '\''));
    options.toolchains.libraries.push_back(real_path(path));
  }
  return options;
}

RunSettings JudgingFlags::settings() const {
  RunSettings settings{.fail_fast = fail_fast};
  settings.time_source = time_source_named(timeout.value_or("")).value_or(TimeSource::fixed);
  if (timeout && settings.time_source == TimeSource::fixed) {
    settings.timeout = Seconds(parse_number("--timeout", *timeout));
  }
  settings.memory_is_chosen = memory.has_value();
  if (settings.timeout <= Seconds::zero()) {
    throw InputError(cat("--timeout must be more than zero seconds, not ", *timeout));
  }
  try {
    if (memory) settings.memory = parse_bytes(*memory);
  } catch (const InputError& error) {
    throw InputError(cat("--memory: ", error.what()));
  }
  if (settings.memory < least_memory) {
    throw InputError(cat("--memory ", *memory, " is only ", to_string(settings.memory),
                         ": write it as 512M or 2G"));
  }
  const std::size_t mode =
      parse_choice("--integrity", integrity.value_or("auto"), {"auto", "sealed", "shared"});
  if (mode != 0) settings.integrity = mode == 1 ? Integrity::sealed : Integrity::shared;
  return settings;
}

}  // namespace proctor::cli
