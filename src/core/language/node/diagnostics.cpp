#include "core/language/node/diagnostics.h"

#include <algorithm>
#include <charconv>

#include "core/base/text.h"
#include "core/language/node/names.h"

namespace proctor::node {
namespace {

constexpr std::string_view node_globals =
    "AbortController AbortSignal Blob BodyInit BroadcastChannel Buffer BufferEncoding CustomEvent "
    "DOMException Event EventTarget File FormData Headers HeadersInit MessageChannel NodeJS "
    "ReadableStream Request RequestInfo RequestInit Response ResponseInit TextDecoder TextEncoder "
    "TransformStream URL URLSearchParams WebAssembly WritableStream __dirname __filename atob "
    "btoa clearImmediate clearInterval clearTimeout console crypto exports fetch global module "
    "performance process queueMicrotask require setImmediate setInterval setTimeout "
    "structuredClone";

constexpr std::string_view node_modules =
    "assert async_hooks buffer child_process console crypto events fs http https module net os "
    "path "
    "perf_hooks process querystring readline stream string_decoder timers tty url util v8 vm "
    "worker_threads zlib";

constexpr std::string_view jest_globals =
    "afterAll afterEach beforeAll beforeEach describe expect fdescribe fit it jest test xdescribe "
    "xit xtest";

struct Diagnostic {
  int code = 0;
  std::string_view message;
  bool trusted = false;  ///< The file that it is about.
};

bool is_about_missing_types(const Diagnostic& diagnostic, const Surroundings& surroundings) {
  const auto [code, message, trusted] = diagnostic;
  const std::vector<std::string_view> quoted = split(message, '\'');
  if (!message.starts_with("Cannot find ") || quoted.size() < 2) return false;
  const std::string_view name = quoted[1];
  if (name.starts_with("node:")) return true;
  const bool is_module = quoted[0].ends_with("module ");
  // Newer compilers call a missing module of Node a missing name.
  if ((is_module || code == 2580 || code == 2591) && is_listed(node_modules, package_of(name))) {
    return true;
  }
  if (!is_module)
    return is_listed(node_globals, name) || (trusted && is_listed(jest_globals, name));
  // The driver reports a package that the tests lack, as a fault of the machine.
  return !name.starts_with('.') && (trusted || surroundings.is_installed_package(package_of(name)));
}

bool is_harmless(const Diagnostic& diagnostic, const Surroundings& surroundings) {
  const int code = diagnostic.code;
  const bool implicit_any = (code >= 7005 && code <= 7026) || (code >= 7031 && code <= 7053) ||
                            code == 7057 || code == 2683;
  // About the declarations that we ask for, to learn the types of parameters.
  const bool cannot_declare = (code >= 4000 && code <= 4103 && code != 4090) || code == 2527 ||
                              code == 2742 || code == 5088 || code == 7056;
  const bool imports_typescript = code == 2691 || code == 5097;
  // Adding to a library's types, giving it type arguments, or expecting an error from them.
  const bool uses_library_types = code == 2664 || code == 2347 || code == 2578;
  // Tests run all the same under jest, which suites in use rely on.
  const bool tests_private_member = diagnostic.trusted && (code == 2341 || code == 2445);
  const bool imports_commonjs = code == 2306;
  return implicit_any || cannot_declare || imports_typescript || uses_library_types ||
         imports_commonjs || tests_private_member ||
         is_about_missing_types(diagnostic, surroundings);
}

bool is_for_modules_only(int code) {
  return code == 1343 || code == 1378 || code == 1432 || code == 1470 || code == 2854;
}

bool is_about_a_decorator(int code) { return code == 1206 || (code >= 1238 && code <= 1241); }

// Only the parser's, since other codes below 2000 may follow from what the solution exports.
bool is_syntax_error(int code) {
  return (code >= 1002 && code <= 1012) || (code >= 1109 && code <= 1161);
}

}  // namespace

Diagnostics read_diagnostics(std::string_view output, const Surroundings& surroundings) {
  constexpr std::string_view marker = "error TS";
  Diagnostics result;
  bool keeping = true;
  for (const std::string_view line : split(output, '\n')) {
    if (trim(line).empty()) continue;
    // An indented line goes on with the diagnostic above it.
    if (!line.starts_with(' ')) {
      keeping = true;
      if (const std::size_t at = line.find(marker); at != std::string_view::npos) {
        ++result.reported;
        Diagnostic diagnostic;
        const char* end = line.data() + line.size();
        const char* digits = line.data() + at + marker.size();
        const std::string_view rest(std::from_chars(digits, end, diagnostic.code).ptr, end);
        if (rest.starts_with(": ")) {
          diagnostic.message = rest.substr(2);
          const std::string_view file = line.substr(0, line.rfind('(', at));
          diagnostic.trusted = surroundings.is_trusted_file(file);
          keeping = !is_harmless(diagnostic, surroundings) && !surroundings.is_unused_file(file);
        }
        result.lacks_types = result.lacks_types || is_about_missing_types(diagnostic, surroundings);
        result.needs_old_decorators =
            result.needs_old_decorators || is_about_a_decorator(diagnostic.code);
        result.needs_modules = result.needs_modules || is_for_modules_only(diagnostic.code);
        if (diagnostic.trusted && is_syntax_error(diagnostic.code) && result.broken_tests.empty()) {
          result.broken_tests = line;
        }
      }
    }
    if (keeping) result.errors += cat(result.errors.empty() ? "" : "\n", line);
  }
  return result;
}

}  // namespace proctor::node
