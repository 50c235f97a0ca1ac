#pragma once

#include "core/judge/judge.h"

// Verdicts and settings as values, without loss: to store them, and to pass them between processes.
namespace proctor::challenge {

Value pack(const Verdict& verdict);
Verdict unpack_verdict(const Value& packed);

Value pack(const RunSettings& settings);
RunSettings unpack_settings(const Value& packed);

}  // namespace proctor::challenge
