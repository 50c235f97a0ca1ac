#include "services/dataset/mutants.h"

namespace proctor {

std::vector<Mutant> mutants_of(Judge& judge, const std::string& source, std::size_t fixed_lines,
                               std::size_t limit) {
  const Value made =
      judge.run_tool(language_named("python"), "mutants",
                     {{"source", source}, {"fixed_lines", fixed_lines}, {"limit", limit}});
  std::vector<Mutant> mutants;
  for (const Value& mutant : made.items()) {
    mutants.push_back({mutant["source"].text(), static_cast<std::size_t>(mutant["line"].integer()),
                       mutant["before"].text(), mutant["after"].text()});
  }
  return mutants;
}

}  // namespace proctor
