#include "app/server/challenges/routes.h"

#include <memory>

#include "app/server/boxline/idempotency.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/fields.h"
#include "features/challenge/draft.h"
#include "features/challenge/progress.h"
#include "features/challenge/scoring.h"

// Code comes with each request, and is never written to the learner's folder.
namespace proctor::server::challenges {
namespace {

using namespace challenge;

std::string text_in(const Value& body, std::string_view field) {
  if (!body[field].is_string()) throw InputError(cat('\'', field, "' must be a string"));
  if (body[field].text().size() > largest_solution.count) {
    throw InputError(cat('\'', field, "' is larger than ", to_string(largest_solution)));
  }
  return body[field].text();
}

struct Call {
  Services& services;
  const Request& request;
  Records records{services.database, services.data_folder};

  Entry entry() {
    std::optional<Entry> found = records.find(request.parameter("id"));
    if (!found) throw HttpError(404, "not_found", "there is no such challenge");
    return std::move(*found);
  }
};

Value list(Call& call) { return listing(call.records); }
Value stats(Call& call) { return statistics(call.records); }

// By content, as a tutor's challenge may have a built-in's title.
bool is_set_from(const Challenge& challenge, const Draft& draft, Records& records) {
  return challenge.language == draft.challenge.language &&
         challenge.statement == draft.challenge.statement &&
         challenge.public_tests.file.content == draft.challenge.public_tests.file.content &&
         records.withheld(challenge.id).file.content == draft.withheld.file.content;
}

Value create(Call& call) {
  const Value body = call.request.json();
  const std::string name = lower(text_in(body, "builtin"));
  const Language& language = language_named(text_in(body, "language"));
  Draft draft = shipped_draft(name, language);
  if (FieldReader(body).flag("reuse").value_or(false)) {
    for (const Entry& entry : call.records.entries()) {
      if (is_set_from(entry.challenge, draft, call.records)) return entry.challenge.heading();
    }
  }
  const std::string folder = cat(call.services.data_folder, "/challenges/", name, '-',
                                 language.name, '-', random_token().substr(0, 6));
  return set_challenge(std::move(draft), folder, call.records).challenge.heading();
}

Value show(Call& call) {
  const Entry entry = call.entry();
  Value code, damage;
  try {
    code = read_solution(entry.folder, entry.challenge);
  } catch (const InputError& error) {
    damage = error.what();
  }
  const std::vector<ScoredAttempt> attempts = call.records.attempts(entry.challenge.id);
  Value::List listed;
  for (const ScoredAttempt& attempt : attempts) listed.emplace_back(attempt.to_json());
  const bool was_revealed = !attempts.empty() && attempts.back().revealed > 0;
  Value::Map fields = entry.challenge.to_json();
  fields.insert(
      fields.end(),
      {{"folder", entry.folder},
       {"code", code},
       {"damage", damage},
       {"attempts", listed},
       {"revelation", was_revealed ? revealed(attempts.back(), call.records).to_json() : Value()}});
  return fields;
}

Value show_attempt(Call& call) {
  for (const ScoredAttempt& attempt : call.records.attempts(call.entry().challenge.id)) {
    if (std::to_string(attempt.number) != call.request.parameter("number")) continue;
    Value::Map fields = attempt.to_json();
    fields.emplace_back("code", call.records.code(attempt));
    return fields;
  }
  throw HttpError(404, "not_found", "there is no such attempt");
}

Value test(Call& call) {
  const std::string code = text_in(call.request.json(), "code");
  return to_json(call.entry().challenge.test(call.services.judge, code, call.services.settings.run),
                 Reveal::full);
}

Value submit_code(Call& call) {
  const Value body = call.request.json();
  if (body["confidence"].kind() != Value::Kind::integer) {
    throw InputError("'confidence' must be a whole number from 0 to 100");
  }
  return submit(call.entry().challenge, text_in(body, "code"), body["confidence"].integer(),
                call.records, call.services.judge, call.services.settings.run)
      .to_json();
}

Value reveal(Call& call) {
  return reveal_more(call.entry().challenge, call.records, call.services.judge).to_json();
}

}  // namespace

void add_routes(Router& router, Services& services) {
  const auto replies = std::make_shared<boxline::Idempotency>(services.database);
  const auto add = [&](const char* method, const char* path, Value (*answer)(Call&)) {
    router.blocking(method, cat("/v1/challenges", path),
                    [&services, replies, answer](const Request& request) {
                      Call call{services, request};
                      const auto serve = [&] { return json_response(answer(call)); };
                      return request.method == "POST" ? replies->once(request, serve) : serve();
                    });
  };
  add("GET", "", list);
  add("POST", "", create);
  add("GET", "/stats", stats);
  add("GET", "/{id}", show);
  add("GET", "/{id}/attempts/{number}", show_attempt);
  add("POST", "/{id}/test", test);
  add("POST", "/{id}/submit", submit_code);
  add("POST", "/{id}/reveal", reveal);
}

}  // namespace proctor::server::challenges
