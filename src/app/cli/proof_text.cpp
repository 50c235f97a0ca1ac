#include "app/cli/proof_text.h"

#include "app/cli/terminal.h"
#include "app/cli/verdict_text.h"
#include "core/base/text.h"

namespace proctor::cli {

std::string proof_text(const solve::Proof& proof, const std::string& slug) {
  // Without a solution, each case would only say the same.
  std::string out = proof.has_solution ? verdict_text(proof.verdict, Reveal::full) + '\n' : "";
  for (const solve::ProofCondition& finding : proof.findings) {
    out += cat(finding.holds ? paint(Colour::green, "✓ ") : paint(Colour::red, "✗ "),
               printable(finding.text), '\n');
  }
  for (const std::string& note : proof.notes) {
    out += cat(paint(Colour::yellow, "! "), printable(note), '\n');
  }
  return cat(out, proof.holds() ? paint(Colour::green, "PASS ") : paint(Colour::red, "FAIL "), slug,
             proof.recorded ? "" : ", with only the folder's word for its history", '\n');
}

}  // namespace proctor::cli
