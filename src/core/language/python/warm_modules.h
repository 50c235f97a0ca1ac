#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// Guesses that bear only on speed: a module imported ahead saves its import, but slows each fork.
namespace proctor {

/// The dotted names that a source's import lines may stand for.
std::set<std::string> imports_in(std::string_view source);

/// The parts of the standard library to warm for a job with these imports.
std::vector<std::string> standard_modules_for(const std::set<std::string>& imports);

/// Learns which installed packages the jobs of one kind import. A server cannot import more once
/// it runs, and starting it anew takes seconds, so the list changes ever more rarely.
class PackageDemand {
 public:
  /// Counts a job's packages. True if `modules` has changed.
  bool note(const std::set<std::string>& packages, bool is_urgent);

  /// The most used first.
  const std::vector<std::string>& modules() const { return modules_; }
  bool serves(const std::set<std::string>& packages) const;

 private:
  std::map<std::string, int> uses_;
  std::vector<std::string> modules_;
  int misses_ = 0;
  int patience_ = 2;
};

}  // namespace proctor
