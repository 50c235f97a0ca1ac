#include "features/challenge/suite.h"

#include "core/base/text.h"
#include "core/value/fields.h"
#include "core/value/json.h"
#include "services/dataset/io_cases.h"
#include "services/request/tests_source.h"

namespace proctor::challenge {
namespace {

constexpr Bytes largest_suite = 32_MiB;

Suite io_suite(const Tests& tests) {
  Value::List inputs, outputs;
  for (const IoTests::Case& test : std::get<IoTests>(tests.content).cases) {
    inputs.emplace_back(test.input);
    outputs.emplace_back(test.answer);
  }
  const Value document = Value::Map{{"inputs", inputs}, {"outputs", outputs}};
  return {Suite::Kind::io, {"io.json", json::write(document) + '\n'}};
}

bool lists_inputs(const Value& document) {
  return document.is_map() && FieldReader(document, FieldReader::Leniency::any_case).has("inputs");
}

}  // namespace

Suite Suite::read(const std::string& path, std::string_view role) {
  if (is_folder(path)) return io_suite(read_io_cases(path));
  Suite suite = parse({path, read_input(path, role, largest_suite)}, role);
  suite.file.name = base_name(suite.file.name);
  return suite;
}

Suite Suite::parse(File file, std::string_view role) {
  if (trim(file.content).empty()) throw InputError(cat(role, " '", file.name, "' are empty"));
  if (extension(file.name) != ".json") return {Kind::program, std::move(file)};
  if (lists_inputs(json::parse_input(file.content, file.name)))
    return io_suite(parse_io_cases(file.content, file.name));
  parse_exercise(file.content, file.name);
  return {Kind::cases, std::move(file)};
}

Suite Suite::of_cases(const std::vector<Exercise::Case>& cases) {
  std::vector<std::string> lines;
  for (const Exercise::Case& test : cases) {
    Value::Map fields = {{"description", test.name},
                         {"property", test.property},
                         {"input", test.input},
                         {"expected", test.expected}};
    if (!test.scenarios.empty()) fields.emplace_back("scenarios", Value::strings(test.scenarios));
    lines.push_back("  " + json::write(fields, json::Dialect::python));
  }
  return {Kind::cases, {"cases.json", cat("{\"cases\": [\n", join(lines, ",\n"), "\n]}\n")}};
}

Exercise Suite::exercise() const { return parse_exercise(file.content, file.name); }

Tests Suite::tests(const Language& language, std::optional<double> tolerance,
                   const Suite* before) const {
  if (kind == Kind::program) return request::make_tests({TestProgram{file}}, language);
  if (kind == Kind::io)
    return request::make_tests({parse_io_cases(file.content, file.name), tolerance}, language);
  Exercise all = exercise();
  std::set<std::size_t> left_out;
  if (before != nullptr && before->kind == Kind::cases) {
    const std::vector<Exercise::Case> earlier = before->exercise().cases;
    all.cases.insert(all.cases.begin(), earlier.begin(), earlier.end());
    while (left_out.size() < earlier.size()) left_out.insert(left_out.size());
  }
  return request::make_tests(
      {.content = std::move(all), .tolerance = tolerance, .left_out = std::move(left_out)},
      language);
}

Value::List Suite::examples(const Language& language) const {
  Value::List examples;
  if (kind == Kind::io) {
    const Tests all = tests(language, {});
    for (const IoTests::Case& test : std::get<IoTests>(all.content).cases) {
      examples.emplace_back(
          Value::Map{{"name", test.name}, {"input", test.input}, {"expected", test.answer}});
    }
  } else if (kind == Kind::cases) {
    for (const Exercise::Case& test : exercise().cases) {
      examples.emplace_back(
          Value::Map{{"name", test.name},
                     {"function", language.spell ? language.spell(test.property) : test.property},
                     {"input", test.input},
                     {"expected", test.expected},
                     {"throws", test.demands_error()}});
    }
  }
  return examples;
}

Value Suite::pack() const { return Value::List{static_cast<int>(kind), file.name, file.content}; }

Suite Suite::unpack(const Value& packed) {
  return {static_cast<Kind>(packed.at(0).integer()), {packed.at(1).text(), packed.at(2).text()}};
}

Value pack_files(const std::vector<File>& files) {
  Value::Map packed;
  for (const File& file : files) packed.emplace_back(file.name, file.content);
  return packed;
}

std::vector<File> unpack_files(const Value& packed) {
  std::vector<File> files;
  for (const auto& [name, content] : packed.entries()) {
    files.push_back({name.text(), content.text()});
  }
  return files;
}

}  // namespace proctor::challenge
