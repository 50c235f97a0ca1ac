#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/judge/judge.h"
#include "services/dataset/spool.h"

namespace proctor {

/// What a reference returns for some calls. The answers of one problem can take hundreds of
/// megabytes, so they are kept encoded, the large ones on disk, and are cached in pieces.
class ReferenceAnswers {
 public:
  /// `calls` has a list of arguments for each. Throws InputError if the reference fails.
  ReferenceAnswers(Judge& judge, const std::string& reference, const std::string& function,
                   const Value::List& calls);

  /// Empty for an answer past the limits of a value. Any number of threads may call it.
  std::string encoded(std::size_t index) const;
  bool is_on_disk(std::size_t index) const { return answers_[index].position.has_value(); }

 private:
  struct Answer {
    std::string held;
    std::optional<Spool::Position> position;
  };

  void keep(std::size_t index, std::string_view encoded);
  void run(Judge& judge, const std::string& reference, const std::string& function,
           const Value::List& calls);
  bool load(const std::string& key);
  void store(const std::string& key) const;

  std::vector<Answer> answers_;
  std::unique_ptr<Spool> spool_;  ///< Made for the first large answer.
};

}  // namespace proctor
