#include "services/store/schema.h"

namespace proctor::store {
namespace {

// Only ever add to the end. Times are milliseconds since 1970, and a `document` is JSON.
constexpr const char* scripts[] = {
    R"(
CREATE TABLE sessions (
  id TEXT PRIMARY KEY, status TEXT NOT NULL, created INTEGER NOT NULL, started INTEGER NOT NULL,
  earlier_runtime INTEGER NOT NULL, metadata TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE session_events (
  session TEXT NOT NULL, seq INTEGER NOT NULL, type TEXT NOT NULL, run TEXT,
  document TEXT NOT NULL, PRIMARY KEY (session, seq)) WITHOUT ROWID;
CREATE TABLE runs (
  id TEXT PRIMARY KEY, session TEXT NOT NULL, status TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE run_entries (
  run TEXT NOT NULL, kind TEXT NOT NULL, position INTEGER NOT NULL, document TEXT NOT NULL,
  PRIMARY KEY (run, kind, position));
CREATE TABLE replies (
  key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, created INTEGER NOT NULL,
  status INTEGER NOT NULL, body TEXT NOT NULL);
)",
    R"(
CREATE TABLE solves (id TEXT PRIMARY KEY, folder TEXT NOT NULL, document TEXT NOT NULL);
)",
    // The blobs are values in the wire encoding. An attempt has no verdict until it is scored.
    R"(
CREATE TABLE challenges (
  id TEXT PRIMARY KEY, created INTEGER NOT NULL, folder TEXT NOT NULL, challenge BLOB NOT NULL,
  withheld BLOB NOT NULL);
CREATE TABLE attempts (
  challenge TEXT NOT NULL, number INTEGER NOT NULL, created INTEGER NOT NULL,
  confidence INTEGER NOT NULL, sha256 TEXT NOT NULL, after_reveal INTEGER NOT NULL,
  status TEXT NOT NULL DEFAULT '', failed_public INTEGER NOT NULL DEFAULT 0,
  revealed INTEGER NOT NULL DEFAULT 0, code BLOB NOT NULL, settings BLOB NOT NULL, verdict BLOB,
  PRIMARY KEY (challenge, number));
)",
    R"(
CREATE TABLE review_config (id INTEGER PRIMARY KEY, document TEXT NOT NULL);
CREATE TABLE review_history (id INTEGER PRIMARY KEY, document TEXT NOT NULL);
)",
    // Earlier runs of `solve` have neither new column; their result is only in their folder.
    R"(
CREATE TABLE assignments (
  session TEXT PRIMARY KEY, language TEXT NOT NULL, solution TEXT NOT NULL, cases TEXT NOT NULL);
CREATE TABLE measurements (run TEXT PRIMARY KEY, document TEXT NOT NULL);
ALTER TABLE solves ADD COLUMN finished INTEGER;
ALTER TABLE solves ADD COLUMN result TEXT;
)",
};

}  // namespace

std::span<const char* const> migrations() { return scripts; }

}  // namespace proctor::store
