#include "core/language/native/c_frameworks.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/language/native/c_source.h"

namespace proctor::native {
namespace {

struct Package {
  std::string_view title, folder, debian_name;
  std::string install_command() const { return cat("sudo apt-get install ", debian_name); }
};

constexpr Package catch2{"Catch2", "catch2/", "catch2"};
constexpr Package googletest{"GoogleTest", "gtest/", "libgtest-dev"};
constexpr std::array packages = {catch2, googletest,
                                 Package{"GoogleMock", "gmock/", "libgmock-dev"},
                                 Package{"Boost", "boost/", "libboost-dev"}};

[[noreturn]] void refuse(const Package& package, std::string_view advice = "") {
  throw MissingToolchain(cat("the tests need ", package.title, ", which is not installed", advice),
                         package.install_command());
}

struct Survey {
  bool uses_catch2 = false, uses_googletest = false, uses_googlemock = false;
  std::string settings;  ///< The tests' own `#define CATCH_CONFIG_...` lines.
};

void note_include(const Gcc& gcc, const Directive& include, Survey& survey) {
  const std::string_view name = include.name;
  const bool is_catch2 = name.starts_with(catch2.folder) || base_name(name) == "catch.hpp";
  survey.uses_catch2 = survey.uses_catch2 || is_catch2;
  survey.uses_googletest = survey.uses_googletest || name.starts_with(googletest.folder);
  survey.uses_googlemock = survey.uses_googlemock || name.starts_with("gmock/");
  if (is_catch2 || include.conditional) return;
  for (const Package& package : packages) {
    if (name.starts_with(package.folder) && !gcc.has_header(package.folder)) refuse(package);
  }
}

Survey survey_of(const Gcc& gcc, const Project& project) {
  Survey survey;
  for (const File& file : project.tests) {
    if (is_framework_header(file.name)) continue;
    for (const Directive& directive : directives_of(file.content)) {
      const std::string_view name = directive.name;
      if (directive.kind != Directive::Kind::define) {
        note_include(gcc, directive, survey);
      } else if (name.starts_with("CATCH_CONFIG_") && !directive.conditional &&
                 name != "CATCH_CONFIG_MAIN" && name != "CATCH_CONFIG_RUNNER") {
        survey.settings += cat(directive.text, '\n');
      }
    }
  }
  return survey;
}

Framework find_catch2(const Gcc& gcc, const Project& project, const std::string& settings) {
  const std::string driver = "catch2.cc";
  for (const std::vector<File>* files : {&project.tests, &project.support}) {
    for (const File& file : *files) {
      if (base_name(file.name) == "catch.hpp") return {driver, settings + file.content};
    }
  }
  if (gcc.has_header("catch2/catch_all.hpp")) {
    return {driver, settings + "#include <catch2/catch_all.hpp>\n", {"-lCatch2"}};
  }
  if (gcc.has_header("catch2/catch.hpp")) {
    return {driver, settings + "#include <catch2/catch.hpp>\n"};
  }
  refuse(catch2, ", and no catch.hpp is among the tests' files");
}

}  // namespace

bool is_framework_header(std::string_view name) {
  return base_name(name) == "catch.hpp" || name == "gtest/gtest.h" ||
         (name.starts_with("catch2/") && contains(name, "catch_test_macros"));
}

Framework framework_of(const Gcc& gcc, const Project& project) {
  const Survey survey = survey_of(gcc, project);
  const std::string& runner = project.program->runner;
  if (runner == "catch2" || (runner.empty() && survey.uses_catch2)) {
    return find_catch2(gcc, project, survey.settings);
  }
  if (runner == "googletest" ||
      (runner.empty() && (survey.uses_googletest || survey.uses_googlemock))) {
    if (!gcc.has_header(googletest.folder)) refuse(googletest);
    return {"googletest.cc", "#include <gtest/gtest.h>\n",
            survey.uses_googlemock ? Words{"-lgmock", "-lgtest"} : Words{"-lgtest"}};
  }
  return {"main.c"};
}

std::vector<Toolchain::Extra> Gcc::extras() const {
  if (dialect == Dialect::c) return {};
  std::vector<Extra> all;
  for (const Package& package : {catch2, googletest}) {
    all.push_back({std::string(package.title), has_header(package.folder) ? "installed" : "",
                   package.install_command()});
  }
  return all;
}

}  // namespace proctor::native
