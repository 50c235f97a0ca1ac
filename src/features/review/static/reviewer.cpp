#include "features/review/static/reviewer.h"

#include <algorithm>

#include "core/base/cache.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "features/review/environments/model_reply.h"
#include "features/review/static/rules.h"
#include "services/agent/model/chat.h"

namespace proctor::static_review {
namespace {

constexpr std::size_t files_in_one_run = 200;
constexpr Bytes bytes_in_one_run = 8_MiB;

std::string text_of(const Value& value) { return value.is_string() ? value.text() : ""; }

std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
  const std::size_t found = text.find(start);
  if (found == std::string_view::npos) return {};
  text.remove_prefix(found + start.size());
  return trim(text.substr(0, text.find(end)));
}

Value load_explanations(Ruff& ruff) {
  const std::string key = file_stamp(ruff.path());
  if (const std::optional<std::string> kept = cache::load("ruff", key)) return json::parse(*kept);
  Value::Map explanations;
  const Value rules = ruff.rules();
  for (const Value& rule : rules.items()) {
    const std::string text = text_of(rule["explanation"]);
    std::string reason(between(text, "## Why is this bad?\n", "\n\n"));
    std::ranges::replace(reason, '\n', ' ');
    const std::string_view example =
        between(between(text, "Use instead", "\n## "), "```python", "```");
    explanations.emplace_back(text_of(rule["code"]), Value::List{reason, example});
  }
  cache::store("ruff", key, json::write(explanations));
  return explanations;
}

void sort_by_place(Remarks& remarks) {
  std::ranges::stable_sort(remarks, {}, [](const Remark& remark) {
    return std::pair(remark.finding.line, remark.column);
  });
}

}  // namespace

Reviewer::Reviewer(sandbox::Isolation isolation)
    : ruff_(isolation), explanations_(load_explanations(ruff_)) {}

Remark Reviewer::remark_of(const Value& diagnostic) const {
  const std::string code = text_of(diagnostic["code"]), message = text_of(diagnostic["message"]);
  Remark remark{.finding = {.title = message, .line = diagnostic["location"]["row"].integer()},
                .column = diagnostic["location"]["column"].integer(),
                .url = text_of(diagnostic["url"])};
  review::ReviewFinding& finding = remark.finding;
  const Value& explanation = explanations_[code];
  if (code.empty() || explanation.is_null()) {
    finding.title = "Syntax error: " + message;
    finding.severity = review::Severity::critical;
    finding.rationale = "Python cannot compile this code, so none of it runs.";
    finding.recommendation = "Correct the syntax, and review the code again.";
    finding.rule_id = "syntax-error";
    return remark;
  }
  const RuleClass& rule = class_of(code);
  const std::string &reason = explanation.at(0).text(), &example = explanation.at(1).text();
  const std::string fix = text_of(diagnostic["fix"]["message"]);
  finding.category = rule.category;
  finding.severity = rule.severity;
  finding.rationale = reason.empty() ? message : reason;
  finding.recommendation = !rule.remedy.empty() ? std::string(rule.remedy)
                           : !fix.empty()       ? fix
                           : !example.empty()   ? "Write it in this way:\n" + example
                                                : "See " + remark.url;
  finding.rule_id = code;
  return remark;
}

std::vector<Remarks> Reviewer::review(const std::vector<File>& files) {
  std::vector<Remarks> remarks(files.size());
  for (std::size_t next = 0; next < files.size();) {
    // Each is in a folder named by its index. Ruff has rules of its own for a few names.
    std::vector<File> batch;
    for (std::size_t size = 0;
         next < files.size() && batch.size() < files_in_one_run && size < bytes_in_one_run.count;
         size += files[next++].content.size()) {
      const std::string name = base_name(files[next].name);
      const char* plain = extension(name) == ".pyi" ? "reviewed.pyi" : "reviewed.py";
      batch.push_back({cat(next, '/', name == "__init__.py" ? name : plain), files[next].content});
    }
    const Value diagnostics = ruff_.check(std::move(batch), selected_rules, ignored_rules);
    for (const Value& diagnostic : diagnostics.items()) {
      Remarks& of_file = remarks.at(std::stoul(base_name(parent(diagnostic["filename"].text()))));
      Remark remark = remark_of(diagnostic);
      // One slip makes the parser complain several times about a line.
      if (remark.finding.rule_id == "syntax-error" && !of_file.empty() &&
          of_file.back().finding.rule_id == remark.finding.rule_id &&
          of_file.back().finding.line == remark.finding.line) {
        continue;
      }
      of_file.push_back(std::move(remark));
    }
  }
  std::ranges::for_each(remarks, sort_by_place);
  return remarks;
}

void add_model_findings(Remarks& remarks, const model::Endpoint& endpoint, std::string_view code,
                        std::string_view context) {
  std::string prompt = cat(context, "\n\n", review::numbered(code), "\nAlready reported:\n");
  for (const Remark& remark : remarks) {
    prompt += cat("line ", remark.finding.line, ": ", remark.finding.title, '\n');
  }
  const model::Reply reply = model::chat(
      endpoint, {.system = cat("You review Python code. Report only real defects that are not "
                               "reported yet. Answer with JSON and nothing else: {\"findings\": [",
                               review::finding_format, "]}"),
                 .messages = {{.text = std::string(trim(prompt))}}});
  if (reply.stop != model::Stop::finished) throw JudgeError(describe_stop(reply));
  const std::optional<review::Action> action = review::action_in_reply(reply.message.text);
  if (!action) throw JudgeError("the model's reply holds no list of findings");
  const auto last_line = std::ssize(split(trim_end(code), '\n'));
  for (review::ReviewFinding finding : action->findings) {
    if (finding.line < 1 || finding.line > last_line) continue;
    finding.rule_id = "model";
    remarks.push_back({.finding = std::move(finding), .from_model = true});
  }
  sort_by_place(remarks);
}

}  // namespace proctor::static_review
