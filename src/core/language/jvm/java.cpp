#include <algorithm>

#include "core/base/text.h"
#include "core/language/jvm/jvm.h"
#include "core/language/jvm/project.h"
#include "core/language/jvm/toolchain.h"
#include "core/language/shape.h"

namespace proctor {
namespace {

constexpr std::string_view reserved =
    "_ abstract assert boolean break byte case catch char class const continue default do double "
    "else enum extends false final finally float for goto if implements import instanceof int "
    "interface long native new null package private protected public return short static strictfp "
    "super switch synchronized this throw throws transient true try void volatile while "
    // A static method cannot hide one of Object's.
    "clone equals finalize getClass hashCode notify notifyAll toString wait";

std::unique_ptr<Toolchain> find_toolchain(const ToolchainOptions& options) {
  auto toolchain = std::make_unique<jvm::JvmToolchain>();
  toolchain->jdk = jvm::find_jdk();
  toolchain->version = "Java " + toolchain->jdk.version;
  toolchain->path = toolchain->jdk.java();
  toolchain->extension = ".java";
  toolchain->server_arguments = {"java"};
  toolchain->use_libraries(options);
  return toolchain;
}

// With full names, so that the line needs no import.
std::string type_name(const Shape& shape, bool boxed) {
  boxed = boxed || shape.nullable;
  switch (shape.kind) {
    case Shape::Kind::int32:
      return boxed ? "Integer" : "int";
    case Shape::Kind::int53:
    case Shape::Kind::int64:
      return boxed ? "Long" : "long";
    case Shape::Kind::big:
      return "java.math.BigInteger";
    case Shape::Kind::real:
      return boxed ? "Double" : "double";
    case Shape::Kind::boolean:
      return boxed ? "Boolean" : "boolean";
    case Shape::Kind::string:
      return "String";
    case Shape::Kind::list:
      return cat("java.util.List<", type_name(shape.inner[0], true), '>');
    case Shape::Kind::map:
      return cat("java.util.Map<String, ", type_name(shape.inner[0], true), '>');
    case Shape::Kind::unknown:
    case Shape::Kind::mixed:
      break;
  }
  return "Object";
}

std::string declare(const Signature& signature) {
  std::vector<std::string> parameters;
  parameters.reserve(signature.parameters.size());
  for (const Signature::Parameter& parameter : signature.parameters) {
    parameters.push_back(cat(type_name(Shape::of(parameter), parameter.optional), ' ',
                             identifier(parameter.name, reserved)));
  }
  return cat("public static ", type_name(Shape::of_result(signature), false), ' ',
             identifier(signature.name, reserved), '(', join(parameters, ", "),
             ") { throw new Error(\"TODO\"); }");
}

std::vector<Recipe> recipes(Bytes memory) {
  const std::string heap = cat("-Xmx", std::max(memory, 64_MiB).count / 4 * 3 >> 20U, 'm');
  return {{.language = "java",
           .source = "Main.java",
           .probe = {"javac", "-version"},
           .compile = {"javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-encoding", "UTF-8",
                       "-d", Recipe::built_folder, "Main.java"},
           .run = {"java", heap, "-ea", "-cp", Recipe::built_folder, "Main"}}};
}

constexpr std::string_view empty_program =
    "public class Solution {\n    public static void main(String[] args) {\n    }\n}\n";

}  // namespace

const Language& java() {
  static const Language language{.name = "java",
                                 .extensions = {".java"},
                                 .solution_file = "Solution.java",
                                 .find_toolchain = find_toolchain,
                                 .declare = declare,
                                 .seals_test_programs = true,
                                 .runners = {"main", "junit4", "junit5", "junit"},
                                 .title = "Java",
                                 .starter = {.program = empty_program, .needs_class = true},
                                 .recipes = recipes,
                                 .is_test_file = jvm::is_test_file};
  return language;
}

}  // namespace proctor
