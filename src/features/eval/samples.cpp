#include "features/eval/samples.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/value/json.h"
#include "features/eval/outcome.h"
#include "services/dataset/records.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

constexpr Bytes largest_sample = 64_MiB;

std::string task_of(const Value& fields) {
  const Value& id = id_field(fields);
  if (id.is_null()) throw InputError("the sample has no 'task_id'");
  const std::optional<std::string> text = id_text(id);
  if (!text) throw InputError("'task_id' must be a string or an integer");
  return *text;
}

}  // namespace

void Samples::read(const std::string& path) {
  const bool piped = path == "-";
  path_ = piped ? "standard input" : path;
  Fd file = piped ? Fd(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) : open_input(path, "the samples");
  read_records(std::move(file), path_, {largest_sample}, [&](const FileRow& record) {
    try {
      add(record.fields, record.line);
    } catch (const InputError& error) {
      throw InputError(cat(place(path_, record.line), ": ", error.what()));
    }
  });
  if (count_ == 0) throw InputError(cat('\'', path_, "' holds no samples"));
}

void Samples::take_references(const ProblemSet& problems) {
  path_ = problems.path();
  if (language_named(language_).name != "python") {
    throw InputError("references are in Python: leave out --language");
  }
  for (std::size_t index = 0; index < problems.entries().size(); ++index) {
    const ProblemSet::Entry& entry = problems.entries()[index];
    std::string reference;
    try {
      reference = problems.reference(index).text;
      if (entry.format && trim(reference).empty()) continue;
    } catch (const InputError&) {
      reference.clear();  // The problem is broken, and its result will say how.
    }
    add(Value::Map{{"task_id", entry.given_id}, {"solution", reference}}, entry.line);
  }
  if (count_ == 0) {
    throw InputError(cat("no problem in '", path_, "' has a reference; give --samples instead"));
  }
}

Candidate Samples::attempt_of(const Value& fields) const {
  const bool whole = !field(fields, "solution").is_null();
  if (!whole && field(fields, "completion").is_null()) {
    throw InputError("the sample has neither 'completion' nor 'solution'");
  }
  const std::string language(trim(text_field(fields, "language")));
  return {text_field(fields, whole ? "solution" : "completion"),
          whole ? Candidate::Form::solution : Candidate::Form::completion,
          language.empty() ? language_ : language};
}

void Samples::add(const Value& fields, std::size_t line) {
  const std::string id = task_of(fields);
  const Language& language = language_named(attempt_of(fields).language);
  const auto [known, is_new] = task_named_.emplace(id, tasks_.size());
  if (is_new) {
    tasks_.push_back({id});
    short_ids_.insert(short_id(id));
  }
  Task& task = tasks_[known->second];
  ++task.samples;
  task.first_lines.emplace(&language, line);

  Value::Map own = fields.entries();
  std::erase_if(own, [](const auto& entry) { return is_outcome_field(entry.first.text()); });
  lines_.append(json::write(own, json::Dialect::python));
  ++count_;
}

void Samples::bind(const ProblemSet& problems) {
  std::map<std::size_t, std::size_t> demand_of;
  for (Task& task : tasks_) {
    std::size_t line = std::ranges::min_element(task.first_lines, {}, [](const auto& entry) {
                         return entry.second;
                       })->second;
    try {
      task.problem = problems.find(task.id);
      for (const auto& [language, first_line] : task.first_lines) {
        line = first_line;
        require_language(problems.entries()[task.problem].language, *language);
      }
    } catch (const InputError& error) {
      throw InputError(cat(place(path_, line), ": ", error.what()));
    }
    const auto [known, is_new] = demand_of.emplace(task.problem, demands_.size());
    if (is_new) demands_.push_back({task.problem, 0});
    demands_[known->second].uses += task.samples;
  }
}

std::vector<const Language*> Samples::languages() const {
  std::set<const Language*> used;
  for (const Task& task : tasks_) {
    for (const auto& entry : task.first_lines) used.insert(entry.first);
  }
  return {used.begin(), used.end()};
}

Sample Samples::parse(std::string_view line) const {
  const Value fields = json::parse(line);
  return {tasks_[task_named_.at(task_of(fields))].problem, attempt_of(fields)};
}

}  // namespace proctor
