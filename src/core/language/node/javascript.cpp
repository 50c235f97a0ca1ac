#include "core/base/text.h"
#include "core/language/node/names.h"
#include "core/language/node/node.h"
#include "core/language/node/toolchain.h"
#include "core/language/shape.h"

namespace proctor {
namespace {

std::unique_ptr<Toolchain> find_toolchain(const ToolchainOptions& options) {
  return std::make_unique<node::NodeToolchain>(node::Dialect::javascript, options);
}

std::string declare(const Signature& signature) {
  std::vector<std::string> parameters;
  parameters.reserve(signature.parameters.size());
  for (const Signature::Parameter& parameter : signature.parameters) {
    parameters.push_back(identifier(parameter.name, node::reserved_words));
  }
  return cat("export function ", identifier(signature.name, node::reserved_words), '(',
             join(parameters, ", "), ") { throw new Error(\"TODO\"); }");
}

std::vector<Recipe> recipes(Bytes /*memory*/) {
  return {{.language = "nodejs",
           .source = "main.js",
           .probe = {"node", "--version"},
           .run = {"node", "main.js"}}};
}

}  // namespace

const Language& javascript() {
  static const Language language{.name = "javascript",
                                 .extensions = {".js", ".mjs", ".cjs"},
                                 .solution_file = "solution.js",
                                 .find_toolchain = find_toolchain,
                                 .declare = declare,
                                 .seals_test_programs = true,
                                 .aliases = {"js", "node", "nodejs"},
                                 .runners = {"jest", "node:test", "plain"},
                                 .title = "JavaScript",
                                 .recipes = recipes,
                                 .is_test_file = node::is_test_file};
  return language;
}

}  // namespace proctor
