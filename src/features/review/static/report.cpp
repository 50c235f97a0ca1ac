#include "features/review/static/report.h"

#include <cctype>
#include <map>

#include "core/base/text.h"

namespace proctor::static_review {
namespace {

using review::Severity;

std::string_view source_of(const Remark& remark) { return remark.from_model ? "model" : "ruff"; }

std::string uri_of(std::string_view path) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string uri = path.starts_with('/') ? "file://" : "";
  if (path.starts_with("./")) path.remove_prefix(2);
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = std::isalnum(byte) != 0 || contains("/-._~", {&c, 1});
    uri += plain ? cat(c) : cat('%', digits[byte / 16], digits[byte % 16]);
  }
  return uri;
}

Value sarif_result(const std::string& path, const Remark& remark) {
  const review::ReviewFinding& finding = remark.finding;
  const Value place = Value::Map{
      {"artifactLocation", Value::Map{{"uri", uri_of(path)}}},
      {"region", Value::Map{{"startLine", finding.line}, {"startColumn", remark.column}}}};
  const std::string text =
      cat(finding.title, '\n', finding.rationale, '\n', finding.recommendation);
  return Value::Map{{"ruleId", finding.rule_id},
                    {"level", finding.severity == Severity::critical  ? "error"
                              : finding.severity == Severity::warning ? "warning"
                                                                      : "note"},
                    {"message", Value::Map{{"text", text}}},
                    {"locations", Value::List{Value::Map{{"physicalLocation", place}}}},
                    {"properties", Value::Map{{"category", name(finding.category)},
                                              {"source", source_of(remark)}}}};
}

Value sarif_rule(const Remark& remark) {
  const std::string reason = remark.from_model ? "A model's finding." : remark.finding.rationale;
  Value::Map rule{{"id", remark.finding.rule_id},
                  {"fullDescription", Value::Map{{"text", reason}}}};
  if (!remark.url.empty()) rule.emplace_back("helpUri", remark.url);
  return rule;
}

}  // namespace

std::string summary(const std::vector<FileReport>& files) {
  std::map<Severity, std::size_t> counts;
  std::size_t total = 0;
  for (const FileReport& file : files) {
    for (const Remark& remark : file.remarks) ++counts[remark.finding.severity];
    total += file.remarks.size();
  }
  if (total == 0) return "No findings.";
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [severity, count] : counts) parts.push_back(cat(count, ' ', name(severity)));
  return cat(total, total == 1 ? " finding: " : " findings: ", join(parts, ", "), '.');
}

Value to_json(const std::vector<FileReport>& files) {
  Value::List findings;
  for (const FileReport& file : files) {
    for (const Remark& remark : file.remarks) {
      Value::Map finding = review::to_json(remark.finding);
      finding.insert(finding.end(), {{"column", remark.column}, {"source", source_of(remark)}});
      if (!file.path.empty()) finding.emplace_back("file", file.path);
      findings.emplace_back(std::move(finding));
    }
  }
  return Value::Map{{"findings", std::move(findings)}, {"summary", summary(files)}};
}

Value to_sarif(const std::vector<FileReport>& files, std::string_view version) {
  Value::List results, rules;
  std::map<std::string, bool> described;
  for (const FileReport& file : files) {
    for (const Remark& remark : file.remarks) {
      results.push_back(sarif_result(file.path, remark));
      if (!std::exchange(described[remark.finding.rule_id], true))
        rules.push_back(sarif_rule(remark));
    }
  }
  const Value driver = Value::Map{{"name", "proctor"}, {"version", version}, {"rules", rules}};
  const Value run = Value::Map{{"tool", Value::Map{{"driver", driver}}},
                               {"columnKind", "unicodeCodePoints"},
                               {"results", results}};
  return Value::Map{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Value::List{run}}};
}

}  // namespace proctor::static_review
