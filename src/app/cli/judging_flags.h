#pragma once

#include <initializer_list>

#include "app/cli/command.h"
#include "core/judge/judge.h"

namespace proctor::cli {

/// The flags of every command that judges. The readers throw InputError.
struct JudgingFlags {
  void declare(Flags& flags);
  JudgeOptions options() const;
  RunSettings settings() const;

  std::optional<std::string> timeout, memory, integrity, isolation, python;
  std::vector<std::string> libraries;
  bool fail_fast = false;
};

/// A finite number. Throws an InputError that names the flag.
double parse_number(std::string_view flag, std::string_view text);

/// The position of `text`, in any letter case, among `choices`. Throws the same.
std::size_t parse_choice(std::string_view flag, std::string_view text,
                         std::initializer_list<std::string_view> choices);

std::optional<sandbox::Isolation> parse_isolation(const std::optional<std::string>& text);

}  // namespace proctor::cli
