#include "services/dataset/tools.h"

#include "core/base/cache.h"
#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

const Language& python() { return language_named("python"); }

Value analysis_request(const Problem& problem) {
  return Value::Map{{"prompt", problem.prompt},
                    {"script", std::get<TestScript>(problem.tests).text},
                    {"reference", problem.reference.text},
                    {"entry_point", problem.entry_point}};
}

Value::List run_analysis(Judge& judge, const Value::List& requests) {
  try {
    return judge.run_tool(python(), "analyse", {{"problems", requests}}).items();
  } catch (const MissingToolchain&) {
    throw;
  } catch (const JudgeError& error) {
    if (requests.size() == 1) {
      return {Value::Map{{"error", cat("its tests could not be read: ", error.what())}}};
    }
  }
  // One problem that is too much for the tool must not take the others with it.
  Value::List analyses;
  for (const Value& request : requests) analyses.push_back(run_analysis(judge, {request}).at(0));
  return analyses;
}

}  // namespace

std::string cache_key(Judge& judge, std::string_view content) {
  const Toolchain& toolchain = judge.toolchain(python());
  return cat(guest_digest("python"), toolchain.version, '\0', toolchain.path, '\0', content);
}

Imports imports_from(const Value& statements) {
  Imports imports;
  for (const auto& [name, statement] : statements.entries()) {
    imports.emplace(name.text(), statement.text());
  }
  return imports;
}

std::vector<Value> analyse_scripts(Judge& judge, std::span<const Problem> problems) {
  std::vector<Value> analyses(problems.size());
  std::vector<std::pair<std::size_t, std::string>> missing;
  Value::List requests;
  for (std::size_t index = 0; index < problems.size(); ++index) {
    if (!std::holds_alternative<TestScript>(problems[index].tests)) continue;
    Value request = analysis_request(problems[index]);
    std::string key = cache_key(judge, wire::encode(request));
    if (const auto cached = cache::load("analyses", key)) {
      analyses[index] = wire::decode(*cached, wire::trusted_bounds);
    } else {
      missing.emplace_back(index, std::move(key));
      requests.push_back(std::move(request));
    }
  }
  if (requests.empty()) return analyses;
  const Value::List fresh = run_analysis(judge, requests);
  for (std::size_t at = 0; at < missing.size(); ++at) {
    const auto& [index, key] = missing[at];
    analyses[index] = fresh.at(at);
    // An error may be gone by the next run: a module can be installed.
    if (fresh[at]["error"].is_null()) cache::store("analyses", key, wire::encode(fresh[at]));
  }
  return analyses;
}

Imports implicit_imports(Judge& judge, const std::vector<std::string>& rows) {
  const std::string key = cache_key(judge, join(rows, "\n"));
  if (const auto cached = cache::load("imports", key)) return imports_from(wire::decode(*cached));
  const Value statements =
      judge.run_tool(python(), "implicit_imports", {{"rows", Value::strings(rows)}});
  cache::store("imports", key, wire::encode(statements));
  return imports_from(statements);
}

}  // namespace proctor
