#include "features/eval/samples.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/value/fields.h"
#include "core/value/json.h"
#include "features/eval/harnesses.h"
#include "features/eval/outcome.h"
#include "services/dataset/records.h"
#include "services/dataset/row.h"
#include "services/request/file_tree.h"
#include "services/request/intake.h"

namespace proctor {
namespace {

constexpr Bytes largest_sample = 64_MiB;

std::string task_of(const Value& fields) {
  const Value& id = sample_id(fields);
  if (id.is_null()) throw InputError("the sample has no 'task_id'");
  const std::optional<std::string> text = id_text(id);
  if (!text) throw InputError("'task_id' must be a string or an integer");
  return *text;
}

Value as_sample(const Value& id, const Candidate& reference) {
  Value::Map fields = {{"task_id", id}}, files;
  for (const File& file : reference.files) files.emplace_back(file.name, file.content);
  if (!files.empty()) {
    fields.emplace_back("files", std::move(files));
  } else {
    const bool whole = reference.form == Candidate::Form::solution || reference.empty();
    fields.emplace_back(whole ? "solution" : "completion", reference.text);
  }
  return fields;
}

// Whether a whole file has the problem's entry point, or the start of its statement.
bool seems_written_for(const ProblemSet& problems, std::size_t index, std::string_view code) {
  constexpr std::size_t telling_length = 60;
  try {
    const Problem problem = problems.load(index);
    const std::string_view mark = problem.entry_point.empty()
                                      ? trim(problem.statement).substr(0, telling_length)
                                      : problem.entry_point;
    return !mark.empty() && contains(code, mark);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

const Value& sample_id(const Value& fields) {
  const Value& id = id_field(fields);
  return id.is_null() ? first_field(fields, {"name", "hash_id"}) : id;
}

void Samples::read(const std::string& path, const std::string& python) {
  const bool piped = path == "-";
  const std::string name = piped ? "standard input" : path;
  Fd file = piped ? Fd(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) : open_input(path, "the samples");
  ListFile lists{name, count_};
  std::size_t rows = 0;
  const ReadOptions options{.largest = largest_sample, .python = python, .allows_lists = true};
  read_records(std::move(file), name, options, [&](const FileRow& row) {
    const request::Intake intake(row.text.size());
    const std::string where = place(name, row.line);
    try {
      const std::vector<Value> samples = samples_in(row.fields);
      judges_reference_ = judges_reference_ || hides_response(row.fields);
      const bool listed = row.fields.is_sequence();
      if (lists.sizes.size() != (listed ? rows : 0))
        throw InputError("it mixes lists with objects");
      ++rows;
      if (listed) lists.sizes.push_back(samples.size());
      for (const Value& sample : samples) {
        if (!listed) note_task(sample, where);
        store(sample);
      }
    } catch (const InputError& error) {
      throw InputError(cat(where, ": ", error.what()));
    }
  });
  if (count_ == lists.first_sample) throw InputError(cat('\'', name, "' holds no samples"));
  if (!lists.sizes.empty()) list_files_.push_back(std::move(lists));
}

void Samples::take_references(const ProblemSet& problems) {
  const Language* wanted = std::exchange(language_, nullptr);
  const Language& usual = language_named("python");
  for (std::size_t index = 0; index < problems.entries().size(); ++index) {
    const ProblemSet::Entry& entry = problems.entries()[index];
    const Language* own = entry.language != nullptr ? entry.language : &usual;
    Candidate reference;
    try {
      reference = problems.reference(index);
      if (reference.empty()) continue;
    } catch (const InputError&) {
      reference = {};  // The problem is broken, and its result will say how.
    }
    const Language* language =
        reference.language.empty() ? own : &language_named(reference.language);
    if (wanted != nullptr && language != wanted) continue;
    Value::Map fields = as_sample(entry.given_id, reference).entries();
    if (language != own) fields.emplace_back("language", language->name);
    note_task(fields, problems.path());
    store(fields);
  }
  if (count_ > 0) return;
  const std::string lack = cat("no problem in '", problems.path(), "' has a reference");
  throw InputError(wanted != nullptr ? cat(lack, " in ", wanted->title, ": leave out --language")
                                     : lack + "; give --samples instead");
}

std::string Samples::common_id_name() const {
  return std::string(id_names_.size() == 1 ? *id_names_.begin() : "");
}

bool Samples::mentions(const std::string& id) const {
  return !list_files_.empty() || short_ids_.contains(short_id(id));
}

Candidate Samples::attempt_of(const Value& sample) const {
  const FieldReader fields(sample, FieldReader::Leniency::any_case);
  Candidate attempt{.language = std::string(trim(fields.text("language").value_or("")))};
  if (attempt.language.empty() && language_ != nullptr) attempt.language = language_->name;
  // A table fills in the files that other rows have with nulls.
  Value::Map files = fields.entries("files");
  std::erase_if(files, [](const auto& file) { return file.second.is_null(); });
  if (fields.has("solution")) {
    attempt.text = fields.required_text("solution");
    attempt.form = Candidate::Form::solution;
  } else if (!files.empty()) {
    attempt.files = request::tree_from(files, "files");
  } else if (fields.has("completion") || fields.has("reply")) {
    attempt.text = fields.required_text(fields.has("completion") ? "completion" : "reply");
  } else if (!fields.has("files")) {
    throw InputError(
        "the sample has neither 'completion' nor 'solution', 'reply' or 'files', nor a harness's "
        "list such as 'code_list'");
  }
  return attempt;
}

void Samples::note_task(const Value& fields, const std::string& place) {
  const std::string id = task_of(fields);
  const std::string language = attempt_of(fields).language;
  if (!id_field(fields).is_null()) id_names_.insert(id_name(fields));
  const auto [known, is_new] = task_named_.emplace(id, tasks_.size());
  if (is_new) {
    tasks_.push_back({.id = id, .first_place = place});
    short_ids_.insert(short_id(id));
  }
  Task& task = tasks_[known->second];
  ++task.samples;
  task.first_places.try_emplace(language.empty() ? nullptr : &language_named(language), place);
}

void Samples::store(const Value& fields) {
  Value::Map own = fields.entries();
  std::erase_if(own, [](const auto& entry) { return is_outcome_field(entry.first.text()); });
  lines_.append(json::write(own, json::Dialect::python));
  ++count_;
}

// bigcode-evaluation-harness may have taken only the first problems, or a split that starts
// anywhere. So fewer lists than problems are accepted only where their code shows that they are the
// first.
void Samples::name_listed(const ProblemSet& problems) {
  const Spool unnamed = std::exchange(lines_, {});
  Spool::Position position = 0;
  const auto next = [&] { return unnamed.read(std::exchange(position, unnamed.after(position))); };
  const std::size_t available = problems.entries().size();
  std::size_t copied = 0;
  for (const auto& [path, first_sample, sizes] : list_files_) {
    for (; copied < first_sample; ++copied) lines_.append(next());
    std::size_t fitting = 0;
    for (std::size_t index = 0; index < std::min(sizes.size(), available); ++index) {
      for (std::size_t at = 0; at < sizes[index]; ++at, ++copied) {
        const Value code = json::parse(next())["solution"];
        const bool in_doubt = at == 0 && sizes.size() < available;
        if (in_doubt && seems_written_for(problems, index, code.text())) ++fitting;
        const Value fields =
            Value::Map{{"task_id", problems.entries()[index].given_id}, {"solution", code}};
        note_task(fields, path);
        lines_.append(json::write(fields, json::Dialect::python));
      }
    }
    if (sizes.size() == available || 2 * fitting > sizes.size()) continue;
    throw InputError(cat('\'', path, "' has ", sizes.size(), " lists of generations, and '",
                         problems.path(), "' has ", available, " problems; lists go by position, ",
                         "so give exactly the problems that they were made for"));
  }
  for (; copied < count_; ++copied) lines_.append(next());
}

void Samples::bind(const ProblemSet& problems) {
  if (!list_files_.empty()) name_listed(problems);
  std::map<std::size_t, std::size_t> demand_of;
  for (Task& task : tasks_) {
    const std::string* where = &task.first_place;
    try {
      task.problem = problems.find(task.id);
      const Language* only = problems.entries()[task.problem].language;
      for (const auto& [language, first_place] : task.first_places) {
        where = &first_place;
        const Language* likely = language != nullptr ? language : only;
        if (likely != nullptr) require_language(only, *likely);
        languages_.insert(likely != nullptr ? likely : &language_named("python"));
      }
    } catch (const InputError& error) {
      throw InputError(cat(*where, ": ", error.what()));
    }
    const auto [known, is_new] = demand_of.emplace(task.problem, demands_.size());
    if (is_new) demands_.push_back({task.problem, 0});
    demands_[known->second].uses += task.samples;
  }
}

Sample Samples::parse(std::string_view line) const {
  const Value fields = json::parse(line);
  return {tasks_[task_named_.at(task_of(fields))].problem, attempt_of(fields), fields};
}

}  // namespace proctor
