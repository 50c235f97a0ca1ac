#include "core/language/python/interpreter.h"

#include <algorithm>
#include <array>

#include "core/base/cache.h"
#include "core/base/command.h"
#include "core/base/mapping.h"
#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "core/language/python/warm_modules.h"
#include "core/language/shims.h"
#include "core/value/wire.h"

namespace proctor {
namespace {

constexpr const char* install_command = "sudo apt-get install python3";
constexpr const char* own_supply = "/lib/proctor/python";

// Built from guest/python/native.
constexpr unsigned char forking_bytes[] = {
#include "forking.inc"
};

std::string_view forking() {
  return {reinterpret_cast<const char*>(forking_bytes), sizeof forking_bytes};
}

// pytest and all that it imports, which is pure Python.
constexpr std::array pytest_packages = {
    "pytest",    "_pytest",  "py.py", "pluggy",         "iniconfig",
    "packaging", "pygments", "tomli", "exceptiongroup", "typing_extensions.py"};

// Evaluation packages ship their problems, answers included, in these formats.
constexpr std::array data_set_endings = {".jsonl", ".jsonl.gz", ".jsonl.zst", ".parquet", ".arrow"};
constexpr int data_set_depth = 3;

void find_data_sets(const std::string& folder, int depth, std::vector<std::string>& found) {
  for (const std::string& name : list_folder(folder)) {
    const std::string path = cat(folder, '/', name);
    if (std::ranges::any_of(data_set_endings, [&](auto end) { return name.ends_with(end); })) {
      found.push_back(path);
    } else if (depth > 0 && !contains(name, ".") && name != "__pycache__" && name != "tests") {
      find_data_sets(path, depth - 1, found);
    }
  }
}

// Changes when the interpreter does, or when a package is installed or removed.
std::string installation_stamp(const Value& description) {
  std::string stamp;
  for (const Value& path : description["watched"].items()) stamp += file_stamp(path.text());
  return stamp;
}

struct Installation {
  Value description;
  sandbox::Drivers drivers;
};

sandbox::Drivers drivers_in(const Value& answer) {
  std::vector<sandbox::Drivers::Entry> drivers = {{"main.pyc", answer["main"].text()},
                                                  {"bundle", answer["bundle"].text()},
                                                  {"rehearsal.py", answer["rehearsal"].text()}};
  if (answer["has_stable_abi"].boolean()) {
    drivers.push_back({"forking.so", forking()});
  }
  return sandbox::Drivers(drivers);
}

Installation probe(const std::string& program) {
  Value::Map sources;
  std::string script;
  for (File& file : guest_files("python")) {
    if (file.name == "probe.py") script = file.content;
    sources.emplace_back(file.name, Value::bytes(std::move(file.content)));
  }
  // Without columns, the compiled driver is smaller, and every box is sent a copy.
  const CommandResult result =
      run_command({program, "-E", "-B", "-Xno_debug_ranges", "-c", script}, wire::encode(sources));
  try {
    const Value answer = wire::decode(result.output);
    std::vector<std::string> data_sets;
    for (const Value& folder : answer["description"]["packages"].items()) {
      find_data_sets(folder.text(), data_set_depth, data_sets);
    }
    Value::Map description = answer["description"].entries();
    description.emplace_back("data_sets", Value::strings(data_sets));
    description.emplace_back("stamp", installation_stamp(answer["description"]));
    return {description, drivers_in(answer)};
  } catch (const ValueError&) {
    const std::string_view cause = trim(split(trim(result.errors), '\n').back());
    throw MissingToolchain(cat(program, " is not a usable Python 3.8 or later",
                               cause.empty() ? "" : cat(" (", shorten(cause, 200), ')')),
                           install_command);
  }
}

std::string locate(const std::string& wanted) {
  if (contains(wanted, "/")) {
    if (!exists(wanted) || is_folder(wanted)) {
      throw MissingToolchain(cat("there is no Python at '", wanted, "'"), install_command);
    }
    // Not the link's target: a virtual environment is known by the path that it is started by.
    return cat(real_path(parent(wanted)), '/', base_name(wanted));
  }
  const std::string name = wanted.empty() ? "python3" : wanted;
  if (auto found = find_on_path(name)) return *found;
  throw MissingToolchain(name + " is not on PATH", install_command);
}

// The drivers have an entry of their own, which boxes read in place: a single run feels each copy.
Installation describe(const std::string& program) {
  const std::string key =
      cat(program_stamp(program), guest_digest("python"), forking(), environment("HOME"));
  if (const std::optional<std::string> entry = cache::load("python", key)) {
    const Value description = wire::decode(*entry);
    Fd drivers = cache::open("python-drivers", key);
    if (drivers && description["stamp"].text() == installation_stamp(description)) {
      return {description, sandbox::Drivers(std::move(drivers))};
    }
  }
  Installation found = probe(program);
  cache::store("python-drivers", key, Mapping(*found.drivers.packed()).content());
  cache::store("python", key, wire::encode(found.description));
  return found;
}

/// Where `./dev`, the .deb and the wheel put pytest, in that order.
std::vector<std::string> supply_folders() {
  const std::string own = parent(real_path("/proc/self/exe"));
  std::vector<std::string> folders = {own + own_supply, cat(own, "/..", own_supply)};
  for (const std::string& name : list_folder(own + "/../lib")) {
    if (!name.starts_with("python3")) continue;
    for (const char* packages : {"site-packages", "dist-packages"}) {
      folders.push_back(cat(own, "/../lib/", name, '/', packages));
    }
  }
  return folders;
}

void supply_pytest(Interpreter& interpreter) {
  for (const std::string& folder : supply_folders()) {
    for (const std::string& name : list_folder(folder)) {
      if (!name.starts_with("pytest-") || !name.ends_with(".dist-info")) continue;
      interpreter.pytest_version = stem(name).substr(name.find('-') + 1);
      for (const char* package : pytest_packages) {
        const std::string path = real_path(cat(folder, '/', package));
        if (!path.empty()) interpreter.supplied.push_back(path);
      }
      // Each is a mount, so a folder that holds nothing else is shown whole.
      interpreter.supply_paths =
          folder.ends_with(own_supply) ? std::vector{real_path(folder)} : interpreter.supplied;
      return;
    }
  }
}

}  // namespace

std::vector<Toolchain::Extra> Interpreter::extras() const {
  return {{"pytest", pytest_version, path + " -m pip install pytest"}};
}

std::set<std::string> Interpreter::packages_loaded_by(const File& file) const {
  std::set<std::string> names = imports_in(file.content);
  std::erase_if(names, [&](const std::string& name) { return !installed.contains(top_of(name)); });
  return names;
}

ShellTools Interpreter::shell_tools(Bytes /*memory*/) const {
  const Recipe::Words pip = {path, "-m", "pip"};
  return {.tools = {{"python3", {path}}, {"python", {path}}, {"pip3", pip}, {"pip", pip}},
          .visible = visible,
          .hidden = data_sets};
}

std::unique_ptr<Toolchain> find_python(const ToolchainOptions& options) {
  const auto [description, drivers] = describe(locate(options.python));
  auto interpreter = std::make_unique<Interpreter>();
  interpreter->version = description["version"].text();
  interpreter->path = description["executable"].text();
  interpreter->package_folders = description["packages"].texts();
  interpreter->visible = description["visible"].texts();
  interpreter->data_sets = description["data_sets"].texts();
  for (std::string& name : description["installed"].texts()) {
    interpreter->installed.insert(std::move(name));
  }
  interpreter->pytest_plugins = description["pytest_plugins"];
  interpreter->pytest_version = description["pytest_version"].text();
  if (!interpreter->has_pytest() && description["runs_supplied_pytest"].boolean()) {
    supply_pytest(*interpreter);
  }
  interpreter->drivers = drivers;
  return interpreter;
}

}  // namespace proctor
