#include "core/language/node/project.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/language/node/names.h"

namespace proctor::node {
namespace {

using Member = Project::Member;
using Role = Project::Role;

std::string as_code(const std::string& name, std::string_view usual_extension) {
  return is_code(name) ? name : cat(stem(name), usual_extension);
}

std::string without_json(const std::string& name) {
  return extension(name) == ".json" ? name.substr(0, name.size() - 5) : name;
}

bool has_module_syntax(std::string_view text) {
  return std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
    return line.starts_with("export ") || line.starts_with("import ");
  });
}

// Tests that were written to follow the solution in one file import its entry points instead. The
// alias cannot clash with an export that the solution has already.
void export_entry_points(const std::vector<std::string>& names, Member& solution, Member& tests) {
  const bool exports = is_typescript(solution.name) || has_module_syntax(solution.text);
  std::string imports;
  for (const std::string& name : names) {
    const std::string alias = "$tested_" + name;
    const std::string path = cat("\"./", script_name(solution.name), '"');
    solution.text += exports ? cat("\n;export { ", name, " as ", alias, " };")
                             : cat("\n;module.exports.", alias, " = ", name, ';');
    imports += is_typescript(tests.name)
                   ? cat("import { ", alias, " as ", name, " } from ", path, "; ")
                   : cat("const ", name, " = require(", path, ").", alias, "; ");
  }
  tests.text.insert(0, imports);
}

// A solution of one file takes the name by which the tests import it, wherever it was kept.
void name_as_imported(Member& solution, std::vector<Member>& trusted) {
  std::set<std::string> present;
  for (const Member& member : trusted) {
    present.insert(module_key(member.name));
    present.insert(without_json(member.name));
  }
  std::set<std::string> wanted;
  for (const Member& member : trusted) {
    if (!is_code(member.name) || is_setting(member.name)) continue;
    for (const std::string& path : relative_imports(member.name, member.text)) {
      const std::string key = module_key(path);
      if (!present.contains(key) && extension(path) != ".json") wanted.insert(key);
    }
  }
  if (wanted.contains(module_key(solution.name))) return;
  if (wanted.contains("solution")) wanted = {"solution"};
  if (wanted.size() != 1) return;
  std::string key = *wanted.begin();
  if (key == "." || base_name(key) == "..") key = key == "." ? "index" : key + "/index";
  // Tests that import from above their own folder move down, to make room.
  for (; key.starts_with("../"); key.erase(0, 3)) {
    for (Member& member : trusted) member.name.insert(0, "tests/");
  }
  if (!key.starts_with('/')) solution.name = key + extension(solution.name);
}

/// The places in the tree that no file of the solution's may take.
class Reserved {
 public:
  Reserved(const std::vector<Member>& trusted, const Submission& submission) {
    for (const Member& member : trusted) {
      files_.insert({member.name, script_name(member.name)});
      for (std::string above = member.name; (above = parent(above)) != "." && above != "/";) {
        folders_.insert(above);
      }
      if (!is_declarations(member.name)) keys_.insert(module_key(member.name));
      if (!is_code(member.name)) continue;
      for (const std::string& path : relative_imports(member.name, member.text)) {
        imported_.insert(path);
      }
    }
    const auto note_script = [&](const File& file) {
      if (is_typescript(file.name)) compiled_.insert(script_name(file.name));
    };
    note_script(submission.solution);
    std::ranges::for_each(submission.files, note_script);
  }

  /// Whether an import that is meant for a trusted file could find this one.
  bool would_hide(const std::string& name) const {
    const std::string key = module_key(name);
    const std::string bare = is_code(name) ? key : without_json(name);
    return keys_.contains(key) ||
           (imported_.contains(bare) && (keys_.contains(bare) || keys_.contains(bare + ".json")));
  }

  /// Whether the file could not be written beside the others, or beside what tsc makes of them.
  bool is_in_the_way(const std::string& name) const {
    for (std::string above = name; (above = parent(above)) != "." && above != "/";) {
      if (files_.contains(above) || compiled_.contains(above) || above == ".out") return true;
    }
    return folders_.contains(name) || compiled_.contains(name);
  }

 private:
  std::set<std::string> files_ = {"package.json", "tsconfig.json"};
  std::set<std::string> folders_ = {".out", "node_modules"};
  std::set<std::string> keys_, imported_, compiled_;
};

}  // namespace

Project::Project(const BuildRequest& request, std::string_view usual_extension) {
  const Submission& submission = request.submission;
  Member solution{as_code(submission.solution.name, usual_extension), Role::solution,
                  submission.solution.content};
  std::vector<Member> trusted;
  if (const TestProgram* tests = request.tests) {
    Member first{as_code(tests->file.name, usual_extension), Role::tests,
                 cat(tests->prelude, tests->prelude.empty() ? "" : "\n", tests->file.content)};
    if (module_key(first.name) == module_key(solution.name)) {
      first.name.insert(first.name.size() - extension(first.name).size(), ".test");
    }
    if (tests->shares_globals) export_entry_points(tests->entry_points, solution, first);
    trusted.push_back(std::move(first));
    for (const File& file : tests->files) trusted.push_back({file.name, Role::tests, file.content});
  }
  for (const File& file : submission.support) {
    trusted.push_back({file.name, Role::support, file.content});
  }
  if (submission.files.empty()) name_as_imported(solution, trusted);
  if (request.tests != nullptr) first_test = trusted[0].name;

  if (submission.files.empty()) {
    while (std::ranges::count(trusted, solution.name, &Member::name) > 0) {
      solution.name.insert(0, "_");
    }
  }
  const Reserved reserved(trusted, submission);
  const auto admit = [&](const std::string& name, const std::string& text) {
    const bool configures =
        is_setting(name) || (name == "package.json" && contains(text, "\"jest\": {"));
    if (configures && request.tests != nullptr && !contains(name, "node_modules/")) {
      notes.push_back(cat("the settings in ", name, " are ignored, since it is the solution's"));
    }
    if (is_setting(name) || reserved.is_in_the_way(name)) return false;
    if (!reserved.would_hide(name)) return true;
    const auto same = std::ranges::find(trusted, name, &Member::name);
    if (is_code(name) && (same == trusted.end() || same->text != text)) planted.push_back(name);
    return false;
  };
  // The main file of a project is only a guess, so it too may be a planted one.
  if (!submission.files.empty() && !admit(solution.name, solution.text)) {
    solution = {cat("_", usual_extension), Role::solution, ""};
  }
  members.push_back(std::move(solution));
  for (const File& file : submission.files) {
    if (admit(file.name, file.content))
      members.push_back({file.name, Role::solution, file.content});
  }
  std::set<std::string> names;
  for (Member& member : trusted) {
    if (member.name == "tsconfig.json") notes.emplace_back("tsconfig.json is not read");
    if (names.insert(member.name).second) members.push_back(std::move(member));
  }
}

const Member* Project::find(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found != members.end() ? &*found : nullptr;
}

std::string_view name(Role role) {
  switch (role) {
    case Role::solution:
      return "solution";
    case Role::support:
      return "support";
    case Role::tests:
      break;
  }
  return "tests";
}

}  // namespace proctor::node
