// Exercism's specifications: exercism/problem-specifications at 03f8331, README.md. A row is an
// exercise's canonical-data.json, which ../exercism.cpp reads.

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/dataset/formats/formats.h"
#include "services/dataset/row.h"

namespace proctor {
namespace {

Value row_in(const std::string& folder) {
  const std::string path = folder + "/canonical-data.json";
  const Value cases = json::parse_input(read_input(path, "the cases"), path);
  if (!cases["cases"].is_sequence()) throw InputError(path + " has no list named 'cases'");
  std::vector<std::string> parts;
  for (const char* name : {"introduction.md", "instructions.md", "description.md"}) {
    if (auto text = try_read_file(cat(folder, '/', name))) parts.push_back(without_bom(*text));
  }
  Value::Map row = cases.entries();
  row.emplace_back("description", join(parts, "\n"));
  return row;
}

std::vector<Format::Folder> find_folders(const std::string& path) {
  std::vector<Format::Folder> found;
  const auto add = [&](const std::string& folder) {
    if (!exists(folder + "/canonical-data.json")) return;
    found.push_back({base_name(folder), [folder] { return row_in(folder); }});
  };
  add(real_path(path));
  if (!found.empty()) return found;
  const std::string exercises = is_folder(path + "/exercises") ? path + "/exercises" : path;
  for (const std::string& name : list_folder(exercises)) add(cat(exercises, '/', name));
  return found;
}

void read(const Value& row, Problem& problem) {
  problem.statement = statement_of(row);
  problem.tests = parse_exercise(json::write(row, json::Dialect::python), "'cases'");
}

}  // namespace

const Format exercism_format{
    .name = "exercism",
    .fields = {"exercise", "cases"},
    .recognises = [](const Value& row) { return row["cases"].is_sequence(); },
    .read = read,
    .find_folders = find_folders,
};

}  // namespace proctor
