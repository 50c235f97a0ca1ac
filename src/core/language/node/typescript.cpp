#include <algorithm>

#include "core/base/text.h"
#include "core/language/node/names.h"
#include "core/language/node/node.h"
#include "core/language/node/toolchain.h"
#include "core/language/shape.h"

namespace proctor {
namespace {

std::unique_ptr<Toolchain> find_toolchain(const ToolchainOptions& options) {
  return std::make_unique<node::NodeToolchain>(node::Dialect::typescript, options);
}

std::string type_name(const Shape& shape) {
  const char* or_null = shape.nullable ? " | null" : "";
  switch (shape.kind) {
    case Shape::Kind::int32:
    case Shape::Kind::int53:
    case Shape::Kind::real:
      return cat("number", or_null);
    case Shape::Kind::int64:
    case Shape::Kind::big:
      return cat("bigint", or_null);
    case Shape::Kind::boolean:
      return cat("boolean", or_null);
    case Shape::Kind::string:
      return cat("string", or_null);
    case Shape::Kind::list: {
      const std::string item = type_name(shape.inner[0]);
      return cat(item.ends_with("null") ? cat('(', item, ')') : item, "[]", or_null);
    }
    case Shape::Kind::map:
      return cat("Record<string, ", type_name(shape.inner[0]), '>', or_null);
    case Shape::Kind::unknown:
    case Shape::Kind::mixed:
      break;
  }
  return "any";
}

std::string declare(const Signature& signature) {
  std::vector<std::string> parameters(signature.parameters.size());
  bool trailing = true;
  for (std::size_t i = parameters.size(); i-- > 0;) {
    const Signature::Parameter& parameter = signature.parameters[i];
    trailing = trailing && parameter.optional;
    Shape shape = Shape::of(parameter);
    shape.nullable = shape.nullable || (parameter.optional && !trailing);
    parameters[i] = cat(identifier(parameter.name, node::reserved_words), trailing ? "?: " : ": ",
                        type_name(shape));
  }
  return cat("export function ", identifier(signature.name, node::reserved_words), '(',
             join(parameters, ", "), "): ", type_name(Shape::of_result(signature)),
             " { throw new Error(\"TODO\"); }");
}

// Callers expect TypeScript to run whatever its types. Errors of syntax are TS1000 to TS1999.
bool has_only_type_errors(std::string_view output) {
  constexpr std::string_view mark = "error TS";
  return contains(output, mark) && std::ranges::none_of(split(output, '\n'), [&](auto line) {
           const std::size_t at = line.find(mark);
           if (at == std::string_view::npos) return false;
           const std::string_view code = line.substr(at + mark.size());
           return code.starts_with('1') && code.find(':') == 4;
         });
}

std::vector<Recipe> recipes(Bytes /*memory*/) {
  const std::string built = Recipe::built_folder;
  return {{.language = "typescript",
           .source = "main.ts",
           .probe = {"tsc", "--version"},
           .compile = {"tsc", "--target", "es2022", "--module", "commonjs", "--esModuleInterop",
                       "--noLib", "--pretty", "false", "--outDir", built, "main.ts"},
           .run = {"node", built + "/main.js"},
           .tolerates = has_only_type_errors}};
}

}  // namespace

const Language& typescript() {
  static const Language language{.name = "typescript",
                                 .extensions = {".ts", ".mts", ".cts"},
                                 .solution_file = "solution.ts",
                                 .find_toolchain = find_toolchain,
                                 .declare = declare,
                                 .seals_test_programs = true,
                                 .aliases = {"ts"},
                                 .runners = {"jest", "node:test", "plain"},
                                 .title = "TypeScript",
                                 .recipes = recipes,
                                 .is_test_file = node::is_test_file};
  return language;
}

}  // namespace proctor
