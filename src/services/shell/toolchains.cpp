#include "core/base/text.h"
#include "core/language/language.h"
#include "services/shell/session.h"
#include "services/shell/shell.h"

// What is on the user's PATH is often a version manager's shim, or a wrapper that needs more than
// a session sees. So each tool is a short script that starts what the judge would.
namespace proctor::shell {
namespace {

void add(Spec& spec, const ShellTools& shell) {
  spec.visible.insert(spec.visible.end(), shell.visible.begin(), shell.visible.end());
  spec.hidden.insert(spec.hidden.end(), shell.hidden.begin(), shell.hidden.end());
  for (const ShellTools::Tool& tool : shell.tools) {
    std::string script = "#!/bin/sh\nexec";
    for (const std::string& word : tool.command) script += ' ' + as_word(word);
    std::erase_if(spec.programs, [&](const File& program) { return program.name == tool.name; });
    spec.programs.push_back({tool.name, script + " \"$@\"\n"});
  }
}

}  // namespace

void add_toolchains(Spec& spec, const std::string& python) {
  for (const Language* language : languages()) {
    try {
      add(spec, language->find_toolchain({python})->shell_tools(spec.limits.memory));
    } catch (const MissingToolchain&) {
      continue;
    }
  }
}

}  // namespace proctor::shell
