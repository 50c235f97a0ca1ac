#include "features/challenge/records.h"

#include "core/base/calendar.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/wire.h"
#include "features/challenge/packing.h"

namespace proctor::challenge {
namespace {

Value blob(const Value& value) { return Value::bytes(wire::encode(value)); }
Value from_blob(const Value& column) { return wire::decode(column.text(), wire::trusted_bounds); }

Entry entry_in(const store::Row& row) {
  return {Challenge::unpack(from_blob(row.at(0))), row.at(1).text()};
}

}  // namespace

Value::Map ScoredAttempt::to_json() const {
  return {{"challenge", challenge},
          {"attempt", number},
          {"created_ms", created},
          {"confidence", confidence},
          {"sha256", sha256},
          {"status", status ? name(*status) : "unscored"},
          {"failed_public", failed_public},
          {"after_reveal", after_reveal},
          {"revealed", revealed}};
}

void Records::add(const Entry& entry, const Suite& withheld) {
  database_.run("INSERT INTO challenges VALUES (?, ?, ?, ?, ?)",
                {entry.challenge.id, calendar::now(), entry.folder, blob(entry.challenge.pack()),
                 blob(withheld.pack())});
}

std::vector<Entry> Records::entries() {
  std::vector<Entry> all;
  for (const store::Row& row :
       database_.run("SELECT challenge, folder FROM challenges ORDER BY rowid")) {
    all.push_back(entry_in(row));
  }
  return all;
}

std::optional<Entry> Records::find(const std::string& id) {
  const auto rows = database_.run("SELECT challenge, folder FROM challenges WHERE id = ?", {id});
  return rows.empty() ? std::nullopt : std::optional(entry_in(rows[0]));
}

Entry Records::in_folder(const std::string& folder) {
  std::optional<Entry> entry = find(read_id(folder));
  if (!entry) {
    throw InputError(cat("the withheld tests of '", folder, "' are not in ", folder_,
                         ": its id was changed, or it was set by another user or with another "
                         "--data"));
  }
  if (const std::string place = real_path(folder); place != entry->folder) {
    entry->folder = place;
    database_.run("UPDATE challenges SET folder = ? WHERE id = ?", {place, entry->challenge.id});
  }
  return *entry;
}

Suite Records::withheld(const std::string& id) {
  return Suite::unpack(
      from_blob(database_.run("SELECT withheld FROM challenges WHERE id = ?", {id}).at(0).at(0)));
}

std::vector<ScoredAttempt> Records::attempts(const std::string& id) {
  std::vector<ScoredAttempt> all;
  for (const store::Row& row : database_.run(
           "SELECT challenge, number, created, confidence, sha256, after_reveal, status, "
           "failed_public, revealed FROM attempts WHERE ? IN ('', challenge) ORDER BY rowid",
           {id})) {
    all.push_back({row.at(0).text(), row.at(1).integer(), row.at(2).integer(), row.at(3).integer(),
                   row.at(4).text(), row.at(5).integer() != 0, status_named(row.at(6).text()),
                   row.at(7).integer() != 0, row.at(8).integer()});
  }
  return all;
}

ScoredAttempt Records::begin(const std::string& id, const std::string& code,
                             std::int64_t confidence, const RunSettings& settings) {
  ScoredAttempt attempt{id, 1, calendar::now(), confidence, sha256(code)};
  database_.transaction([&] {
    for (const ScoredAttempt& earlier : attempts(id)) {
      attempt.number = earlier.number + 1;
      attempt.after_reveal = attempt.after_reveal || earlier.revealed > 0;
    }
    database_.run(
        "INSERT INTO attempts (challenge, number, created, confidence, sha256, after_reveal, code, "
        "settings) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        {id, attempt.number, attempt.created, confidence, attempt.sha256, attempt.after_reveal,
         Value::bytes(code), blob(pack(settings))});
  });
  return attempt;
}

Value Records::column(const char* name, const ScoredAttempt& attempt) {
  const std::string query = cat("SELECT ", name, " FROM attempts WHERE challenge=? AND number=?");
  return database_.run(query, {attempt.challenge, attempt.number}).at(0).at(0);
}

std::string Records::code(const ScoredAttempt& attempt) { return column("code", attempt).text(); }

RunSettings Records::settings(const ScoredAttempt& attempt) {
  return unpack_settings(from_blob(column("settings", attempt)));
}

Verdict Records::verdict(const ScoredAttempt& attempt) {
  return unpack_verdict(from_blob(column("verdict", attempt)));
}

// Two processes may score one attempt; the first result stands.
void Records::finish(const ScoredAttempt& attempt, const Verdict& verdict, bool failed_public) {
  database_.run(
      "UPDATE attempts SET status = ?, failed_public = ?, verdict = ? "
      "WHERE challenge = ? AND number = ? AND verdict IS NULL",
      {name(verdict.status), failed_public, blob(pack(verdict)), attempt.challenge,
       attempt.number});
}

void Records::note_reveal(const ScoredAttempt& attempt) {
  database_.run(
      "UPDATE attempts SET revealed = max(revealed, ?) WHERE challenge = ? AND number = ?",
      {attempt.revealed, attempt.challenge, attempt.number});
}

}  // namespace proctor::challenge
