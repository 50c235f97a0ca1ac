#pragma once

#include "features/challenge/challenge.h"
#include "services/store/database.h"

namespace proctor::challenge {

/// A challenge as it was set, whatever has happened to its folder since.
struct Entry {
  Challenge challenge;
  std::string folder;
};

struct ScoredAttempt {
  std::string challenge;
  std::int64_t number = 0;   ///< From 1, within the challenge.
  std::int64_t created = 0;  ///< In milliseconds since 1970.
  std::int64_t confidence = 0;
  std::string sha256;
  bool after_reveal = false;
  std::optional<Status> status;  ///< Unset until it is scored.
  bool failed_public = false;    ///< It passed the withheld tests, but not the public ones.
  std::int64_t revealed = 0;     ///< The last step that was shown of it.

  bool passed() const { return status == Status::passed; }
  Value::Map to_json() const;
};

/// Challenges, their withheld tests and their attempts, in the store.
class Records {
 public:
  Records(store::Database& database, std::string data_folder)
      : database_(database), folder_(std::move(data_folder)) {}

  const std::string& folder() const { return folder_; }

  void add(const Entry& entry, const Suite& withheld);
  std::vector<Entry> entries();
  std::optional<Entry> find(const std::string& id);
  /// The challenge that was set in that folder, or moved there. Throws InputError.
  Entry in_folder(const std::string& folder);
  Suite withheld(const std::string& id);

  /// Oldest first; of every challenge if `id` is empty.
  std::vector<ScoredAttempt> attempts(const std::string& id = "");
  /// Keeps all that is needed to score it, even if this process is killed.
  ScoredAttempt begin(const std::string& id, const std::string& code, std::int64_t confidence,
                      const RunSettings& settings);
  std::string code(const ScoredAttempt& attempt);
  RunSettings settings(const ScoredAttempt& attempt);
  void finish(const ScoredAttempt& attempt, const Verdict& verdict, bool failed_public);
  Verdict verdict(const ScoredAttempt& attempt);
  void note_reveal(const ScoredAttempt& attempt);

 private:
  Value column(const char* name, const ScoredAttempt& attempt);

  store::Database& database_;
  std::string folder_;
};

}  // namespace proctor::challenge
