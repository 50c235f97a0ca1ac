#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/judge/tests.h"
#include "core/value/value.h"
#include "services/dataset/exercism.h"

// A problem of any data set, as its format read it. Nothing here runs code.
namespace proctor {

struct Format;

/// What a model or a learner wrote for a problem. Its text may be a whole chat reply.
struct Candidate {
  enum class Form {
    completion,  ///< Continues the problem's prompt, where it has one.
    solution,    ///< A whole file.
  };
  std::string text;
  Form form = Form::completion;
  std::string language;     ///< Empty for the problem's own, or else the fence's, or else Python.
  std::vector<File> files;  ///< A project, in place of `text`.

  bool empty() const;
};

/// Python that tests the solution, with which it shares its global names.
struct TestScript {
  std::string text;
};

/// Arguments without answers: the reference gives those.
struct ReferenceInputs {
  struct Group {
    std::string name;
    Value::List calls;  ///< A list of arguments for each.
  };
  std::vector<Group> groups;
  double tolerance = 0;
};

/// Calls of the entry point: a function, or a method of a fresh `Solution`.
struct FunctionCases {
  struct Case {
    Value::List arguments;
    Value expected;
  };
  std::vector<Case> cases;
  Comparison (*rule)(Equality) = compare_by;  ///< The format's, given the user's tolerance.
};

struct Problem {
  std::string id;
  const Format* format = nullptr;
  const Language* language = nullptr;  ///< The only one that its tests can judge; null for any.
  const Language* usual_language = nullptr;  ///< Where any may be used, the one that it asks for.
  bool has_twins = false;   ///< Its id also stands for rows that ask for other languages.
  std::string statement;    ///< What the author of a solution is shown.
  std::string prompt;       ///< Code that a completion continues, or empty.
  std::string prelude;      ///< The prompt made valid by itself, once prepared.
  std::string entry_point;  ///< Empty where only the tests tell, or the solution is a program.
  Candidate reference;      ///< A solution that is held to be right, or empty.

  /// The files that a solution starts from, the main one first; it replaces those that it has.
  std::vector<File> starter_files;
  std::vector<File> support;
  /// The file that the data set's harness would make of a candidate's code. Unset: the code itself.
  std::string (*source)(const Problem& problem, const Candidate& code) = nullptr;
  /// What the data set's harness imports for a Python solution, as tools/implicit_imports.py reads.
  std::vector<std::string> implicit_imports;

  std::variant<TestScript, ReferenceInputs, FunctionCases, IoTests, Exercise, TestProgram> tests;
  std::vector<std::string> notes;  ///< Passed on to each verdict.
  std::size_t public_cases = 0;    ///< So many of the first cases are shown with the statement.
  std::optional<Seconds> time_limit;
  std::optional<Bytes> memory_limit;
};

/// Throws InputError unless `only`, a problem's language, is null or `language`.
void require_language(const Language* only, const Language& language);

}  // namespace proctor
