#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/language/language.h"
#include "core/value/equality.h"
#include "core/value/value.h"

// The three kinds of tests. Each is prepared once and then only read, by any number of lanes.
namespace proctor {

/// Decides whether a returned value is right. It runs in the judge, on a hostile value.
using Comparison = std::function<bool(const Value& got, const Value& expected)>;

Comparison compare_by(Equality rule);

/// Calls of the solution's functions, whose results the judge compares itself.
/// Values are held encoded, which is smaller, and is what a run needs.
class CallTests {
 public:
  struct Call {
    std::string name;  ///< Of the case.
    std::string function;
    Value::List arguments;
    /// A name for each of the last arguments. Only a language with keywords passes them by name.
    std::vector<std::string> keywords;
    Value expected;
    bool must_raise = false;
    /// Where it is empty, any result passes. A result that is identical to `expected`, and that
    /// the comparison accepted once when the call was added, passes without being decoded.
    Comparison comparison = compare_by({});
    std::string caveat;  ///< Added to a failure's message: why a right solution may fail here.
    /// Where it is set, `expected` is not held: this gives its encoding again, on any thread.
    std::function<std::string()> fetch_expected;
  };

  struct Expected {
    std::string held;
    std::size_t size = 0;  ///< Of the encoding.
    std::function<std::string()> fetch;

    std::string encoded() const { return fetch ? fetch() : held; }
    bool is(std::string_view other) const {
      return other.size() == size && (fetch ? other == fetch() : other == held);
    }
  };

  struct Prepared {
    std::string name;
    Expected expected;
    std::string caveat;
    std::size_t request_offset = 0;
    bool must_raise = false;
    bool accepts_identical = false;
    bool needs_same_size = false;
    Comparison comparison;
  };

  void add(const Call& call);

  /// Only the first `count` calls.
  CallTests first(std::size_t count) const;

  const std::vector<Prepared>& calls() const { return calls_; }
  const std::string& requests() const { return requests_; }  ///< A frame for each call.
  Value input(std::size_t index) const;                      ///< The arguments, for a report.

  bool timeout_for_each_call = true;

 private:
  std::vector<Prepared> calls_;
  std::string requests_;
};

struct ProgramTests {
  TestProgram program;
  /// The same tests as data, where they are only literal calls and answers. They save a process
  /// whenever the solution returns plain data; the verdict is then that of the program.
  std::optional<CallTests> literal;
};

/// How a checker or an interactor is called, and how it answers. See docs/contests.md.
enum class CheckerStyle { exit, testlib, kattis, score };

/// In any letter case. Throws an InputError that lists the styles.
CheckerStyle checker_style_named(std::string_view name);
std::string_view name(CheckerStyle style);

struct IoTests {
  struct Case {
    std::string name, input, answer;
  };
  std::vector<Case> cases;
  std::optional<double> tolerance;
  /// A program that decides whether an output is right.
  std::optional<File> checker;
  /// Replaces the comparison of lines, for data sets that have a rule of their own.
  std::function<bool(std::string_view output, std::string_view answer)> comparison;

  CheckerStyle checker_style = CheckerStyle::exit;  ///< Of the interactor too.
  std::optional<File> interactor;                   ///< A program that talks with the solution.
  std::vector<File> checker_files;             ///< What those two include or import: `testlib.h`.
  std::vector<std::string> checker_arguments;  ///< After the style's own: Kattis's validator flags.
};

struct Tests {
  std::variant<ProgramTests, CallTests, IoTests> content;
  std::string sha256;
  std::vector<std::string> notes;  ///< Passed on to each verdict.
};

}  // namespace proctor
