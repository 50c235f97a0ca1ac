#include "services/dataset/format.h"

#include <algorithm>
#include <cctype>

#include "core/base/error.h"
#include "core/base/text.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"
#include "services/dataset/row_limits.h"

namespace proctor {
namespace {

constexpr std::size_t most_fields_shown = 20, most_wrappers = 4;

std::string letters_of(std::string_view name) {
  std::string letters = lower(name);
  std::erase_if(letters, [](unsigned char character) { return std::isalnum(character) == 0; });
  return letters;
}

std::string quoted(const auto& names) {
  std::string text;
  for (const auto& name : names) text += cat(text.empty() ? "'" : ", '", shorten(name, 40), '\'');
  return text;
}

[[noreturn]] void refuse(const Value& row, const Format* chosen) {
  std::vector<std::string> found;
  for (const auto& [name, value] : row.entries()) {
    if (!value.is_null() && found.size() < most_fields_shown) found.push_back(name.text());
  }
  const std::string has_fields = found.empty() ? "it has no fields" : "it has " + quoted(found);
  if (chosen != nullptr) {
    throw InputError(cat("it is no row of ", chosen->name, ", which would have ",
                         quoted(chosen->fields), ": ", has_fields));
  }
  const auto shared = [&](const Format* format) {
    const auto count =
        std::ranges::count_if(format->fields, [&](auto name) { return has(row, name); });
    return std::pair(count, -std::ssize(format->fields));
  };
  const Format* nearest = *std::ranges::max_element(formats(), {}, shared);
  throw InputError(cat("its format is not known: ", has_fields, ". The nearest is ", nearest->name,
                       ", with ", quoted(nearest->fields)));
}

// To run only the tests that a format knows of would pass a solution that fails the others.
void refuse_further_tests(const Recognised& found) {
  std::vector<std::string_view> names = found.format->unread_tests;
  names.insert(names.end(), {"hidden_tests", "hidden_test_cases", "secret_tests", "extra_tests",
                             "additional_tests"});
  for (const std::string_view name : names) {
    const Value& tests = field(found.row, name);
    if (tests.is_number() || !truthy(tests)) continue;
    throw InputError(cat("it has '", name, "', which a row of ", found.format->name,
                         " does not; add them to its other tests, or take them out"));
  }
}

}  // namespace

const std::vector<const Format*>& formats() {
  static const std::vector<const Format*> table = {
      &evalplus_format,  &mbpp_format,     &livecodebench_format, &leetcode_format,
      &verl_format,      &apps_format,     &bigcodebench_format,  &mbxp_format,
      &humaneval_format, &kodcode_format,  &codeforces_format,    &code_contests_format,
      &open_r1_format,   &nemo_gym_format, &multipl_e_format,     &acecode_format,
      &deepcoder_format, &code_r1_format,  &exercism_format,      &exercism_track_format,
  };
  return table;
}

const Format* format_named(std::string_view name) {
  if (name.empty()) return nullptr;
  const auto fits = [&](std::string_view known) { return letters_of(known) == letters_of(name); };
  std::vector<std::string> names;
  for (const Format* format : formats()) {
    if (fits(format->name) || std::ranges::any_of(format->aliases, fits)) return format;
    names.emplace_back(format->name);
  }
  std::ranges::sort(names);
  throw InputError(
      cat("no format is called '", shorten(name, 60), "': the formats are ", join(names, ", ")));
}

const Language* Recognised::language() const {
  return format->language != nullptr ? format->language(row) : nullptr;
}

Candidate Recognised::reference() const {
  Candidate candidate;
  try {
    if (format->reference != nullptr) candidate = format->reference(row);
  } catch (const ValueError& error) {
    throw InputError(cat("its solution is malformed: ", error.what()));
  }
  candidate.form = Candidate::Form::solution;
  if (candidate.language.empty()) candidate.language = language() ? language()->name : "python";
  return candidate;
}

Recognised recognise(const Value& given, const Format* chosen) {
  try {
    const Value outermost = as_row(given);
    std::optional<Value> row = outermost;
    for (std::size_t depth = 0; row && depth < most_wrappers; ++depth, row = unwrapped(*row)) {
      for (const Format* format : formats()) {
        if ((chosen == nullptr || format == chosen) && format->recognises(*row)) {
          return {format, std::move(*row)};
        }
      }
    }
    refuse(outermost, chosen);
  } catch (const ValueError& error) {
    throw InputError(cat("its tests are malformed: ", error.what()));
  }
}

Problem read_problem(const Value& given, const Format* chosen) {
  const Recognised found = recognise(given, chosen);
  Problem problem{.id = id_text(id_field(found.row)).value_or(""),
                  .format = found.format,
                  .language = found.language(),
                  .reference = found.reference()};
  refuse_further_tests(found);
  try {
    found.format->read(found.row, problem);
    read_limits(found.row, problem);
  } catch (const ValueError& error) {
    throw InputError(cat("its tests are malformed: ", error.what()));
  }
  return problem;
}

}  // namespace proctor
