#include "features/solve/solution.h"

#include <algorithm>

#include "core/base/digest.h"
#include "core/base/text.h"

namespace proctor::solve {

Solution Solution::read(const Spec& spec, const Language& language,
                        const std::function<std::string(const std::string&)>& read) {
  Solution solution{spec.project ? spec.project->starter_files
                                 : std::vector<File>{{std::string(language.solution_file)}}};
  for (File& file : solution.files) file.content = read(file.name);
  return solution;
}

bool Solution::is_blank() const { return lines() == 0; }

std::size_t Solution::lines() const {
  std::size_t count = 0;
  for (const File& file : files) {
    const std::string_view code = trim(file.content);
    if (!code.empty()) count += static_cast<std::size_t>(std::ranges::count(code, '\n')) + 1;
  }
  return count;
}

std::string Solution::fingerprint() const {
  if (files.size() == 1) return solve::fingerprint(files.front().content);
  std::string all;
  for (const File& file : files) all += solve::fingerprint(file.content);
  return sha256(all);
}

std::string fingerprint(std::string_view text) {
  const std::string whole = without_bom(std::string(text));
  std::string plain;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    if (whole.compare(at, 2, "\r\n") != 0) plain += whole[at];
  }
  return sha256(trim_end(plain));
}

}  // namespace proctor::solve
