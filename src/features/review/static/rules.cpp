#include "features/review/static/rules.h"

namespace proctor::static_review {
namespace {

using enum review::Category;
using enum review::Severity;

constexpr std::string_view from_environment = "Read it from the environment or a secret store.";
constexpr std::string_view no_shell = "Pass a list of arguments to subprocess.run, with no shell.";
constexpr std::string_view narrow_except =
    "Catch only the exceptions that you expect, and handle them.";
constexpr std::string_view strong_hash = "Use SHA-256, or scrypt for passwords.";

constexpr RuleClass classes[] = {
    {"", bug, warning},
    {"ASYNC", performance, warning},
    {"B006", bug, warning, "Default to None, and make the value inside the function."},
    {"B007", maintainability, info},
    {"B008", bug, warning, "Default to None, and make the call inside the function."},
    {"B009", style, info},
    {"B010", style, info},
    {"B023", bug, warning, "Bind the variable as a default argument, or use functools.partial."},
    {"B904", maintainability, info, "Write `raise ... from error`, or `from None`."},
    {"BLE", bug, warning, narrow_except},
    {"E711", style, info},
    {"E722", bug, warning, narrow_except},
    {"E9", bug, critical, "Save the file as UTF-8."},
    {"F401", maintainability, info},
    {"F403", maintainability, info, "Import the names that you use."},
    {"F405", maintainability, info, "Import the name explicitly."},
    {"F541", style, info},
    {"F7", bug, critical},
    {"F821", bug, critical, "Define or import the name, or correct its spelling."},
    {"F823", bug, critical, "Assign the variable first, or declare it global or nonlocal."},
    {"F841", maintainability, info},
    {"PERF", performance, info},
    {"PLE", bug, critical},
    {"S", security, warning},
    {"S102", security, critical, "Call the code that you need directly, and parse data as data."},
    {"S105", security, critical, from_environment},
    {"S106", security, critical, from_environment},
    {"S107", security, critical, from_environment},
    {"S108", security, warning, "Make the file with the tempfile module."},
    {"S110", bug, warning, "Handle or log the exception."},
    {"S112", bug, warning, "Handle or log the exception."},
    {"S113", bug, warning, "Pass a timeout."},
    {"S301", security, critical, "Use JSON for data that others can write."},
    {"S303", security, warning, strong_hash},
    {"S307", security, critical, "Parse the text with json.loads or ast.literal_eval."},
    {"S311", security, warning, "Use the secrets module for anything that must not be guessed."},
    {"S324", security, warning, strong_hash},
    {"S501", security, critical, "Leave certificate checks on, and name a CA bundle if needed."},
    {"S506", security, critical, "Use yaml.safe_load."},
    {"S602", security, critical, no_shell},
    {"S604", security, critical, no_shell},
    {"S605", security, critical, no_shell},
    {"S608", security, critical,
     "Put placeholders in the query, and pass the values as parameters."},
    {"SIM115", bug, warning, "Open the file in a with block."},
};

}  // namespace

const RuleClass& class_of(std::string_view code) {
  const RuleClass* best = &classes[0];
  for (const RuleClass& candidate : classes) {
    if (code.starts_with(candidate.prefix) && candidate.prefix.size() > best->prefix.size()) {
      best = &candidate;
    }
  }
  return *best;
}

}  // namespace proctor::static_review
