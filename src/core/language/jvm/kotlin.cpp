#include "core/base/text.h"
#include "core/language/jvm/jvm.h"
#include "core/language/jvm/project.h"
#include "core/language/jvm/toolchain.h"
#include "core/language/probe.h"
#include "core/language/shape.h"

namespace proctor {
namespace {

constexpr const char* install_command =
    "micromamba create -y -p ~/kotlin -c conda-forge kotlin && export PATH=$PATH:~/kotlin/bin";

constexpr std::string_view reserved =
    "as break class continue do else false for fun if in interface is null object package return "
    "super this throw true try typealias typeof val var when while";

// The folder of the compiler's jars. We start them ourselves, as the script that comes with them
// is slow, and conda's works only in an activated environment.
std::string find_jars(const std::string& kotlinc) {
  const std::string prefix = parent(parent(real_path(kotlinc)));
  for (const std::string& home : {prefix, prefix + "/libexec/kotlin", prefix + "/libexec",
                                  parent(parent(kotlinc)) + "/kotlin/current"}) {
    if (exists(home + "/lib/kotlin-compiler.jar")) return real_path(home + "/lib");
  }
  // A version manager's shim.
  std::string jars =
      probe({kotlinc, "-J-XshowSettings:properties", "-version"}, [](std::string_view output) {
        const std::string folder = parent(jvm::shown_property(output, "java.class.path"));
        const bool found = folder.starts_with('/') && exists(folder + "/kotlin-compiler.jar");
        return found ? real_path(folder) : "";
      });
  if (!jars.empty()) return jars;
  throw MissingToolchain(cat("the jars of ", kotlinc, " were not found"), install_command);
}

// From the distribution's build.txt, conda's record of the package, or Debian's name for the jar.
std::string find_version(const std::string& home) {
  if (const auto build = try_read_file(home + "/build.txt")) {
    return std::string(split(trim(*build), '-').at(0));
  }
  for (const std::string& name : list_folder(parent(parent(home)) + "/conda-meta")) {
    if (name.starts_with("kotlin-")) return std::string(split(name, '-').at(1));
  }
  constexpr std::string_view start = "kotlin-compiler-";
  const std::string jar = stem(real_path(home + "/lib/kotlin-compiler.jar"));
  return jar.starts_with(start) ? jar.substr(start.size()) : "of unknown version";
}

std::unique_ptr<Toolchain> find_toolchain(const ToolchainOptions& options) {
  const std::optional<std::string> kotlinc = find_on_path("kotlinc");
  if (!kotlinc) throw MissingToolchain("kotlinc was not found on PATH", install_command);
  const std::string jars = find_jars(*kotlinc);
  const std::string home = parent(jars);
  const std::string version = find_version(home);
  if (version.starts_with("1.") && version < "1.5" && version.find('.', 2) == 3) {
    throw MissingToolchain(cat("Kotlin ", version, " is too old"), install_command);
  }

  auto toolchain = std::make_unique<jvm::JvmToolchain>();
  toolchain->jdk = jvm::find_jdk(parent(parent(home)) + "/lib/jvm");
  toolchain->version = cat("Kotlin ", version, ", Java ", toolchain->jdk.version);
  toolchain->path = *kotlinc;
  toolchain->extension = ".kt";
  toolchain->visible = {jars};
  toolchain->compiler_jars = {jars + "/kotlin-compiler.jar"};
  toolchain->library_jars = {jars + "/kotlin-stdlib.jar", jars + "/kotlin-test.jar",
                             jars + "/kotlin-reflect.jar"};
  for (const char* adapter : {"/kotlin-test-junit.jar", "/kotlin-test-junit5.jar"}) {
    if (exists(jars + adapter)) toolchain->library_jars.push_back(jars + adapter);
  }
  toolchain->use_libraries(options);
  toolchain->server_arguments = {
      "kotlin", "-kotlin-home", home, "-no-stdlib", "-no-reflect", "-nowarn", "-java-parameters",
      "-Xdisable-default-scripting-plugin",
      // As under Gradle: a library's inline functions may need it.
      "-jvm-target", "11",
      // Plain classes spare each run the start-up cost of invokedynamic.
      "-Xlambdas=class", "-Xsam-conversions=class", "-Xstring-concat=inline"};
  return toolchain;
}

std::string type_name(const Shape& shape);

std::string non_null_type_name(const Shape& shape) {
  switch (shape.kind) {
    case Shape::Kind::int32:
      return "Int";
    case Shape::Kind::int53:
    case Shape::Kind::int64:
      return "Long";
    case Shape::Kind::big:
      return "java.math.BigInteger";
    case Shape::Kind::real:
      return "Double";
    case Shape::Kind::boolean:
      return "Boolean";
    case Shape::Kind::string:
      return "String";
    case Shape::Kind::list:
      return cat("List<", type_name(shape.inner[0]), '>');
    case Shape::Kind::map:
      return cat("Map<String, ", type_name(shape.inner[0]), '>');
    case Shape::Kind::unknown:
    case Shape::Kind::mixed:
      break;
  }
  return "Any";
}

std::string type_name(const Shape& shape) {
  return non_null_type_name(shape) + (shape.nullable ? "?" : "");
}

std::string declare(const Signature& signature) {
  std::vector<std::string> parameters;
  for (const Signature::Parameter& parameter : signature.parameters) {
    const Shape shape = Shape::of(parameter);
    parameters.push_back(
        cat(identifier(parameter.name, reserved), ": ",
            parameter.optional ? non_null_type_name(shape) + "? = null" : type_name(shape)));
  }
  return cat("fun ", identifier(signature.name, reserved), '(', join(parameters, ", "),
             "): ", type_name(Shape::of_result(signature)), " = TODO()");
}

std::vector<Recipe> recipes(Bytes /*memory*/) {
  return {{.language = "kotlin_script",
           .source = "main.kts",
           .probe = {"sh", "-c", "command -v kotlinc"},
           .run = {"kotlinc", "-script", "main.kts"},
           .usual_memory = 2048_MiB}};
}

}  // namespace

const Language& kotlin() {
  static const Language language{.name = "kotlin",
                                 .extensions = {".kt"},
                                 .solution_file = "Solution.kt",
                                 .find_toolchain = find_toolchain,
                                 .declare = declare,
                                 .seals_test_programs = true,
                                 .aliases = {"kt"},
                                 .runners = {"main", "junit4", "junit5", "junit"},
                                 .title = "Kotlin",
                                 .starter = {.program = "fun main() {\n}\n"},
                                 .recipes = recipes,
                                 .is_test_file = jvm::is_test_file};
  return language;
}

}  // namespace proctor
