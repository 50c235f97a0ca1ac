#include "core/language/node/toolchain.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/text.h"
#include "core/language/probe.h"
#include "core/value/json.h"

namespace proctor::node {
namespace {

constexpr const char* install_node = "sudo apt-get install nodejs npm";
constexpr const char* install_tsc = "sudo npm install -g typescript";
constexpr Version oldest_node{16, 14};
constexpr Version oldest_with_reporters{18, 19};
constexpr Version oldest_tsc{4, 7};

Version major_and_minor(const std::string& version) {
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

// `--library` also names jars, which are of no use here.
std::vector<std::string> folders_of_packages(const std::vector<std::string>& libraries) {
  std::vector<std::string> folders;
  for (const std::string& library : libraries) {
    const auto is_package = [&](const std::string& name) {
      return name.starts_with('@') || exists(cat(library, '/', name, "/package.json"));
    };
    if (is_folder(library + "/node_modules")) {
      folders.push_back(real_path(library + "/node_modules"));
    } else if (std::ranges::any_of(list_folder(library), is_package)) {
      folders.push_back(library);
    }
  }
  return folders;
}

// A global installation keeps jest's own packages below it, and a local one beside it.
std::vector<std::string> find_runner_folders() {
  const std::string program = real_path(find_on_path("jest").value_or(""));
  constexpr std::string_view folder = "/node_modules/";
  const std::size_t at = program.find(folder);
  if (at == std::string::npos) return {};
  std::vector<std::string> folders = {program.substr(0, at + folder.size() - 1)};
  if (std::string own = folders[0] + "/jest/node_modules"; is_folder(own)) {
    folders.push_back(std::move(own));
  }
  return folders;
}

}  // namespace

NodeToolchain::NodeToolchain(Dialect wanted, const ToolchainOptions& options)
    : dialect(wanted), runner_folders(find_runner_folders()) {
  const std::optional<std::string> node_on_path = find_on_path("node");
  const std::optional<std::string> tsc = find_on_path("tsc");
  const bool lacks_compiler = dialect == Dialect::typescript && !tsc;
  if (!node_on_path) {
    throw MissingToolchain("node was not found on PATH",
                           lacks_compiler ? cat(install_node, " && ", install_tsc) : install_node);
  }
  if (lacks_compiler) throw MissingToolchain("tsc was not found on PATH", install_tsc);
  find_node(*node_on_path);
  if (dialect == Dialect::typescript && tsc) find_compiler(*tsc);
  package_folders = folders_of_packages(options.libraries);
}

void NodeToolchain::find_node(const std::string& on_path) {
  const std::string answer = describe_node(on_path);
  const std::vector<std::string_view> lines = split(trim(answer), '\n');
  node_version = major_and_minor(std::string(lines.at(0)));
  if (lines.size() < 2 || node_version < oldest_node) {
    throw MissingToolchain(cat(on_path, " is not a working Node 16.14 or later"), install_node);
  }
  node = lines[1];
  for (const std::string_view line : lines) {
    if (line.starts_with('/')) visible.emplace_back(line);
  }
  version = cat("Node ", lines[0]);
  path = on_path;
}

void NodeToolchain::find_compiler(const std::string& on_path) {
  const std::string library = find_library(on_path);
  const std::string tsc_version = library.empty() ? "" : package_version(parent(library));
  compiler_version = major_and_minor(tsc_version);
  if (compiler_version < oldest_tsc) {
    throw MissingToolchain(cat(on_path, " is not a working TypeScript 4.7 or later"), install_tsc);
  }
  if (exists(library + "/tsc.js")) {
    compiler = {node, "--max-semi-space-size=64", library + "/tsc.js"};
  } else {
    compiler = {library + "/tsc"};
  }
  visible.insert(visible.end(), {library, parent(library) + "/package.json"});
  version = cat("TypeScript ", tsc_version, ", ", version);
  path = on_path;
}

ShellTools NodeToolchain::shell_tools(Bytes /*memory*/) const {
  ShellTools shell{.tools = {{"node", {node}}}, .visible = visible};
  if (!compiler.empty()) shell.tools.push_back({"tsc", compiler});
  return shell;
}

std::vector<Toolchain::Extra> NodeToolchain::extras() const {
  const auto find = [&](const std::string& package) {
    Extra extra{.name = package, .install_command = std::string(install_jest)};
    for (const auto* folders : {&package_folders, &runner_folders}) {
      for (const std::string& folder : *folders) {
        if (extra.version.empty()) extra.version = package_version(cat(folder, '/', package));
      }
    }
    return extra;
  };
  return {find("jest"),
          find(dialect == Dialect::typescript ? "@babel/preset-typescript"
                                              : "@babel/plugin-transform-modules-commonjs"),
          {"node:test", reports_tests() ? cat(node_version.first, '.', node_version.second) : "",
           std::string(install_newer_node)}};
}

bool NodeToolchain::reports_tests() const { return node_version >= oldest_with_reporters; }

bool NodeToolchain::has_library(std::string_view package) const {
  return std::ranges::any_of(package_folders, [&](const std::string& folder) {
    return is_folder(cat(folder, '/', package));
  });
}

}  // namespace proctor::node
