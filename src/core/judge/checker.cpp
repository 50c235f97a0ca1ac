#include "core/judge/checker.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <set>

#include "core/base/bounded_cache.h"
#include "core/base/text.h"

namespace proctor {
namespace {

using Kind = Ruling::Kind;

constexpr Seconds checker_time{30};

constexpr std::string_view try_another_style =
    "; --checker-style takes exit, testlib, kattis and score";
constexpr std::string_view answers_in_print =
    "prints its verdict, and exits with 0 whatever that is; its style is probably score";

bool prints_a_rejection(const Ruling& ruling) {
  constexpr std::array words = {"0", "0.0", "wa", "wrong", "false", "incorrect"};
  const std::string_view printed = ruling.printed;
  return std::ranges::count(words, lower(printed.substr(0, printed.find_first_of(" :\n")))) > 0;
}

bool prints_an_approval(const Ruling& ruling) {
  constexpr std::array words = {"ok", "ac", "accepted", "correct", "true", "pass", "passed"};
  std::string printed = lower(ruling.printed);
  std::ranges::replace_if(printed, [](unsigned char c) { return std::isalpha(c) == 0; }, ' ');
  const auto has = [said = cat(' ', printed, ' ')](const char* word) {
    return contains(said, cat(' ', word, ' '));
  };
  return std::ranges::any_of(words, has) && !has("not");
}

// What a checker's way of failing suggests.
std::string likely_style(const File& file, CheckerStyle style) {
  const auto advice = [&](CheckerStyle likely) {
    return likely == style ? "" : cat("; its style is probably ", name(likely));
  };
  if (contains(file.content, "testlib")) return advice(CheckerStyle::testlib);
  if (contains(file.content, "validate.h") || contains(file.content, "judgemessage") ||
      (contains(file.content, "42") && contains(file.content, "43"))) {
    return advice(CheckerStyle::kattis);
  }
  return std::string(try_another_style);
}

}  // namespace

/// What trying a checker showed. Every lane shares it.
struct Checker::Record {
  std::string fault;            ///< Why it can judge nothing.
  std::string doubt;            ///< Why it may accept nothing.
  bool prints_verdict = false;  ///< It printed something on the answer, and no rejection.
  bool says_so = false;         ///< That was a word of approval.
  std::atomic<bool> has_accepted = false;
};

Checker::Checker(Lane& lane, const IoTests& tests)
    : program_(lane, tests, JuryProgram::Role::checker), style_(tests.checker_style) {
  static BoundedCache<std::string, Record> records(4096);
  record_ = records.get(program_.identity(), [&] { return examine(tests); });
  if (!record_->fault.empty()) program_.refuse(record_->fault);
}

Ruling Checker::rule(const IoTests::Case& test, std::string_view output) const {
  return program_.ruling(program_.run(test, output, checker_time));
}

std::shared_ptr<Checker::Record> Checker::examine(const IoTests& tests) const {
  auto record = std::make_shared<Record>();
  const std::string advice = likely_style(*tests.checker, style_);
  const IoTests::Case& first = tests.cases.front();
  const Ruling on_answer = rule(first, first.answer);
  const Ruling on_rubbish = rule(first, rubbish);

  // A case may be so trivial that anything answers it.
  const auto takes_rubbish = [&](std::size_t index) {
    return index == 0 || rule(tests.cases[index], rubbish).kind == Kind::accepted;
  };
  const std::set<std::size_t> others = {tests.cases.size() / 2, tests.cases.size() - 1};
  // An answer that is no output, but a hint for the checker, shows nothing by being rejected.
  const bool is_hint =
      trim(first.answer).empty() || (on_answer.kind == Kind::crashed && on_answer != on_rubbish);

  if (on_rubbish.kind == Kind::accepted && std::ranges::all_of(others, takes_rubbish)) {
    const bool by_print = style_ != CheckerStyle::score && prints_a_rejection(on_rubbish);
    record->fault = by_print ? std::string(answers_in_print) : "accepts rubbish" + advice;
  } else if (on_answer.kind == Kind::broken && !is_hint) {
    const bool advises = contains(on_answer.detail, "style");
    record->fault = cat(on_answer.detail, advises ? "" : advice);
  } else if (on_answer.kind == Kind::crashed && on_answer == on_rubbish) {
    record->fault = cat("crashes whatever the output: ", on_answer.detail, advice);
  } else if (on_answer.kind != Kind::accepted && !is_hint) {
    record->doubt = cat("rejects the answer of case ", first.name,
                        on_answer.detail.empty() ? "" : ": ", on_answer.detail, advice);
  }
  record->prints_verdict =
      style_ != CheckerStyle::score && !on_answer.printed.empty() && !prints_a_rejection(on_answer);
  // One that rejects rubbish by its exit code may print what it likes.
  record->says_so =
      record->prints_verdict && on_rubbish.kind == Kind::crashed && prints_an_approval(on_answer);
  return record;
}

std::optional<std::string> Checker::objection(const IoTests::Case& test,
                                              const std::string& output) {
  const Ruling ruling = rule(test, output);
  if (ruling.kind == Kind::broken) program_.refuse(ruling.detail);
  if (ruling.kind == Kind::accepted) {
    if ((record_->prints_verdict && prints_a_rejection(ruling)) ||
        (record_->says_so && !prints_an_approval(ruling))) {
      program_.refuse(answers_in_print);
    }
    record_->has_accepted = true;
    return std::nullopt;
  }
  if (ruling.kind == Kind::crashed && ruling.detail.starts_with("ModuleNotFoundError")) {
    program_.refuse("lacks a package: " + ruling.detail);
  }
  has_objected_ = true;
  // An output can make a checker crash or hang, so that is a rejection, not a fault of ours.
  return cat(ruling.kind == Kind::crashed ? "the checker crashed on the output"
                                          : "the checker rejects the output",
             ruling.detail.empty() ? "" : ": ", ruling.detail);
}

void Checker::conclude() const {
  if (has_objected_ && !record_->doubt.empty() && !record_->has_accepted) {
    program_.refuse(record_->doubt);
  }
}

}  // namespace proctor
