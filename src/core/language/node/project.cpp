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
    if (extension(member.name) == ".json")
      present.insert(member.name.substr(0, member.name.size() - 5));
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

// The keys by which an import that is meant for a trusted file could find another.
std::set<std::string> keys_of(const std::vector<Member>& trusted) {
  std::set<std::string> keys;
  for (const Member& member : trusted) {
    if (!is_declarations(member.name)) keys.insert(module_key(member.name));
    const auto names_it = [&](const Member& other) {
      return is_code(other.name) && contains(other.text, base_name(member.name));
    };
    if (extension(member.name) == ".json" && std::ranges::none_of(trusted, names_it)) {
      keys.insert(member.name.substr(0, member.name.size() - 5));
    }
  }
  return keys;
}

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

  const std::set<std::string> taken = keys_of(trusted);
  while (std::ranges::count(trusted, solution.name, &Member::name) > 0)
    solution.name.insert(0, "_");
  std::set<std::string> compiled;
  const auto note_script = [&](const std::string& name) {
    if (is_typescript(name)) compiled.insert(script_name(name));
  };
  note_script(solution.name);
  for (const File& file : submission.files) note_script(file.name);

  const auto admit = [&](const std::string& name, const std::string& text) {
    const bool configures =
        is_setting(name) || (name == "package.json" && contains(text, "\"jest\": {"));
    if (configures && request.tests != nullptr && !contains(name, "node_modules/")) {
      notes.push_back(cat("the settings in ", name, " are ignored, since it is the solution's"));
    }
    if (!taken.contains(module_key(name))) return !is_setting(name) && !compiled.contains(name);
    if (is_code(name) && !is_setting(name)) planted.push_back(name);
    return false;
  };
  // The main file of a project is only a guess, so it too may be a planted one.
  if (!submission.files.empty() && request.tests != nullptr &&
      !admit(solution.name, solution.text)) {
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
