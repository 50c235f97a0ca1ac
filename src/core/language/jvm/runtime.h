#pragma once

#include <memory>

#include "core/language/jvm/toolchain.h"

namespace proctor::jvm {

/// A warm compiler, a box for solutions, and one for sealed tests.
std::unique_ptr<Runtime> make_jvm_runtime(const JvmToolchain& toolchain, RuntimeOptions options);

}  // namespace proctor::jvm
