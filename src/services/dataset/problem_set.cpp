#include "services/dataset/problem_set.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/records.h"

namespace proctor {
namespace {

constexpr Bytes largest_row = 1024_MiB;

bool is_exercise(const std::string& folder) { return exists(folder + "/canonical-data.json"); }

bool has_prefix(std::string_view id) { return contains(id, "/"); }

}  // namespace

std::string short_id(std::string_view id) { return lower(id.substr(id.rfind('/') + 1)); }

ProblemSet::ProblemSet(std::string path, const std::function<bool(const std::string&)>& wanted)
    : path_(std::move(path)) {
  if (is_folder(path_)) {
    read_folder();
  } else {
    read_file(wanted);
  }
}

void ProblemSet::read_file(const std::function<bool(const std::string&)>& wanted) {
  std::string first_fault;
  bool any_known = false;
  read_records(open_input(path_, "the problems"), path_, largest_row, [&](const FileRow& record) {
    Entry entry{
        .given_id = id_field(record.fields), .line = record.line, .size = record.text.size()};
    std::string fault;
    try {
      entry.format = format_of(record.fields);
      any_known = true;
    } catch (const InputError& error) {
      fault = cat(place(path_, record.line), ": ", error.what());
      if (first_fault.empty()) first_fault = fault;
    }
    // TACO's rows have no id, and go by their position.
    if (entry.given_id.is_null() && entry.format == Format::apps) entry.given_id = entries_.size();
    const std::optional<std::string> id = id_text(entry.given_id);
    if (!id && !fault.empty()) throw InputError(fault);
    if (!id) {
      throw InputError(place(path_, record.line) + ": 'task_id' must be a string or an integer");
    }
    entry.id = *id;
    if (!wanted || wanted(*id)) entry.row = rows_.append(record.text);
    add(std::move(entry));
  });
  if (entries_.empty()) throw InputError(cat('\'', path_, "' holds no problems"));
  if (!any_known) throw InputError(first_fault);
}

void ProblemSet::read_folder() {
  exercises_ = is_folder(path_ + "/exercises") ? path_ + "/exercises" : path_;
  std::vector<std::string> names = list_folder(exercises_);
  if (is_exercise(path_)) {
    exercises_ = parent(real_path(path_));
    names = {base_name(real_path(path_))};
  }
  for (const std::string& name : names) {
    if (is_exercise(cat(exercises_, '/', name))) add({name, name, Format::exercism});
  }
  if (entries_.empty()) {
    throw InputError(
        cat('\'', path_, "' is a folder, and holds no exercise with a canonical-data.json"));
  }
}

void ProblemSet::add(Entry entry) {
  const std::string key = short_id(entry.id);
  for (auto [at, end] = by_short_id_.equal_range(key); at != end; ++at) {
    const Entry& other = entries_[at->second];
    if (other.id != entry.id) continue;
    throw InputError(cat(place(path_, entry.line), ": the task_id '", entry.id,
                         "' is already that of line ", other.line));
  }
  by_short_id_.emplace(key, entries_.size());
  entries_.push_back(std::move(entry));
}

std::size_t ProblemSet::find(const std::string& id) const {
  std::vector<std::size_t> near;
  for (auto [at, end] = by_short_id_.equal_range(short_id(id)); at != end; ++at) {
    const Entry& entry = entries_[at->second];
    if (entry.id == id) return at->second;
    // "HumanEval/2" is not MBPP's 2.
    const bool prefix_fits = entry.format != Format::mbpp || lower(id).starts_with("mbpp");
    if (lower(entry.id) == lower(id) || !has_prefix(id) || (!has_prefix(entry.id) && prefix_fits)) {
      near.push_back(at->second);
    }
  }
  if (near.size() == 1) return near.front();
  if (near.empty()) {
    throw InputError(cat("unknown task_id '", shorten(id, 100), "': the ids in '", path_,
                         "' look like '", entries_.front().id, '\''));
  }
  throw InputError(cat("the task_id '", id, "' could be '", entries_[near[0]].id, "' or '",
                       entries_[near[1]].id, '\''));
}

Value ProblemSet::row(std::size_t index) const {
  return json::parse(rows_.read(entries_[index].row.value()));
}

Problem ProblemSet::load(std::size_t index) const {
  const Entry& entry = entries_[index];
  if (entry.format == Format::exercism) {
    return read_exercise_problem(cat(exercises_, '/', entry.id));
  }
  Problem problem = read_problem(row(index));
  problem.id = entry.id;
  return problem;
}

std::string ProblemSet::text(std::size_t index) const {
  if (entries_[index].format != Format::exercism) return rows_.read(entries_[index].row.value());
  return read_input(std::get<ExerciseFile>(load(index).tests).path, "the cases");
}

std::string ProblemSet::reference(std::size_t index) const {
  return entries_[index].format == Format::exercism ? "" : reference_of(row(index));
}

}  // namespace proctor
