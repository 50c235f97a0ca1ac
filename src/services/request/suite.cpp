#include "services/request/suite.h"

#include <algorithm>
#include <cmath>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/wire.h"
#include "services/dataset/exercism.h"
#include "services/dataset/io_cases.h"
#include "services/request/fields.h"

namespace proctor::request {
namespace {

constexpr Bytes budget = 512_MiB;
constexpr std::size_t most_suites = 2048;

std::string as_json(const Value& value) {
  return value.is_string() ? without_bom(value.text()) : json::write(value, json::Dialect::python);
}

// A JVM wants a public class in a file of its name.
std::string usual_tests_name(const Language& language, const std::string& entry) {
  const std::string_view extension = language.extensions.front();
  if (language.solution_file.starts_with("solution")) return cat("test_solution", extension);
  return cat(entry.empty() ? "Tests" : split(entry, '.').back(), extension);
}

}  // namespace

Suite::Suite(Value fields, std::size_t size)
    : fields_(std::move(fields)),
      language_(language_named(text_of(fields_, "language").value_or("python"))),
      is_problem_(!fields_["problem"].is_null()),
      footprint_(size) {
  const auto has = [&](const char* name) { return !fields_[name].is_null(); };
  if (std::ranges::count_if(std::array{"tests", "cases", "io", "problem"}, has) != 1) {
    throw InputError("give exactly one of 'tests', 'cases', 'io' and 'problem'");
  }
  if (has("checker") && !has("io")) throw InputError("'checker' goes with 'io'");
  if (has("tolerance")) {
    if (has("tests") || has("checker")) {
      throw InputError("'tolerance' goes with neither 'tests' nor 'checker'");
    }
    const Value& tolerance = fields_["tolerance"];
    if (!tolerance.is_number() || !std::isfinite(tolerance.real()) || tolerance.real() < 0) {
      refuse_field(fields_, "tolerance", "a number that is not negative");
    }
    tolerance_ = tolerance.real();
  }
  if (const std::optional<std::string> program = text_of(fields_, "tests")) {
    if (trim(without_bom(*program)).empty()) throw InputError("'tests' is empty");
    const std::string usual = usual_tests_name(language_, text_of(fields_, "entry").value_or(""));
    file_name_ = checked_path(text_of(fields_, "tests_name").value_or(usual));
  }
}

std::unique_ptr<const Suite::Prepared> Suite::prepare(Judge& judge) const {
  auto prepared = std::make_unique<Prepared>();
  const auto exercise = [&](const Value& cases) {
    return exercise_tests(parse_exercise(as_json(cases), "'cases'"), language_, tolerance_);
  };
  const auto program = [&](const std::string& name, const std::string& text) {
    return Tests{
        ProgramTests{{.file = {name, text}, .entry = text_of(fields_, "entry").value_or("")}},
        sha256(text)};
  };
  if (is_problem_) {
    prepared->problem.emplace(judge, read_problem(fields_["problem"]), PrepareOptions{tolerance_});
  } else if (const Value& cases = fields_["cases"]; !cases.is_null()) {
    prepared->tests = exercise(cases.is_sequence() ? Value::Map{{"cases", cases}} : cases);
  } else if (const Value& streams = fields_["io"]; !streams.is_null()) {
    auto& io = std::get<IoTests>(
        prepared->tests.emplace(parse_io_cases(as_json(streams), "'io'")).content);
    io.tolerance = tolerance_;
    if (const std::optional<std::string> checker = text_of(fields_, "checker")) {
      const char* usual = checker->starts_with("#!") ? "checker" : "checker.py";
      io.checker = {checked_path(text_of(fields_, "checker_name").value_or(usual)),
                    without_bom(*checker)};
    }
  } else {
    prepared->tests = program(file_name_, without_bom(fields_["tests"].text()));
  }
  return prepared;
}

const Suite::Prepared& Suite::prepared(Judge& judge) {
  const std::scoped_lock lock(mutex_);
  if (prepared_) return *prepared_;
  being_prepared_ = true;
  try {
    prepared_ = prepare(judge);
  } catch (...) {
    being_prepared_ = false;
    throw;
  }
  being_prepared_ = false;
  fields_ = {};
  if (prepared_->problem) footprint_ = prepared_->problem->footprint().count;
  return *prepared_;
}

std::shared_ptr<Suite> Suites::of(const Value& request) {
  Value::Map entries;
  for (const std::string_view name : suite_fields) {
    if (!request[name].is_null()) entries.emplace_back(name, request[name]);
  }
  Value fields = std::move(entries);
  const std::string encoded = wire::encode(fields);
  const std::string digest = sha256(encoded);

  const std::scoped_lock lock(mutex_);
  if (const auto known = by_digest_.find(digest); known != by_digest_.end()) {
    recent_.splice(recent_.begin(), recent_, known->second);
  } else {
    recent_.emplace_front(digest, std::make_shared<Suite>(std::move(fields), encoded.size()));
    by_digest_[digest] = recent_.begin();
    keep_to_budget();
  }
  return recent_.front().second;
}

void Suites::keep_to_budget() {
  std::size_t held = 0;
  for (const auto& entry : recent_) held += entry.second->footprint();
  while (recent_.size() > 1 && (held > budget.count || recent_.size() > most_suites)) {
    held -= std::min(held, recent_.back().second->footprint());
    by_digest_.erase(recent_.back().first);
    recent_.pop_back();
  }
}

}  // namespace proctor::request
