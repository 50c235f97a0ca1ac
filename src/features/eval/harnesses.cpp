#include "features/eval/harnesses.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/fields.h"
#include "services/dataset/format.h"
#include "services/dataset/row.h"

// The sources of the shapes:
//   LiveCodeBench 28fef95, lcb_runner/benchmarks/code_generation.py: `code_list`, `output_list`
//   TACO 245eba3, generation.py: `output`
//   MultiPL-E, in its files of completions: `completions`
//   bigcode-evaluation-harness 8fc5bae, bigcode_eval/evaluator.py: a list for each problem
//   lm-evaluation-harness 4e7e0d4, lm_eval/evaluator.py: `doc` and `filtered_resps`
namespace proctor {
namespace {

/// A field that lists generations, and the field of a sample that each becomes.
struct Listing {
  std::string_view field, form;
};

constexpr std::array listings = {Listing{"code_list", "solution"}, Listing{"output_list", "reply"},
                                 Listing{"completions", "completion"},
                                 Listing{"output", "completion"}};

// A generation that failed to come is an empty one.
void collect_texts(const Value& value, std::string_view name, std::vector<Value>& texts) {
  if (value.is_sequence()) {
    for (const Value& item : value.items()) collect_texts(item, name, texts);
  } else if (value.is_string() || value.is_null()) {
    texts.push_back(value.is_null() ? Value("") : value);
  } else {
    throw InputError(cat(name, " must hold strings, not ", describe(value.kind())));
  }
}

std::vector<Value> one_for_each(const Value& generations, std::string_view name,
                                const Value::Map& shared, std::string_view form) {
  std::vector<Value> samples;
  collect_texts(generations, name, samples);
  for (Value& sample : samples) {
    Value::Map fields = shared;
    fields.emplace_back(form, sample);
    sample = std::move(fields);
  }
  return samples;
}

Value::Map without(const Value& row, std::initializer_list<std::string_view> names) {
  Value::Map fields = row.entries();
  std::erase_if(fields, [&](const auto& entry) {
    return std::ranges::count(names, lower(trim(entry.first.text()))) > 0;
  });
  return fields;
}

// The filters of its code tasks have already put the prompt before each generation.
std::vector<Value> lm_eval_samples(const FieldReader& row) {
  Value::Map shared =
      without(row.object(), {"doc", "target", "arguments", "resps", "filtered_resps"});
  const Value& id = id_field(row["doc"]);
  shared.emplace(shared.begin(), "task_id", id.is_null() ? row["doc_id"] : id);
  return one_for_each(row["filtered_resps"], "'filtered_resps'", shared, "solution");
}

std::vector<Value> listed_samples(const FieldReader& row, const Listing& listing) {
  Value::Map shared = without(row.object(), {listing.field, "output_list", "graded_list"});
  // MultiPL-E's `language` is a file's ending ("go_test.go"), and its problem tells the language.
  if (row.has("stop_tokens")) shared = without(shared, {"language"});
  if (row["metadata"].is_sequence()) shared = without(shared, {"metadata"});
  std::vector<Value> samples =
      one_for_each(row[listing.field], cat('\'', listing.field, '\''), shared, listing.form);
  const Value::List grades = row.list("graded_list");
  for (std::size_t at = 0; grades.size() == samples.size() && at < samples.size(); ++at) {
    Value::Map fields = samples[at].entries();
    fields.emplace_back("graded", grades[at]);
    samples[at] = std::move(fields);
  }
  return samples;
}

constexpr std::array text_forms = {"solution", "completion", "reply"};

// The field in which a data set's row has its reference, if that is one that samples use too.
const char* reference_form(const Value& row) {
  try {
    const std::string reference = recognise(row).reference().text;
    for (const char* form : text_forms) {
      if (field(row, form).is_string() && field(row, form).text() == reference) return form;
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is no problem's row.
  }
  return nullptr;
}

std::ptrdiff_t count_forms(const Value& row) {
  const auto is_there = [&](std::string_view name) { return has(row, name); };
  return std::ranges::count_if(text_forms, is_there) +
         std::ranges::count_if(listings, is_there, &Listing::field);
}

// A data set's row with a column of generations added still has its reference.
Value without_reference(const Value& row) {
  if (count_forms(row) > 1) {
    const char* form = reference_form(row);
    return form != nullptr ? without(row, {form}) : row;
  }
  for (const char* name : {"generation", "generations", "model_output", "model_response",
                           "prediction", "predictions", "responses"}) {
    if (const char* form = has(row, name) ? reference_form(row) : nullptr) {
      throw InputError(cat("its '", form, "' is the problem's own solution; to judge its '", name,
                           "', name that 'reply', or 'output_list' if it is a list"));
    }
  }
  return row;
}

}  // namespace

bool hides_response(const Value& row) {
  return has(row, "response") && count_forms(row) == 1 && reference_form(row) != nullptr;
}

std::vector<Value> samples_in(const Value& given) {
  if (given.is_sequence()) return one_for_each(given, "a list of generations", {}, "solution");
  const Value row = without_reference(given);
  const FieldReader fields(row, FieldReader::Leniency::any_case);
  for (const char* form : {"solution", "completion", "reply", "files"}) {
    if (fields.has(form)) return {row};
  }
  if (fields.has("filtered_resps")) return lm_eval_samples(fields);
  for (const Listing& listing : listings) {
    if (fields.has(listing.field)) return listed_samples(fields, listing);
  }
  for (const char* form : text_forms) {
    if (row.find(form) != nullptr) return one_for_each({}, form, without(row, {form}), form);
  }
  return {row};
}

}  // namespace proctor
