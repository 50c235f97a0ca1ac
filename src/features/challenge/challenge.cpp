#include "features/challenge/challenge.h"

#include <set>

#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::challenge {
namespace {

constexpr const char* manifest_file = "challenge.json";
constexpr const char* statement_file = "statement.md";

Value or_null(std::optional<double> number) { return number ? Value(*number) : Value(); }

std::optional<double> number_in(const Value& value) {
  return value.is_null() ? std::nullopt : std::optional(value.real());
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && !name.starts_with('.') && !contains(name, "/");
}

class Manifest {
 public:
  explicit Manifest(const std::string& folder) : path_(cat(folder, '/', manifest_file)) {
    if (!exists(path_)) {
      throw InputError(cat("'", folder, "' is not a challenge folder: it has no ", manifest_file,
                           " (`proctor challenge list` shows where yours are)"));
    }
    fields_ = json::parse_input(read_input(path_, "the challenge", 1_MiB), path_);
  }

  std::string text(std::string_view key) const {
    if (!fields_[key].is_string()) refuse(key, "a string");
    return fields_[key].text();
  }

  std::string file_name(std::string_view key) const {
    if (!is_plain_name(text(key))) refuse(key, "the name of a file in the folder");
    return text(key);
  }

  std::vector<std::string> file_names(std::string_view key) const {
    if (fields_[key].is_null()) return {};
    if (!fields_[key].is_sequence()) refuse(key, "a list");
    for (const Value& name : fields_[key].items()) {
      if (!name.is_string() || !is_plain_name(name.text())) refuse(key, "names of files");
    }
    return fields_[key].texts();
  }

  std::optional<double> positive(std::string_view key) const {
    const Value& value = fields_[key];
    if (!value.is_null() && !(value.is_number() && value.real() > 0)) refuse(key, "above zero");
    return number_in(value);
  }

 private:
  [[noreturn]] void refuse(std::string_view key, std::string_view wanted) const {
    throw InputError(cat(path_, " is damaged: \"", key, "\" must be ", wanted));
  }

  std::string path_;
  Value fields_;
};

std::string manifest_text(const Challenge& challenge) {
  Value::List support;
  for (const File& file : challenge.support) support.emplace_back(file.name);
  Value::Map fields = challenge.heading();
  fields.insert(fields.end(), {{"public", challenge.public_tests.file.name},
                               {"support", support},
                               {"tolerance", or_null(challenge.tolerance)},
                               {"timeout", or_null(challenge.timeout)}});
  std::vector<std::string> lines;
  for (const auto& [key, value] : fields) {
    lines.push_back(cat("  ", json::write(key), ": ", json::write(value)));
  }
  return cat("{\n", join(lines, ",\n"), "\n}\n");
}

}  // namespace

Submission Challenge::submission(std::string code) const {
  return {std::string(language->name), {solution_file, std::move(code)}, support};
}

RunSettings Challenge::limited(RunSettings settings) const {
  if (timeout) settings.timeout = Seconds(*timeout);
  return settings;
}

Verdict Challenge::test(Judge& judge, std::string code, const RunSettings& settings) const {
  return judge.judge(submission(std::move(code)), public_tests.tests(*language, tolerance),
                     limited(settings));
}

Value::Map Challenge::heading() const {
  return {{"id", id},
          {"title", title},
          {"language", language->name},
          {"author", author},
          {"solution", solution_file}};
}

Value::Map Challenge::to_json() const {
  const bool program = public_tests.kind == Suite::Kind::program;
  Value::Map fields = heading();
  fields.insert(fields.end(),
                {{"statement", statement},
                 {"examples", public_tests.examples(*language)},
                 {"test_program", program ? Value(public_tests.file.content) : Value()}});
  return fields;
}

Value Challenge::pack() const {
  Value::Map fields = heading();
  fields.insert(fields.end(), {{"statement", statement},
                               {"public", public_tests.pack()},
                               {"support", pack_files(support)},
                               {"tolerance", or_null(tolerance)},
                               {"timeout", or_null(timeout)}});
  return fields;
}

Challenge Challenge::unpack(const Value& packed) {
  return {.id = packed["id"].text(),
          .title = packed["title"].text(),
          .statement = packed["statement"].text(),
          .author = packed["author"].text(),
          .language = &language_named(packed["language"].text()),
          .solution_file = packed["solution"].text(),
          .public_tests = Suite::unpack(packed["public"]),
          .support = unpack_files(packed["support"]),
          .tolerance = number_in(packed["tolerance"]),
          .timeout = number_in(packed["timeout"])};
}

Challenge read_folder(const std::string& folder) {
  const Manifest manifest(folder);
  const auto path = [&](std::string_view name) { return cat(folder, '/', name); };
  Challenge challenge{
      .id = manifest.text("id"),
      .title = manifest.text("title"),
      .statement = read_input(path(statement_file), "the statement", 1_MiB),
      .author = manifest.text("author"),
      .language = &language_named(manifest.text("language")),
      .solution_file = manifest.file_name("solution"),
      .public_tests = Suite::read(path(manifest.file_name("public")), "the public tests"),
      .tolerance = manifest.positive("tolerance"),
      .timeout = manifest.positive("timeout")};
  for (const std::string& name : manifest.file_names("support")) {
    challenge.support.push_back({name, read_input(path(name), "the support file", 32_MiB)});
  }
  return challenge;
}

std::string read_id(const std::string& folder) { return Manifest(folder).text("id"); }

std::string read_solution(const std::string& folder, const Challenge& challenge) {
  return read_input(cat(folder, '/', challenge.solution_file), "the solution", largest_solution);
}

std::vector<File> folder_files(const Challenge& challenge, const std::string& starter) {
  std::vector<File> files = challenge.support;
  files.insert(files.end(), {{statement_file, challenge.statement},
                             {challenge.solution_file, starter},
                             challenge.public_tests.file,
                             {manifest_file, manifest_text(challenge)}});
  std::set<std::string> names;
  for (const File& file : files) {
    if (!is_plain_name(file.name)) throw InputError(cat("'", file.name, "' is no name for a file"));
    if (!names.insert(file.name).second) {
      throw InputError(cat("two of the challenge's files would be named '", file.name, "'"));
    }
  }
  return files;
}

}  // namespace proctor::challenge
