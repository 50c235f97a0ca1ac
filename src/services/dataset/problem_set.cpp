#include "services/dataset/problem_set.h"

#include <algorithm>
#include <span>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/records.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

bool has_prefix(std::string_view id) { return contains(id, "/"); }

// "HumanEval/2" is not MBPP's 2, nor that of a contest.
bool may_prefix(std::string_view id, const ProblemSet::Entry& entry) {
  const std::string prefix = lower(id.substr(0, id.find('/')));
  if (entry.format == &mbpp_format) return prefix.starts_with(mbpp_format.name);
  return entry.language != nullptr || std::ranges::none_of(formats(), [&](const Format* format) {
           return format != entry.format && format->language == only_python &&
                  prefix == format->name;
         });
}

[[noreturn]] void refuse_folder(const std::string& path) {
  std::string advice;
  for (const std::string& name : list_folder(path)) {
    const std::string kind = extension(name);
    if (!advice.empty() || (kind != ".jsonl" && kind != ".parquet" && kind != ".gz")) continue;
    advice = cat("; name each of its files, as in --problems ", path, '/', name);
  }
  throw InputError(cat('\'', path, "' is a folder, and holds no exercise with a ",
                       "canonical-data.json or a .meta/config.json", advice));
}

}  // namespace

std::string short_id(std::string_view id) { return lower(id.substr(id.rfind('/') + 1)); }

ProblemSet::ProblemSet(std::vector<std::string> paths, ProblemSetOptions options)
    : paths_(std::move(paths)), options_(std::move(options)) {
  for (std::size_t file = 0; file < paths_.size(); ++file) {
    const std::size_t before = entries_.size();
    if (is_folder(paths_[file])) {
      read_folder(file);
      continue;
    }
    read_file(file);
    const auto added = std::span(entries_).subspan(before);
    if (added.empty()) throw InputError(cat('\'', paths_[file], "' holds no problems"));
    if (std::ranges::none_of(added, [](const Entry& entry) { return entry.format != nullptr; })) {
      const Entry& first = added.front();
      throw InputError(first.unreadable ? first.fault : cat(place_of(first), ": ", first.fault));
    }
  }
}

void ProblemSet::read_file(std::size_t file) {
  const std::string& path = paths_[file];
  const auto add_unreadable = [&](const FileRow& record, const std::string& fault) {
    if (!record.text.starts_with('{')) ++stray_lines_;
    add({.given_id = place(path, record.line),
         .file = file,
         .line = record.line,
         .fault = fault,
         .unreadable = true},
        {}, {});
  };
  const ReadOptions reading{largest_problem, options_.python, add_unreadable};
  read_records(open_input(path, "the problems"), path, reading, [&](const FileRow& record) {
    const Value& own = id_field(record.fields);
    const bool has_other = id_text(field(record.fields, options_.id_name)).has_value();
    const Value& id = has_other ? field(record.fields, options_.id_name) : own;
    add({.given_id = id, .file = file, .line = record.line}, record.fields, record.text);
  });
}

void ProblemSet::read_folder(std::size_t file) {
  for (const Format* format : formats()) {
    if (format->find_folders == nullptr) continue;
    const std::vector<Format::Folder> folders = format->find_folders(paths_[file]);
    for (const auto& [id, make_row] : folders) {
      Entry entry{.given_id = id, .format = format, .file = file};
      Value row;
      try {
        if (!options_.wanted || options_.wanted(id)) row = make_row();
      } catch (const InputError& error) {
        entry.fault = error.what();
      }
      add(std::move(entry), row, json::write(row, json::Dialect::python));
    }
    if (!folders.empty()) return;
  }
  refuse_folder(paths_[file]);
}

void ProblemSet::add(Entry entry, const Value& row, std::string_view text) {
  try {
    if (!row.is_null()) {
      const Recognised found = recognise(row, options_.format);
      entry.format = found.format;
      if (entry.given_id.is_null()) entry.given_id = field(row, found.format->id_field);
      entry.language = found.language();
    }
  } catch (const InputError& error) {
    entry.fault = error.what();
  }
  if (!entry.given_id.is_null() && !id_text(entry.given_id)) {
    entry.fault = "'task_id' must be a string or an integer";
    entry.given_id = {};
  }
  std::optional<std::string> name;
  if (entry.given_id.is_null()) {
    entry.given_id = entries_.size() - stray_lines_;
    name = id_text(first_field(row, {"name", "hash_id"}));
  }
  if (const auto own = id_text(id_field(row)); own && own != id_text(entry.given_id)) name = own;
  if (name) by_name_.emplace(*name, entries_.size());
  entry.id = id_text(entry.given_id).value_or("");
  // MultiPL-E and open-r1's Codeforces prompts have a row for each language under one id.
  const Value& language = field(row, "language");
  if (const Entry* twin = with_id(entry.id); twin != nullptr && language.is_string()) {
    if (twin->stated_language != language.text()) {
      entries_[by_id_.at(entry.id)].has_twins = true;
      entry.given_id = entry.id = cat(language.text(), '/', entry.id);
    }
  }
  entry.stated_language = prompt_text(language);
  entry.size = text.size();
  if (!options_.wanted || options_.wanted(entry.id) || (name && options_.wanted(*name))) {
    entry.row = rows_.append(text);
  }

  if (const Entry* other = with_id(entry.id); other != nullptr && entry.row) {
    throw InputError(cat(place_of(entry), ": the task_id '", entry.id, "' is already that of ",
                         other->file == entry.file ? cat("line ", other->line) : place_of(*other)));
  }
  by_id_.emplace(entry.id, entries_.size());
  by_short_id_.emplace(short_id(entry.id), entries_.size());
  entries_.push_back(std::move(entry));
}

const ProblemSet::Entry* ProblemSet::with_id(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : &entries_[found->second];
}

std::string ProblemSet::place_of(const Entry& entry) const {
  return entry.line == 0 ? paths_[entry.file] : place(paths_[entry.file], entry.line);
}

std::string ProblemSet::path() const { return join(paths_, "', '"); }

std::vector<std::string> ProblemSet::format_names() const {
  std::vector<std::pair<std::ptrdiff_t, std::string>> counts;
  for (const Format* format : formats()) {
    const auto count = std::ranges::count(entries_, format, &Entry::format);
    if (count > 0) counts.emplace_back(-count, format->name);
  }
  std::ranges::sort(counts);
  std::vector<std::string> names;
  names.reserve(counts.size());
  for (auto& [count, name] : counts) names.push_back(std::move(name));
  return names;
}

std::size_t ProblemSet::find(const std::string& id) const {
  std::vector<std::size_t> near;
  for (auto [at, end] = by_short_id_.equal_range(short_id(id)); at != end; ++at) {
    const Entry& entry = entries_[at->second];
    if (entry.id == id) return at->second;
    if (lower(entry.id) == lower(id) || !has_prefix(id) ||
        (!has_prefix(entry.id) && may_prefix(id, entry))) {
      near.push_back(at->second);
    }
  }
  for (auto [at, end] = by_name_.equal_range(id); at != end; ++at) near.push_back(at->second);
  if (near.size() == 1) return near.front();
  if (near.empty()) {
    const auto broken = std::ranges::find_if(entries_, &Entry::unreadable);
    if (broken != entries_.end()) return static_cast<std::size_t>(broken - entries_.begin());
    throw InputError(cat("unknown task_id '", shorten(id, 100), "': the ids in '", path(),
                         "' look like '", entries_.front().id, '\''));
  }
  throw InputError(cat("the task_id '", id, "' could be '", entries_[near[0]].id, "' or '",
                       entries_[near[1]].id, '\''));
}

std::string ProblemSet::text(std::size_t index) const {
  const Entry& entry = entries_[index];
  if (!entry.fault.empty()) throw InputError(entry.fault);
  return rows_.read(entry.row.value());
}

Value ProblemSet::row(std::size_t index) const { return json::parse(text(index)); }

Problem ProblemSet::load(std::size_t index) const {
  Problem problem = read_problem(row(index), options_.format);
  problem.id = entries_[index].id;
  problem.has_twins = entries_[index].has_twins;
  return problem;
}

Candidate ProblemSet::reference(std::size_t index) const {
  return recognise(row(index), options_.format).reference();
}

}  // namespace proctor
