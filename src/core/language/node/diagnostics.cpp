#include "core/language/node/diagnostics.h"

#include <algorithm>
#include <charconv>

#include "core/base/text.h"

namespace proctor::ts {
namespace {

constexpr std::string_view node_globals =
    "AbortController AbortSignal Blob Buffer BufferEncoding DOMException Event EventTarget "
    "MessageChannel NodeJS ReadableStream TextDecoder TextEncoder TransformStream URL "
    "URLSearchParams WebAssembly WritableStream __dirname __filename atob btoa clearImmediate "
    "clearInterval clearTimeout console crypto exports fetch global module performance process "
    "queueMicrotask require setImmediate setInterval setTimeout structuredClone";

constexpr std::string_view node_modules =
    "assert async_hooks buffer child_process console crypto events fs module net os path "
    "perf_hooks process querystring readline stream string_decoder timers tty url util v8 vm "
    "worker_threads zlib";

bool is_listed(std::string_view list, std::string_view word) {
  return std::ranges::count(split(list, ' '), word) > 0;
}

bool is_harmless(int code, std::string_view message) {
  const bool implicit_any = (code >= 7005 && code <= 7026) || (code >= 7031 && code <= 7053) ||
                            code == 7057 || code == 2683;
  // About the declarations that we ask for, to learn the types of parameters.
  const bool cannot_declare = (code >= 4000 && code <= 4103 && code != 4090) || code == 2527 ||
                              code == 2742 || code == 5088 || code == 7056;
  if (implicit_any || cannot_declare) return true;
  const std::vector<std::string_view> quoted = split(message, '\'');
  if (!message.starts_with("Cannot find ") || quoted.size() < 2) return false;
  const std::string_view name = quoted[1];
  if (name.starts_with("node:")) return true;
  // Newer compilers call a missing module of Node a missing name.
  const bool names_module = quoted[0].ends_with("module ") || code == 2580 || code == 2591;
  if (names_module && is_listed(node_modules, name.substr(0, name.find('/')))) return true;
  return !quoted[0].ends_with("module ") && is_listed(node_globals, name);
}

}  // namespace

Diagnostics read_diagnostics(std::string_view output) {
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
        int code = 0;
        const char* end = line.data() + line.size();
        const char* rest = std::from_chars(line.data() + at + marker.size(), end, code).ptr;
        const std::string_view message(rest, end);
        keeping = !message.starts_with(": ") || !is_harmless(code, message.substr(2));
      }
    }
    if (keeping) result.errors += cat(result.errors.empty() ? "" : "\n", line);
  }
  return result;
}

}  // namespace proctor::ts
