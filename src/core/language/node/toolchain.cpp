#include "core/language/node/toolchain.h"

#include <cstdlib>

#include "core/base/text.h"
#include "core/language/probe.h"
#include "core/value/json.h"

namespace proctor::ts {
namespace {

constexpr const char* install_node = "sudo apt-get install nodejs npm";
constexpr const char* install_tsc = "sudo npm install -g typescript";
constexpr std::pair oldest_node{16, 14};
constexpr std::pair oldest_tsc{4, 7};

std::pair<int, int> major_and_minor(const std::string& version) {
  char* rest = nullptr;
  const long major = std::strtol(version.c_str(), &rest, 10);
  return {major, *rest == '.' ? std::strtol(rest + 1, nullptr, 10) : 0};
}

// The folder of the standard declarations, which also holds the compiler itself. Asking is the one
// way that works through every wrapper: npm's, pnpm's, and the launcher of the native compiler.
std::string find_library(const std::string& tsc) {
  const auto read = [](std::string_view output) -> std::string {
    for (const std::string_view line : split(output, '\n')) {
      if (line.ends_with("/lib.es5.d.ts")) return real_path(parent(line));
    }
    return "";
  };
  std::vector<std::string> command = {tsc, "--listFilesOnly", "--lib", "es5", "/dev/null/none.ts"};
  if (std::string library = probe(command, read); !library.empty()) return library;
  // New versions object to a tsconfig.json in the current folder, and old ones to this option.
  command.emplace_back("--ignoreConfig");
  return probe(command, read);
}

// Node's version, then its program and the libraries that it loads, a line each.
std::string describe_node(const std::string& node) {
  return probe({node, "-p",
                "[process.versions.node, process.execPath,"
                " ...process.report.getReport().sharedObjects].join('\\n')"},
               [](std::string_view output) {
                 const std::vector<std::string_view> lines = split(output, '\n');
                 const bool works = lines.size() > 1 && exists(std::string(lines[1]));
                 return works ? std::string(output) : "";
               });
}

std::string package_version(const std::string& folder) {
  try {
    return json::parse(try_read_file(folder + "/package.json").value_or(""))["version"].text();
  } catch (const ValueError&) {
    return "";
  }
}

}  // namespace

TypeScriptToolchain::TypeScriptToolchain() {
  const std::optional<std::string> node_on_path = find_on_path("node");
  const std::optional<std::string> tsc = find_on_path("tsc");
  if (!node_on_path) {
    throw MissingToolchain("node was not found on PATH",
                           tsc ? install_node : cat(install_node, " && ", install_tsc));
  }
  if (!tsc) throw MissingToolchain("tsc was not found on PATH", install_tsc);

  const std::string answer = describe_node(*node_on_path);
  const std::vector<std::string_view> lines = split(trim(answer), '\n');
  const std::string node_version(lines.at(0));
  if (lines.size() < 2 || major_and_minor(node_version) < oldest_node) {
    throw MissingToolchain(cat(*node_on_path, " is not a working Node 16.14 or later"),
                           install_node);
  }
  node = lines[1];
  for (const std::string_view line : lines) {
    if (line.starts_with('/')) visible.emplace_back(line);
  }

  const std::string library = find_library(*tsc);
  const std::string tsc_version = library.empty() ? "" : package_version(parent(library));
  if (major_and_minor(tsc_version) < oldest_tsc) {
    throw MissingToolchain(cat(*tsc, " is not a working TypeScript 4.7 or later"), install_tsc);
  }
  if (exists(library + "/tsc.js")) {
    compiler = {node, "--max-semi-space-size=64", library + "/tsc.js"};
  } else {
    compiler = {library + "/tsc"};
  }
  visible.insert(visible.end(), {library, parent(library) + "/package.json"});
  version = cat("TypeScript ", tsc_version, ", Node ", node_version);
  path = *tsc;
}

ShellTools TypeScriptToolchain::shell_tools(Bytes /*memory*/) const {
  return {.tools = {{"node", {node}}, {"tsc", compiler}}, .visible = visible};
}

}  // namespace proctor::ts
