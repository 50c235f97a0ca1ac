#include "core/language/native/c_source.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "core/base/text.h"
#include "core/language/native/compiler.h"
#include "core/language/native/tokens.h"

namespace proctor::native {
namespace {

std::size_t last_of_line(const Tokens& tokens, std::size_t at) {
  while (!tokens[at + 1].starts_line || tokens[at].text == "\\") ++at;
  return at;
}

}  // namespace

bool is_unit(std::string_view path) {
  constexpr std::array endings = {".c", ".cpp", ".cc", ".cxx", ".c++"};
  return std::ranges::count(endings, extension(path)) > 0;
}

bool is_header(std::string_view path) {
  constexpr std::array endings = {".h", ".hpp", ".hh", ".hxx", ".inc", ".inl", ".ipp", ".tpp"};
  return std::ranges::count(endings, extension(path)) > 0;
}

std::vector<Directive> directives_of(std::string_view source) {
  using Kind = Directive::Kind;
  const Tokens tokens(source, Syntax::c);
  std::vector<Directive> found;
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].starts_line || !tokens.match(at, {"#", ""})) continue;
    const std::string_view word = tokens[at + 1].text;
    const Token& operand = tokens[at + 2];
    const std::size_t last = last_of_line(tokens, at);
    const std::string_view text = tokens.span(at, last);
    if (word.starts_with("if")) ++depth;
    if (word == "endif") --depth;
    if (word == "define") found.push_back({Kind::define, operand.text, text, depth > 0});
    if (word == "include" && operand.kind == Token::Kind::literal) {
      found.push_back({Kind::quoted_include, unquoted(operand), text, depth > 0});
    } else if (word == "include" && operand.text == "<" && last >= at + 4) {
      found.push_back({Kind::angled_include, tokens.span(at + 3, last - 1), text, depth > 0});
    }
    at = last;
  }
  return found;
}

const File* included_file(std::string_view name, std::string_view from,
                          const std::vector<File>& files) {
  const std::string beside = std::filesystem::path(cat(folder_of(from), name)).lexically_normal();
  while (name.starts_with("../") || name.starts_with("./")) name.remove_prefix(name.find('/') + 1);
  auto found = std::ranges::find(files, beside, &File::name);
  if (found == files.end()) found = std::ranges::find(files, name, &File::name);
  if (found == files.end()) {
    const std::string ending = cat('/', name);
    found = std::ranges::find_if(files, [&](auto& file) { return file.name.ends_with(ending); });
  }
  return found == files.end() ? nullptr : &*found;
}

std::vector<const File*> units_among(const std::vector<File>& files, const std::vector<File>& all) {
  std::set<std::string_view> included;
  for (const File& file : all) {
    if (!is_unit(file.name) && !is_header(file.name)) continue;
    for (const Directive& directive : directives_of(file.content)) {
      if (directive.kind != Directive::Kind::quoted_include || !is_unit(directive.name)) continue;
      if (const File* target = included_file(directive.name, file.name, all)) {
        included.insert(target->name);
      }
    }
  }
  std::vector<const File*> units;
  for (const File& file : files) {
    const bool is_hidden = contains('/' + file.name, "/.");  // As Exercism's .meta/example.cpp is.
    if (is_unit(file.name) && !is_hidden && !included.contains(file.name)) units.push_back(&file);
  }
  return units;
}

bool has_main(const File& file) {
  const Tokens tokens(file.content, Syntax::c);
  return std::ranges::any_of(tokens.find({"main", "("}), [&](std::size_t at) {
    return tokens[at].starts_line || tokens[at - 1].kind == Token::Kind::word;
  });
}

bool starts_with_all_headers(const File& file) {
  const Tokens tokens(file.content, Syntax::c);
  for (std::size_t at = 0; tokens.match(at, {"#", "include", "<"});) {
    const std::size_t last = last_of_line(tokens, at);
    const std::string_view header = tokens.span(at + 2, std::max(last, at + 2));
    if (header == "<bits/stdc++.h>") return true;
    if (contains(header, "/") || (contains(header, ".") && header != "<assert.h>")) return false;
    at = last + 1;
  }
  return false;
}

}  // namespace proctor::native
