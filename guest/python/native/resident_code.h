#pragma once

#include <cstdint>

/// Replaces the code and constants of the library or program at `address` with a private copy.
///
/// A fork inherits no page table for an unchanged file, so each child would fault the interpreter
/// in again. It does inherit one for a copy, which may even lie on huge pages. Where the system
/// refuses a step, nothing changes.
void make_code_resident(std::uintptr_t address);
