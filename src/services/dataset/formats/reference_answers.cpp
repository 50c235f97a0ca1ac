#include "services/dataset/formats/reference_answers.h"

#include "core/base/cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/wire.h"
#include "services/dataset/summary.h"
#include "services/dataset/tools.h"

namespace proctor {
namespace {

constexpr Bytes largest_held = 4_KiB, piece_size = 1_MiB;

// The user's limits are for the samples. With those, a tight one would lose the answers.
constexpr RunSettings reference_settings{
    .timeout = Seconds(60), .memory = 4096_MiB, .describe_passed = false};

}  // namespace

ReferenceAnswers::ReferenceAnswers(Judge& judge, const std::string& reference,
                                   const std::string& function, const Value::List& calls)
    : answers_(calls.size()) {
  const std::string key =
      sha256(cache_key(judge, wire::encode(Value::List{reference, function, calls})));
  if (load(key)) return;
  if (trim(reference).empty()) throw InputError("it has no reference to give answers");
  run(judge, reference, function, calls);
  store(key);
}

std::string ReferenceAnswers::encoded(std::size_t index) const {
  const auto& [held, position] = answers_[index];
  return position ? spool_->read(*position) : held;
}

void ReferenceAnswers::keep(std::size_t index, std::string_view encoded) {
  if (encoded.size() <= largest_held.count) {
    answers_[index] = {std::string(encoded)};
    return;
  }
  if (!spool_) spool_ = std::make_unique<Spool>();
  answers_[index] = {.position = spool_->append(encoded)};
}

void ReferenceAnswers::run(Judge& judge, const std::string& reference, const std::string& function,
                           const Value::List& calls) {
  Tests tests{CallTests()};
  for (std::size_t at = 0; at < calls.size(); ++at) {
    const auto keep_result = [this, at](const Value& got, const Value&) {
      keep(at, wire::encode(got));
      return true;
    };
    // No result is identical to this one, so every result reaches the comparison.
    std::get<CallTests>(tests.content)
        .add({.name = cat("input ", at + 1),
              .function = function,
              .arguments = calls[at].items(),
              .expected = Value::opaque("any result"),
              .comparison = keep_result});
  }
  Verdict verdict = judge.judge({"python", {"solution.py", reference}}, tests, reference_settings);
  // Since every result is accepted, an answer is only wrong by being too large to send.
  std::size_t too_large = 0;
  for (std::size_t at = 0; at < verdict.cases.size(); ++at) {
    if (verdict.cases[at].status != Status::wrong_answer || ++too_large == calls.size()) continue;
    verdict.cases[at].status = Status::passed;
    keep(at, "");
  }
  if (verdict.passed() != calls.size()) {
    throw InputError("its reference gives no answers: " + summary(verdict));
  }
}

// A piece is a list of encoded answers, under the index of its first.
bool ReferenceAnswers::load(const std::string& key) {
  for (std::size_t index = 0; index < answers_.size();) {
    const std::optional<std::string> piece = cache::load("answers", cat(key, index));
    if (!piece) return false;
    const Value answers = wire::decode(*piece, wire::trusted_bounds);
    for (const Value& answer : answers.items()) keep(index++, answer.text());
  }
  return true;
}

void ReferenceAnswers::store(const std::string& key) const {
  for (std::size_t first = 0; first < answers_.size();) {
    Value::List piece;
    for (std::size_t size = 0; size < piece_size.count && first + piece.size() < answers_.size();) {
      size += piece.emplace_back(Value::bytes(encoded(first + piece.size()))).text().size();
    }
    const std::size_t count = piece.size();
    cache::store("answers", cat(key, first), wire::encode(std::move(piece)));
    first += count;
  }
}

}  // namespace proctor
