#include "services/dataset/tools.h"

#include "core/base/cache.h"
#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "core/value/wire.h"
#include "services/dataset/summary.h"

namespace proctor {
namespace {

// The user's limits are for the samples. With those, a tight one would lose the answers.
constexpr RunSettings reference_settings{
    .timeout = Seconds(60), .memory = 4096_MiB, .describe_passed = false};

const Language& python() { return language_named("python"); }

std::string cache_key(Judge& judge, std::string_view content) {
  const Toolchain& toolchain = judge.toolchain(python());
  return cat(guest_digest("python"), toolchain.version, '\0', toolchain.path, '\0', content);
}

Value analysis_request(const Problem& problem) {
  return Value::Map{{"prompt", problem.prompt},
                    {"script", std::get<TestScript>(problem.tests).text},
                    {"reference", problem.reference},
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

Imports implicit_imports(Judge& judge, Format format) {
  const char* name = format == Format::apps ? "apps" : "livecodebench";
  const std::string key = cache_key(judge, name);
  if (const auto cached = cache::load("imports", key)) return imports_from(wire::decode(*cached));
  const Value statements = judge.run_tool(python(), "implicit_imports", {{"format", name}});
  cache::store("imports", key, wire::encode(statements));
  return imports_from(statements);
}

std::string reference_answers(Judge& judge, const Problem& problem, const std::string& function,
                              const Value::List& calls) {
  const std::string key =
      cache_key(judge, wire::encode(Value::List{problem.reference, function, calls}));
  if (auto cached = cache::load("answers", key)) return std::move(*cached);
  if (trim(problem.reference).empty()) throw InputError("it has no reference to give answers");

  // Each result is kept encoded as it arrives: all of them as values could take gigabytes.
  std::vector<std::string> frames(calls.size());
  Tests tests{CallTests()};
  for (std::size_t at = 0; at < calls.size(); ++at) {
    const auto keep = [&frame = frames[at]](const Value& got, const Value&) {
      frame = wire::frame(got);
      return true;
    };
    // No result is identical to this one, so every result reaches the comparison.
    std::get<CallTests>(tests.content)
        .add({.name = cat("input ", at + 1),
              .function = function,
              .arguments = calls[at].items(),
              .expected = Value::opaque("any result"),
              .comparison = keep});
  }
  const Submission reference{"python", {std::string(python().solution_file), problem.reference}};
  Verdict verdict = judge.judge(reference, tests, reference_settings);
  // Since every result is accepted, an answer is only wrong by being too large to send.
  std::size_t too_large = 0;
  for (std::size_t at = 0; at < verdict.cases.size(); ++at) {
    if (verdict.cases[at].status != Status::wrong_answer || ++too_large == calls.size()) continue;
    verdict.cases[at].status = Status::passed;
    frames[at].assign(wire::header_size, '\0');
  }
  if (verdict.passed() != calls.size()) {
    throw InputError("its reference gives no answers: " + summary(verdict));
  }
  std::string answers = join(frames, "");
  cache::store("answers", key, answers);
  return answers;
}

}  // namespace proctor
