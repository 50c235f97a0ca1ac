#include "services/request/jury_source.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/language/native/c_source.h"
#include "services/request/file_tree.h"
#include "services/request/project.h"

namespace proctor::request {
namespace {

std::optional<File> program_in(const FieldReader& fields, const std::string& role) {
  const std::optional<std::string> given = fields.text(role);
  if (!given) return std::nullopt;
  std::string text = without_bom(*given);
  const bool includes = contains('\n' + text, "\n#include");
  const char* usual_ending = text.starts_with("#!") ? "" : (includes ? ".cpp" : ".py");
  return File{checked_path(fields.text(role + "_name").value_or(role + usual_ending)),
              std::move(text)};
}

std::optional<std::string> find_header(const std::string& name, const std::string& folder,
                                       const std::vector<File>& support) {
  const auto given = std::ranges::find(support, name, &File::name);
  if (given != support.end()) return given->content;
  for (const std::string& place : {folder, parent(folder)}) {
    const std::string path = cat(place, '/', name);
    if (exists(path)) return read_source(path, "a header").content;
  }
  return std::nullopt;
}

void add_headers(const std::string& source, const std::string& folder,
                 const std::vector<File>& support, std::vector<File>& files) {
  for (const native::Directive& directive : native::directives_of(source)) {
    const std::string name(directive.name);
    if (!native::is_header(name) || name.starts_with('/') || contains(name, "..") ||
        std::ranges::count(files, name, &File::name) > 0) {
      continue;
    }
    if (const std::optional<std::string> text = find_header(name, folder, support)) {
      files.push_back({name, *text});
      add_headers(*text, folder, support, files);
    }
  }
}

}  // namespace

JurySource JurySource::of_request(const FieldReader& fields) {
  JurySource jury{.checker = program_in(fields, "checker"),
                  .interactor = program_in(fields, "interactor"),
                  .files = tree_from(fields.entries("checker_files"), "checker_files"),
                  .arguments = fields.texts("checker_arguments")};
  if (const auto style = fields.text("checker_style")) jury.style = checker_style_named(*style);
  return jury;
}

File JurySource::read(const std::string& path, std::string_view role,
                      const std::vector<File>& support) {
  File program = read_source(path, role);
  if (native::is_unit(path)) add_headers(program.content, parent(real_path(path)), support, files);
  return program;
}

void JurySource::describe(Value::Map& settings) const {
  if (checker) settings.emplace_back("checker", checker->content);
  if (interactor) settings.emplace_back("interactor", interactor->content);
  if (style && style != CheckerStyle::exit) settings.emplace_back("checker_style", name(*style));
  if (!arguments.empty()) settings.emplace_back("checker_arguments", Value::strings(arguments));
  for (const File& file : files) settings.emplace_back("checker_file", file.content);
}

void JurySource::apply_to(IoTests& tests) && {
  const bool has_program = checker || interactor;
  if (!has_program && (style == CheckerStyle::testlib || style == CheckerStyle::score)) {
    throw InputError(cat("the style ", name(*style), " needs a checker or an interactor"));
  }
  if (!has_program && !arguments.empty()) {
    throw InputError("a checker's arguments need a checker or an interactor");
  }
  if (checker && interactor && style == CheckerStyle::kattis) {
    throw InputError("in the style kattis the interactor is the checker: give only one");
  }
  tests.checker = std::move(checker);
  tests.interactor = std::move(interactor);
  tests.checker_style = style.value_or(CheckerStyle::exit);
  tests.checker_files = std::move(files);
  tests.checker_arguments = std::move(arguments);
}

}  // namespace proctor::request
