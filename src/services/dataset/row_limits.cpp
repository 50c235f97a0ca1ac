#include "services/dataset/row_limits.h"

#include <cstdlib>
#include <string>

#include "core/base/text.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

constexpr double mebibyte = 1 << 20;
// TACO gives CodeChef's limit on the source, 50,000 bytes, as one on memory.
constexpr double least_memory = 16 * mebibyte, most_memory = 65'536 * mebibyte;
// A bare 2000 may be milliseconds.
constexpr double most_seconds = 100;

struct Quantity {
  double number = 0;
  std::string unit;
};

// "2.0 seconds" or "256 MB"; of "1 - 2 seconds", the last number.
Quantity quantity(const Value& given) {
  if (given.is_number()) return {given.real()};
  if (!given.is_string()) return {};
  const std::string& text = given.text();
  char* unit = nullptr;
  const double number = std::strtod(text.c_str() + (text.find('-') + 1), &unit);
  return {number, lower(trim(unit))};
}

double seconds_in(const Value& given) {
  if (given.is_map()) {
    return quantity(given["seconds"]).number + quantity(given["nanos"]).number / 1e9;
  }
  const auto [number, unit] = quantity(given);
  if (unit == "ms" || unit.starts_with("milli")) return number / 1000;
  return unit.empty() || unit.starts_with('s') ? number : 0;
}

double bytes_in(const Value& given) {
  const auto [number, unit] = quantity(given);
  if (unit.starts_with('b') || (unit.empty() && number >= least_memory)) return number;
  if (unit.starts_with('k')) return number * 1024;
  if (unit.starts_with('g')) return number * 1024 * mebibyte;
  return unit.empty() || unit.starts_with('m') ? number * mebibyte : 0;
}

// DeepCoder ends a statement with "Time Limit: 1000 ms" and "Memory Limit: 256 MB".
Value stated(const std::string& statement, std::string_view label) {
  const std::size_t start = statement.rfind(label);
  if (start == std::string::npos) return {};
  std::string_view line = std::string_view(statement).substr(start + label.size());
  line = trim(line.substr(0, line.find('\n')));
  constexpr std::string_view duration = "{'seconds':";
  if (!line.starts_with(duration)) return line;
  const std::size_t nanos = line.rfind(':') + 1;
  return Value::Map{{"seconds", line.substr(duration.size())}, {"nanos", line.substr(nanos)}};
}

}  // namespace

void read_limits(const Value& row, Problem& problem) {
  const Value& time = field(row, "time_limit");
  double seconds = seconds_in(time.is_null() ? stated(problem.statement, "\nTime Limit:") : time);
  if (has(row, "time_limit_ms")) seconds = quantity(field(row, "time_limit_ms")).number / 1000;
  if (seconds > 0 && seconds < most_seconds) problem.time_limit = Seconds(seconds);

  const Value& memory = first_field(row, {"memory_limit", "memory_limit_bytes", "memory_limit_mb"});
  const double bytes =
      bytes_in(memory.is_null() ? stated(problem.statement, "\nMemory Limit:") : memory);
  if (bytes >= least_memory && bytes <= most_memory) {
    problem.memory_limit = Bytes{static_cast<std::uint64_t>(bytes)};
  }
}

}  // namespace proctor
