#include "features/challenge/progress.h"

#include <array>
#include <cmath>
#include <map>

#include "features/challenge/draft.h"

namespace proctor::challenge {
namespace {

constexpr std::int64_t band_width = 20;

/// All but `brier` are in percent.
class Calibration {
 public:
  void add(const ScoredAttempt& attempt) {
    const double miss = static_cast<double>(attempt.confidence) / 100 - (attempt.passed() ? 1 : 0);
    ++attempts_;
    passed_ += attempt.passed() ? 1 : 0;
    confidence_ += static_cast<double>(attempt.confidence);
    squared_error_ += miss * miss;
  }

  bool empty() const { return attempts_ == 0; }

  Value::Map added_to(Value::Map fields) const {
    const auto mean = [this](double sum) {
      return empty() ? Value() : Value(std::round(sum / attempts_ * 1e4) / 1e4);
    };
    fields.insert(fields.end(), {{"attempts", attempts_},
                                 {"passed", passed_},
                                 {"confidence", mean(confidence_)},
                                 {"pass_rate", mean(100.0 * passed_)},
                                 {"overconfidence", mean(confidence_ - 100.0 * passed_)},
                                 {"brier", mean(squared_error_)}});
    return fields;
  }

 private:
  int attempts_ = 0, passed_ = 0;
  double confidence_ = 0, squared_error_ = 0;
};

}  // namespace

Value listing(Records& records) {
  Value::List challenges, built_in;
  for (const Entry& entry : records.entries()) {
    Value::List attempts;
    bool solved = false;
    for (const ScoredAttempt& attempt : records.attempts(entry.challenge.id)) {
      attempts.emplace_back(attempt.to_json());
      solved = solved || attempt.passed();
    }
    Value::Map fields = entry.challenge.heading();
    fields.insert(fields.end(),
                  {{"folder", entry.folder}, {"solved", solved}, {"attempts", attempts}});
    challenges.emplace_back(std::move(fields));
  }
  for (const Shipped& one : shipped()) {
    built_in.emplace_back(Value::Map{{"name", one.name}, {"title", one.title}});
  }
  return Value::Map{{"challenges", challenges}, {"shipped", built_in}};
}

Value statistics(Records& records) {
  Calibration all, unaided;
  std::array<Calibration, 100 / band_width> bands;
  std::map<std::string_view, Calibration> languages;
  Value::List by_challenge, by_language, by_band;
  std::size_t unscored = 0;
  for (const Entry& entry : records.entries()) {
    Calibration own;
    for (const ScoredAttempt& attempt : records.attempts(entry.challenge.id)) {
      if (!attempt.status) {
        ++unscored;
        continue;
      }
      const auto band = std::min<std::size_t>(attempt.confidence / band_width, bands.size() - 1);
      for (Calibration* group :
           {&all, &own, &bands.at(band), &languages[entry.challenge.language->name]}) {
        group->add(attempt);
      }
      if (!attempt.after_reveal) unaided.add(attempt);
    }
    if (!own.empty()) by_challenge.emplace_back(own.added_to(entry.challenge.heading()));
  }
  for (const auto& [language, group] : languages) {
    by_language.emplace_back(group.added_to({{"language", language}}));
  }
  std::int64_t from = 0;
  for (const Calibration& band : bands) {
    const std::int64_t to = from + band_width == 100 ? 100 : from + band_width - 1;
    by_band.emplace_back(band.added_to({{"from", from}, {"to", to}}));
    from += band_width;
  }
  Value::Map fields = all.added_to({});
  fields.insert(fields.end(), {{"unscored", unscored},
                               {"before_any_reveal", unaided.added_to({})},
                               {"bands", by_band},
                               {"challenges", by_challenge},
                               {"languages", by_language}});
  return fields;
}

}  // namespace proctor::challenge
