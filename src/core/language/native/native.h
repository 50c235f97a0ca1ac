#pragma once

#include "core/language/language.h"

// The languages that compile to an executable. They share one runtime: see compiler.h.
namespace proctor {

const Language& cpp();
const Language& c();
const Language& go();
const Language& rust();

}  // namespace proctor
