#include "features/challenge/scoring.h"

#include "core/base/text.h"

namespace proctor::challenge {
namespace {

void score(const Challenge& challenge, const ScoredAttempt& attempt, Records& records,
           Judge& judge) {
  const std::string code = records.code(attempt);
  const RunSettings settings = records.settings(attempt);
  // First, as a fault of the machine can be told in full here.
  const Verdict open = challenge.test(judge, code, settings);
  const Verdict closed =
      run_withheld(challenge, records.withheld(challenge.id), judge, code, settings);
  const bool failed_public = closed.status == Status::passed && open.status != Status::passed;
  records.finish(attempt, failed_public ? open : closed, failed_public);
}

// So that killing a submission cannot undo it. An earlier attempt that still cannot be judged goes
// on waiting, and does not hold up the latest.
void score_waiting(const Challenge& challenge, Records& records, Judge& judge,
                   std::int64_t latest) {
  for (const ScoredAttempt& attempt : records.attempts(challenge.id)) {
    try {
      if (!attempt.status && attempt.number <= latest) score(challenge, attempt, records, judge);
    } catch (const std::runtime_error&) {
      if (attempt.number == latest) throw;
    }
  }
}

Verdict part_of(const Verdict& verdict, std::int64_t step) {
  if (step >= Revelation::everything) return verdict;
  Verdict part{.status = verdict.status,
               .integrity = verdict.integrity,
               .isolation = verdict.isolation,
               .language = verdict.language,
               .toolchain = verdict.toolchain};
  const CaseResult* failure = verdict.first_failure();
  if (step == Revelation::input && failure != nullptr) {
    part.cases = {{failure->name, failure->status, failure->input}};
  } else if (step == Revelation::answer) {
    if (failure != nullptr) part.cases = {*failure};
    part.message = verdict.message;
  }
  return part;
}

}  // namespace

Verdict run_withheld(const Challenge& challenge, const Suite& withheld, Judge& judge,
                     std::string code, const RunSettings& settings) {
  const Tests tests =
      withheld.tests(*challenge.language, challenge.tolerance, &challenge.public_tests);
  constexpr const char* advice = "; the tutor can see why with `proctor run` on their own copy";
  try {
    return judge.judge(challenge.submission(std::move(code)), tests, challenge.limited(settings));
  } catch (const MissingToolchain&) {
    throw;
  } catch (const InputError&) {
    const bool sealed = settings.integrity == Integrity::sealed;
    throw InputError(
        cat("the withheld tests cannot be run ", sealed ? "sealed" : "as they are", advice));
  } catch (const JudgeError&) {
    throw JudgeError(cat("proctor failed while running the withheld tests", advice));
  }
}

ScoredAttempt submit(const Challenge& challenge, const std::string& code, std::int64_t confidence,
                     Records& records, Judge& judge, const RunSettings& settings) {
  if (confidence < 0 || confidence > 100) {
    throw InputError(cat("the confidence must be from 0 to 100, not ", confidence));
  }
  judge.toolchain(*challenge.language);
  // Settings that can never be met would leave the attempt unscored for ever.
  if (settings.integrity == Integrity::sealed) {
    challenge.test(judge, "", settings);
    run_withheld(challenge, records.withheld(challenge.id), judge, "", settings);
  }
  const ScoredAttempt attempt = records.begin(challenge.id, code, confidence, settings);
  score_waiting(challenge, records, judge, attempt.number);
  return records.attempts(challenge.id).at(static_cast<std::size_t>(attempt.number - 1));
}

std::string_view Revelation::next() const {
  switch (attempt.revealed) {
    case count:
      return attempt.passed() ? "every withheld test" : "the first case that failed";
    case input:
      return "what that case expects, and what your code did";
    case answer:
      return "every withheld test, and your code's output";
    default:
      return "";
  }
}

Value Revelation::to_json() const {
  const Value full = proctor::to_json(shown, Reveal::full);
  Value::Map fields = attempt.to_json();
  fields.insert(fields.end(), {{"passed", passed},
                               {"total", total},
                               {"next", next().empty() ? Value() : Value(next())},
                               {"test_program", test_program.empty() ? Value() : test_program}});
  for (const char* key : {"integrity", "cases", "message", "stdout", "stderr"}) {
    fields.emplace_back(key, full[key]);
  }
  return fields;
}

Revelation revealed(const ScoredAttempt& attempt, Records& records) {
  const Verdict verdict = records.verdict(attempt);
  Revelation revelation{attempt, verdict.passed(), verdict.cases.size(),
                        part_of(verdict, attempt.revealed)};
  if (attempt.revealed >= Revelation::everything) {
    const Suite withheld = records.withheld(attempt.challenge);
    if (withheld.kind == Suite::Kind::program) revelation.test_program = withheld.file.content;
  }
  return revelation;
}

Revelation reveal_more(const Challenge& challenge, Records& records, Judge& judge) {
  score_waiting(challenge, records, judge, std::ssize(records.attempts(challenge.id)));
  std::vector<ScoredAttempt> attempts = records.attempts(challenge.id);
  std::erase_if(attempts, [](const ScoredAttempt& attempt) { return !attempt.status; });
  if (attempts.empty()) {
    throw InputError("nothing is revealed before a submission: submit with a confidence first");
  }
  ScoredAttempt& attempt = attempts.back();
  attempt.revealed = std::min<std::int64_t>(attempt.revealed + 1, Revelation::everything);
  // Steps that would show nothing new are skipped.
  if (attempt.revealed == Revelation::input && !records.verdict(attempt).first_failure()) {
    attempt.revealed = attempt.passed() ? Revelation::everything : Revelation::answer;
  }
  records.note_reveal(attempt);
  return revealed(attempt, records);
}

}  // namespace proctor::challenge
