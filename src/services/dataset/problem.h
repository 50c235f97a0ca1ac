#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/judge/tests.h"
#include "core/value/value.h"

// A problem of any data set, as its file gives it. Nothing here runs code.
namespace proctor {

enum class Format { humaneval, mbpp, evalplus, apps, livecodebench, exercism };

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

/// Calls of the entry point.
struct FunctionCases {
  struct Case {
    Value::List arguments;
    Value expected;
  };
  std::vector<Case> cases;
};

using StreamCases = std::vector<IoTests::Case>;

struct ExerciseFile {
  std::string path;  ///< Of its canonical-data.json.
};

struct Problem {
  std::string id;
  Format format = Format::humaneval;
  std::string statement;    ///< What the author of a solution is shown.
  std::string prompt;       ///< Python that a completion continues; empty where it stands alone.
  std::string entry_point;  ///< Empty where only the tests tell, or the solution is a program.
  std::string reference;    ///< A whole Python file that is held to be right, or empty.
  std::variant<TestScript, ReferenceInputs, FunctionCases, StreamCases, ExerciseFile> tests;
};

/// Whether a solution can only be in Python.
bool needs_python(Format format);

/// An id as text, from a string or a whole number.
std::optional<std::string> id_text(const Value& id);

/// The value of whichever field holds a row's id, or null.
const Value& id_field(const Value& row);

// These take one row of a data set, and throw an InputError that says what is wrong with it.
Format format_of(const Value& row);
std::string reference_of(const Value& row);
Problem read_problem(const Value& row);

/// From a folder that holds canonical-data.json.
Problem read_exercise_problem(const std::string& folder);

}  // namespace proctor
