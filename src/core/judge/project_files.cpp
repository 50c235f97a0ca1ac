#include "core/judge/project_files.h"

#include <algorithm>
#include <map>

#include "core/base/digest.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

Value listing(const std::vector<File>& files) {
  std::map<std::string, std::string> sorted;
  for (const File& file : files) sorted[file.name] = sha256(file.content);
  return Value::Map(sorted.begin(), sorted.end());
}

Value::Map unusual_settings(const RunSettings& settings, const ToolchainOptions& toolchains) {
  const RunSettings usual;
  Value::Map unusual;
  if (settings.timeout != usual.timeout) unusual.emplace_back("timeout", settings.timeout.count());
  if (settings.memory != usual.memory) unusual.emplace_back("memory", settings.memory.count);
  if (settings.integrity) unusual.emplace_back("integrity", name(*settings.integrity));
  if (settings.fail_fast) unusual.emplace_back("fail_fast", true);
  for (const std::string& path : toolchains.libraries) {
    unusual.emplace_back("library", file_stamp(path));
  }
  return unusual;
}

}  // namespace

std::string digest_of(const File& main, const std::vector<File>& others) {
  const std::string digest = sha256(main.content);
  return others.empty() ? digest : covering(digest, {{main.name, listing(others)}});
}

std::string covering(const std::string& digest, const Value::Map& more) {
  return more.empty() ? digest : sha256(digest + wire::encode(more));
}

std::optional<Intruders> find_intruders(const Submission& submission, const Tests& tests) {
  if (submission.files.empty()) return std::nullopt;
  std::vector<const File*> trusted;
  trusted.reserve(submission.support.size());
  for (const File& file : submission.support) trusted.push_back(&file);
  if (const auto* program = std::get_if<ProgramTests>(&tests.content)) {
    trusted.push_back(&program->program.file);
    for (const File& file : program->program.files) trusted.push_back(&file);
  }
  Intruders found{.rest = {submission.language, submission.solution, submission.support}};
  for (const File& file : submission.files) {
    const auto taken = std::ranges::find_if(trusted, [&](const File* other) {
      return is_within(file.name, other->name) || is_within(other->name, file.name);
    });
    if (taken == trusted.end()) {
      found.rest.files.push_back(file);
    } else if ((*taken)->content != file.content) {
      found.changed.push_back(file.name);
    }
  }
  if (found.rest.files.size() == submission.files.size()) return std::nullopt;
  return found;
}

void sign(Verdict& verdict, const Submission& submission, const Tests& tests,
          const RunSettings& settings, const ToolchainOptions& toolchains) {
  verdict.solution_sha256 = digest_of(submission.solution, submission.files);
  verdict.tests_sha256 = submission.support.empty()
                             ? tests.sha256
                             : covering(tests.sha256, {{"support", listing(submission.support)}});
  verdict.settings_sha256 = covering("", unusual_settings(settings, toolchains));
}

}  // namespace proctor
