#pragma once

#include <string>

#include "features/solve/proof.h"

namespace proctor::cli {

/// The verdict, a line for each finding, and last PASS or FAIL.
std::string proof_text(const solve::Proof& proof, const std::string& slug);

}  // namespace proctor::cli
