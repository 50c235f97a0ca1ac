#include "services/request/suite.h"

#include <algorithm>
#include <cmath>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/wire.h"
#include "services/dataset/exercism.h"
#include "services/dataset/io_cases.h"
#include "services/request/file_tree.h"

namespace proctor::request {
namespace {

constexpr Bytes budget = 512_MiB, large = 1_MiB;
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

Exercise exercise_in(const Value& cases) {
  return parse_exercise(as_json(cases.is_sequence() ? Value::Map{{"cases", cases}} : cases),
                        "'cases'");
}

const Language& language_in(const FieldReader& fields) {
  if (const std::optional<std::string> name = fields.text("language")) return language_named(*name);
  const Language* likeliest =
      language_of_tree(tree_from(fields.entries("test_files"), "test_files"));
  return likeliest != nullptr ? *likeliest : language_named("python");
}

TestProgram program_in(const FieldReader& fields, const Language& language) {
  const std::string entry = fields.text("entry").value_or("");
  TestProgram program;
  if (const std::optional<std::string> text = fields.text("tests")) {
    program.file = {
        checked_path(fields.text("tests_name").value_or(usual_tests_name(language, entry))),
        without_bom(*text)};
    if (trim(program.file.content).empty()) fields.reject("tests", "is empty");
  } else {
    program = as_test_program(tree_from(fields.entries("test_files"), "test_files"), language);
  }
  program.entry = entry;
  program.runner = fields.text("runner").value_or("");
  return program;
}

// Parsed cases can take thirty times their bytes, so a suite that waits holds its fields encoded.
FieldReader packed(const FieldReader& fields) {
  return FieldReader(Value::Map{{"packed", Value::bytes(wire::encode(fields.object()))}});
}

FieldReader unpacked(const FieldReader& fields) {
  return FieldReader(wire::decode(fields["packed"].text(), wire::trusted_bounds));
}

}  // namespace

Suite::Suite(Value fields, std::size_t size)
    : fields_(std::move(fields)),
      language_(language_in(fields_)),
      is_problem_(fields_.has("problem")),
      tolerance_(fields_.number("tolerance", 0, INFINITY)),
      footprint_(size) {
  const auto has = [&](const char* name) { return fields_.has(name); };
  if (std::ranges::count_if(std::array{"tests", "test_files", "cases", "io", "problem"}, has) !=
      1) {
    throw InputError(
        "give exactly one of 'tests', 'cases', 'io' and 'problem', or 'test_files' for 'tests'");
  }
  const bool is_program = has("tests") || has("test_files");
  for (const char* name : {"checker", "checker_style", "interactor"}) {
    if (has(name) && !has("io")) throw InputError(cat('\'', name, "' goes with 'io'"));
  }
  if (has("format") && !is_problem_) throw InputError("'format' goes with 'problem'");
  if (has("runner") && !is_program) throw InputError("'runner' goes with 'tests' or 'test_files'");
  if (tolerance_ && (is_program || has("checker"))) {
    throw InputError("'tolerance' goes with neither 'tests' nor 'checker'");
  }
  if (is_program) program_ = program_in(fields_, language_);
  fields_ = packed(fields_);
  if (!is_program) return;
  file_names_.push_back(program_->file.name);
  for (const File& file : program_->files) file_names_.push_back(file.name);
}

TestsSource Suite::source() const {
  if (program_) return {*program_};
  if (fields_.has("cases")) return {exercise_in(fields_["cases"]), tolerance_};
  return {parse_io_cases(as_json(fields_["io"]), "'io'"), tolerance_,
          JurySource::of_request(fields_)};
}

std::unique_ptr<const Suite::Prepared> Suite::prepare(Judge& judge) const {
  auto prepared = std::make_unique<Prepared>();
  if (is_problem_) {
    const Format* format = format_named(fields_.text("format").value_or(""));
    prepared->problem.emplace(judge, read_problem(fields_["problem"], format),
                              PrepareOptions{tolerance_});
  } else {
    prepared->tests = make_tests(source(), language_);
  }
  return prepared;
}

const Suite::Prepared& Suite::prepared(Judge& judge) {
  const std::scoped_lock lock(mutex_);
  if (prepared_) return *prepared_;
  const FieldReader waiting = fields_;
  being_prepared_ = true;
  try {
    fields_ = unpacked(waiting);
    prepared_ = prepare(judge);
  } catch (...) {
    fields_ = waiting;
    being_prepared_ = false;
    throw;
  }
  being_prepared_ = false;
  fields_ = FieldReader(Value::Map{});
  program_.reset();
  if (prepared_->problem) footprint_ = prepared_->problem->footprint().count;
  return *prepared_;
}

Suites::Suites()
    : by_digest_(most_suites, budget, [](const Suite& suite) { return Bytes{suite.footprint()}; }),
      used_once_(most_suites) {}

std::shared_ptr<Suite> Suites::of(const Value& request) {
  Value::Map entries;
  for (const std::string_view name : suite_fields) {
    if (!request[name].is_null()) entries.emplace_back(name, request[name]);
  }
  Value fields = std::move(entries);
  const std::string encoded = wire::encode(fields);
  const std::string digest = sha256(encoded);
  if (auto kept = by_digest_.find(digest)) return kept;
  const auto earlier = used_once_.find(digest);
  std::shared_ptr<Suite> suite = earlier ? earlier->lock() : nullptr;
  if (!suite) suite = std::make_shared<Suite>(std::move(fields), encoded.size());
  if (earlier || encoded.size() < large.count) return by_digest_.add(digest, std::move(suite));
  used_once_.add(digest, std::make_shared<std::weak_ptr<Suite>>(suite));
  return suite;
}

}  // namespace proctor::request
