#pragma once

#include <optional>
#include <set>
#include <variant>

#include "core/judge/tests.h"
#include "services/dataset/exercism.h"
#include "services/request/jury_source.h"

// The one path to `Tests`, from flags, a request, a challenge or an exercise. A data set's row
// goes through its format instead.
namespace proctor::request {

/// Tests as they were given, with the settings that bear on what passes.
struct TestsSource {
  using IoCases = Tests;  ///< As `read_io_cases` gives them.

  std::variant<TestProgram, Exercise, IoCases> content;
  std::optional<double> tolerance;
  JurySource jury;
  std::set<std::size_t> left_out;  ///< Cases of an exercise that only shape the signatures.
};

/// The hash covers all of the source. Throws InputError for parts that do not go together.
Tests make_tests(TestsSource source, const Language& language);

}  // namespace proctor::request
