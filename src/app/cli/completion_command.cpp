#include <algorithm>

#include "app/cli/judging_flags.h"
#include "app/cli/outline.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace proctor::cli {
namespace {

using Option = Outline::Option;

// A help text that lists its choices starts with them: "auto, sealed or shared (auto)".
std::string choices(const Option& option) {
  const std::string_view list = trim(split(option.help, '(').at(0));
  std::vector<std::string_view> words = split(list, ' ');
  if (option.shape.empty() || words.size() < 3 || words[words.size() - 2] != "or") return "";
  words.erase(words.end() - 2);
  std::vector<std::string> found;
  for (std::string_view word : words) {
    if (found.size() + 2 < words.size() && !word.ends_with(',')) return "";
    if (word.ends_with(',')) word.remove_suffix(1);
    if (!std::ranges::all_of(word, [](char next) { return next >= 'a' && next <= 'z'; })) return "";
    found.emplace_back(word);
  }
  return join(found, " ");
}

bool takes_files(const Option& option) {
  return contains(option.shape, "FILE") || contains(option.shape, "PATH");
}

bool takes_folders(const Option& option) { return contains(option.shape, "DIR"); }

std::string escaped(std::string_view text, std::string_view special) {
  std::string out;
  for (const char next : text) {
    if (special.find(next) != std::string_view::npos) out += '\\';
    out += next;
  }
  return out;
}

std::string single_quoted(std::string_view text) {
  std::string out = "'";
  for (const char next : text) out += next == '\'' ? std::string("'\\''") : std::string(1, next);
  return out + '\'';
}

std::string function_name(const Outline& command) {
  std::string name = '_' + command.path;
  std::ranges::replace(name, ' ', '_');
  return name;
}

template <typename Named>
std::string names(const std::vector<Named>& all) {
  std::vector<std::string> found;
  found.reserve(all.size());
  for (const Named& one : all) found.push_back(one.name);
  return join(found, " ");
}

std::string bash_values(const Option& option) {
  if (!choices(option).empty()) return cat("_proctor_offer -W '", choices(option), '\'');
  if (takes_files(option)) return "_proctor_offer -f";
  return takes_folders(option) ? "_proctor_offer -d" : ":";
}

std::string bash_functions(const Outline& command) {
  std::string out = cat(function_name(command), "() {\n");
  if (!command.commands.empty()) {
    out += "  ((COMP_CWORD > $1)) && case ${COMP_WORDS[$1]} in\n";
    for (const Outline& inner : command.commands) {
      out += cat("    ", inner.name, ") ", function_name(inner), " $(($1 + 1)); return ;;\n");
    }
    out += "  esac\n";
  }
  out += "  case $previous:$current in\n";
  for (const Option& option : command.options) {
    if (!option.shape.empty())
      out += cat("    ", option.name, ":*) ", bash_values(option), " ;;\n");
  }
  const std::string options = cat("_proctor_offer -W '", names(command.options), '\'');
  const std::string rest = !command.commands.empty()
                               ? cat("_proctor_offer -W '", names(command.commands), '\'')
                           : command.arguments.empty() ? options
                                                       : bash_values(command.arguments.front());
  out += cat("    *:-*) ", options, " ;;\n    *) ", rest, " ;;\n  esac\n}\n");
  for (const Outline& inner : command.commands) out += bash_functions(inner);
  return out;
}

std::string bash_script(const Outline& program) {
  return cat(
      "_proctor_offer() {\n"
      "  [[ $1 == -W ]] || compopt -o filenames 2>/dev/null\n"
      "  mapfile -t COMPREPLY < <(compgen \"$@\" -- \"$current\")\n"
      "}\n",
      bash_functions(program),
      "_proctor_complete() {\n"
      "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
      "  COMPREPLY=()\n"
      "  _proctor 1\n"
      "}\n"
      "complete -F _proctor_complete proctor\n");
}

std::string zsh_values(const Option& option) {
  const std::string action = !choices(option).empty() ? cat('(', choices(option), ')')
                             : takes_files(option)    ? "_files"
                             : takes_folders(option)  ? "_files -/"
                                                      : " ";
  return cat(':', escaped(option.shape, ":"), ':', action);
}

std::string zsh_functions(const Outline& command) {
  std::string out = cat(function_name(command), "() {\n  local state line\n  _arguments");
  const auto add = [&](const std::string& spec) { out += " \\\n    " + single_quoted(spec); };
  for (const Option& option : command.options) {
    add(cat('*', option.name, '[', escaped(option.help, "[]\\"), ']',
            option.shape.empty() ? "" : zsh_values(option)));
  }
  for (const Option& argument : command.arguments) add('*' + zsh_values(argument));
  if (command.commands.empty()) return out + "\n}\n";
  add("1: :->command");
  add("*:: :->rest");
  out += "\n  local -a names=(";
  for (const Outline& inner : command.commands) {
    out += "\n    " + single_quoted(cat(inner.name, ':', inner.summary));
  }
  out += cat(
      "\n  )\n  case $state in\n    command) _describe command names ;;\n    rest) (( $+functions[",
      function_name(command), "_$line[1]] )) && ", function_name(command),
      "_$line[1] ;;\n  esac\n}\n");
  for (const Outline& inner : command.commands) out += zsh_functions(inner);
  return out;
}

// It works both from a folder of completions and sourced.
std::string zsh_script(const Outline& program) {
  return cat("#compdef proctor\n", zsh_functions(program),
             "if [[ $funcstack[1] == _proctor ]]; then _proctor \"$@\"; "
             "else compdef _proctor proctor; fi\n");
}

std::string fish_quoted(std::string_view text) { return cat('\'', escaped(text, "'\\"), '\''); }

std::string fish_values(const Option& option) {
  if (!choices(option).empty()) return " -f -a " + fish_quoted(choices(option));
  if (takes_files(option)) return " -F";
  return takes_folders(option) ? " -f -a '(__fish_complete_directories)'" : " -f";
}

std::string fish_lines(const Outline& command) {
  const std::string test = command.commands.empty() ? "__proctor_within" : "__proctor_at";
  const std::string start = cat("complete -c proctor -n '", test,
                                command.path.substr(std::string_view("proctor").size()), '\'');
  std::string out;
  for (const Option& option : command.options) {
    out += cat(start, " -l ", option.name.substr(2),
               option.shape.empty() ? "" : " -r" + fish_values(option), " -d ",
               fish_quoted(option.help), '\n');
  }
  for (const Option& argument : command.arguments) {
    out += cat(start, fish_values(argument), '\n');
  }
  for (const Outline& inner : command.commands) {
    out += cat(start, " -a ", inner.name, " -d ", fish_quoted(inner.summary), '\n');
    out += fish_lines(inner);
  }
  return out;
}

std::string fish_script(const Outline& program) {
  return "function __proctor_at\n"
         "  set -l words (commandline -opc)\n"
         "  test \"$words[2..-1]\" = \"$argv\"\n"
         "end\n"
         "function __proctor_within\n"
         "  set -l words (commandline -opc)\n"
         "  string match -q -- \"$argv *\" \"$words[2..-1] \"\n"
         "end\n"
         "complete -c proctor -f\n" +
         fish_lines(program);
}

class CompletionCommand : public Command {
 public:
  CompletionCommand()
      : Command("completion", "Print a script that completes commands in your shell",
                "source <(proctor completion bash)") {}

  void declare(Flags& flags) override {
    flags.required("shell", "SHELL", shell_, "bash, zsh or fish");
  }

  ExitCode run() override {
    constexpr std::array writers = {bash_script, zsh_script, fish_script};
    const std::string script =
        writers.at(parse_choice("completion", shell_, {"bash", "zsh", "fish"}))(program_outline());
    json ? print_json(Value::Map{{"script", script}}) : print(script);
    return exit_passed;
  }

 private:
  std::string shell_;
};

}  // namespace

std::unique_ptr<Command> make_completion_command() { return std::make_unique<CompletionCommand>(); }

}  // namespace proctor::cli
