#include "features/review/environments/task.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/language/guest_files.h"
#include "core/value/json.h"
#include "features/review/rubric/config.h"
#include "features/review/rubric/task_files.h"
#include "services/dataset/fence.h"
#include "services/request/tests_source.h"

namespace proctor::review {
namespace {

using FileReader = std::function<std::optional<std::string>(const std::string& name)>;

// The tests import `solution`, which is this or a task's probes.py. The patch is `reviewed`.
constexpr std::string_view without_probes = "from reviewed import *\n";

// The code's words, without the numbers of other lines: "len(x) can be 0" does not quote those.
WordSet words_given(const std::string& code, const std::vector<std::int64_t>& faulty_lines) {
  const std::string lowered = lower(code);
  std::vector<Word> words;
  std::int64_t number = 0;
  for (const std::string_view line : split(lowered, '\n')) {
    const bool is_faulty = std::ranges::count(faulty_lines, ++number) > 0;
    for (const std::string_view token : tokens_of(line)) {
      if (is_faulty || token[0] < '0' || token[0] > '9') words.push_back(word_of(token));
    }
  }
  return WordSet(std::move(words));
}

Terms read_terms(const FieldReader& fields, const std::string& path) {
  if (fields["terms"].is_null()) return {};
  const FieldReader terms = typed_fields(fields["terms"], path + ".terms");
  terms.allow_only({"names", "cause", "effect", "remedy", "about"});
  return Vocabulary::built_in().terms(terms);
}

Profile read_profile(const FieldReader& fields, const Terms& terms, const WordSet& code) {
  const Kind* kind = nullptr;
  if (const std::optional<std::string> name = fields.text("kind")) {
    kind = Vocabulary::built_in().kind(lower(*name));
    if (kind == nullptr) fields.reject("kind", cat("there is no kind '", *name, "'"));
  }
  const std::string description = fields.required_text("description");
  // Such terms are likely to match no honest finding either.
  if (kind == nullptr && !terms.names.empty() &&
      !terms.are_met_by(Text(lower(description)), code)) {
    fields.reject("description", "does not name the defect by its terms");
  }
  std::vector<std::string> sentences = fields.texts("examples");
  sentences.push_back(description);
  return Classifier::built_in().learn(kind, sentences, terms.words(), code);
}

Defect read_defect(const Value& entry, const std::string& path, const std::string& code,
                   const std::string& tests) {
  const FieldReader fields = typed_fields(entry, path);
  fields.allow_only({"kind", "category", "severity", "lines", "description", "examples", "hints",
                     "test", "terms"});
  read_category(fields);
  Defect defect{.severity = read_severity(fields),
                .hints = fields.texts("hints"),
                .terms = read_terms(fields, path)};

  const auto last = static_cast<std::int64_t>(split(trim_end(code), '\n').size());
  for (const Value& line :
       fields["lines"].is_sequence() ? fields["lines"].items() : Value::List{}) {
    if (line.kind() != Value::Kind::integer || line.integer() < 1 || line.integer() > last) {
      fields.reject("lines", cat("code.py has the lines 1 to ", last));
    }
    defect.lines.push_back(line.integer());
  }
  if (defect.lines.empty()) fields.reject("lines", "must be a list of line numbers");
  if (const std::string test = fields.required_text("test");
      !contains(tests, "def " + test + "(")) {
    fields.reject("test", cat("tests.py does not define ", test));
  }
  defect.given = words_given(code, defect.lines);
  defect.profile = read_profile(fields, defect.terms, defect.given);
  return defect;
}

auto test_runner(std::string probes, std::string test_text) {
  Tests tests = request::make_tests({TestProgram{{"tests.py", std::move(test_text)}}},
                                    language_named("python"));
  return [probes = std::move(probes), tests = std::move(tests)](
             Judge& judge, const std::string& patch, const RunSettings& settings) {
    Submission submission{"python", {"solution.py", probes}, guest_files("review")};
    submission.support.push_back({"reviewed.py", code_in(patch, language_named("python"))});
    return judge.judge(submission, tests, settings);
  };
}

TaskPointer read_task(std::string id, const std::string& place, const FileReader& read) {
  const auto required = [&](const std::string& name) {
    std::optional<std::string> content = read(name);
    if (!content) throw InputError(cat("the task in '", place, "' has no ", name));
    std::erase(*content, '\r');
    return *std::move(content);
  };
  Task task{.id = std::move(id), .code = required("code.py")};
  std::string tests = required("tests.py");
  const Value document = json::parse_input(required("task.json"), place + "/task.json");
  try {
    const FieldReader fields = typed_fields(document);
    fields.allow_only({"title", "description", "difficulty", "defects"});
    task.title = fields.text("title").value_or(task.id);
    task.description = fields.text("description").value_or("");
    task.difficulty = lower(fields.text("difficulty").value_or("medium"));
    if (fields["defects"].is_null()) fields.reject("defects", "is required, and may be empty");
    std::vector<Defect> defects;
    for (const Value& entry : fields.list("defects")) {
      if (defects.size() == Rubric::most_defects) {
        fields.reject("defects", cat("may hold at most ", Rubric::most_defects));
      }
      defects.push_back(read_defect(entry, cat("defects[", defects.size(), ']'), task.code, tests));
    }
    task.rubric = Rubric(task.code, std::move(defects));
  } catch (const InputError& error) {
    throw InputError(cat(place, "/task.json: ", error.what()));
  }
  task.run_tests =
      test_runner(read("probes.py").value_or(std::string(without_probes)), std::move(tests));
  return std::make_shared<const Task>(std::move(task));
}

std::vector<TaskPointer> built_in_tasks() {
  const auto files = built_in_task_files();
  std::vector<TaskPointer> tasks;
  for (const auto& file : files) {
    if (base_name(file.first) != "task.json") continue;
    const std::string id = parent(file.first);
    tasks.push_back(read_task(id, id, [&](const std::string& name) -> std::optional<std::string> {
      const auto found = files.find(cat(id, '/', name));
      if (found == files.end()) return std::nullopt;
      return std::string(found->second);
    }));
  }
  // Those of the default order come first.
  const std::vector<std::string> first = Config().task_order;
  std::ranges::stable_sort(tasks, {}, [&](const TaskPointer& task) {
    return std::ranges::find(first, task->id) - first.begin();
  });
  return tasks;
}

std::vector<std::string> task_folders(const std::string& folder) {
  if (!is_folder(folder)) throw InputError(cat("the tasks '", folder, "' are not a folder"));
  if (exists(folder + "/task.json")) return {real_path(folder)};
  std::vector<std::string> folders;
  for (const std::string& name : list_folder(folder)) {
    const std::string path = cat(folder, '/', name);
    if (exists(path + "/task.json") || exists(path + "/code.py")) folders.push_back(path);
  }
  if (folders.empty()) throw InputError(cat("no folder in '", folder, "' has a task.json"));
  return folders;
}

}  // namespace

Value to_json(const Task& task) {
  return Value::Map{{"task_id", task.id},
                    {"title", task.title},
                    {"difficulty", task.difficulty},
                    {"description", task.description},
                    {"code", task.code}};
}

std::vector<TaskPointer> load_tasks(const std::string& folder) {
  std::vector<TaskPointer> tasks = built_in_tasks();
  if (folder.empty()) return tasks;
  for (const std::string& path : task_folders(folder)) {
    const auto read = [&](const std::string& name) -> std::optional<std::string> {
      if (!exists(cat(path, '/', name))) return std::nullopt;
      return read_input(cat(path, '/', name), "a task's file", 1_MiB);
    };
    TaskPointer task = read_task(base_name(path), path, read);
    std::erase_if(tasks, [&](const TaskPointer& other) { return other->id == task->id; });
    tasks.push_back(std::move(task));
  }
  return tasks;
}

}  // namespace proctor::review
