#include "features/challenge/draft.h"

#include <algorithm>
#include <cmath>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "features/challenge/scoring.h"
#include "services/dataset/exercism_caveats.h"

namespace proctor::challenge {
namespace {

struct Embedded {
  std::string_view folder, folder_digest, name, content;
};

constexpr Embedded embedded[] = {
#include "shipped_files.inc"
};

// The folders are numbered, to order them: "1-ranges".
std::string_view shipped_name(const Embedded& file) {
  return file.folder.substr(file.folder.find('-') + 1);
}

std::string title_of(std::string_view statement) {
  const std::string_view first = trim(split(trim(statement), '\n').at(0));
  return first.starts_with("# ") ? shorten(trim(first.substr(2)), 100) : "";
}

// Leaves out the cases that are not a call and a comparison, which a right solution could fail.
Exercise without_unfair_cases(const Exercise& exercise) {
  const Caveats caveats(exercise);
  Exercise fair{.slug = exercise.slug};
  for (const Exercise::Case& test : exercise.cases) {
    if (caveats.obstacle(test).empty()) fair.cases.push_back(test);
  }
  if (fair.cases.size() * 2 > exercise.cases.size()) return fair;
  throw InputError(
      cat("this exercise would make an unfair challenge: ", exercise_notes(exercise).at(0)));
}

// A case stays public if it is the first to call a function, to pass it an argument, or to expect
// an error of it: the learner could not know of those otherwise.
std::vector<std::size_t> withholdable(const Exercise& exercise) {
  std::set<std::string> shown;
  std::vector<std::size_t> positions;
  for (std::size_t at = 0; at < exercise.cases.size(); ++at) {
    const Exercise::Case& test = exercise.cases[at];
    const std::size_t before = shown.size();
    shown.insert(test.demands_error() ? test.property + '!' : test.property);
    for (const auto& entry : test.input.entries()) {
      shown.insert(cat(test.property, '.', entry.first.text()));
    }
    if (shown.size() == before) positions.push_back(at);
  }
  return positions;
}

std::string exercise_statement(const std::string& folder, const std::string& slug) {
  std::string text;
  for (const char* name : {"/introduction.md", "/instructions.md", "/description.md"}) {
    if (!exists(folder + name)) continue;
    const std::string part = read_input(folder + name, "the statement", 1_MiB);
    text += cat(part.starts_with("# ") ? "\n#" : "\n", part);
  }
  if (text.empty()) throw InputError(cat("the exercise '", folder, "' has no instructions.md"));
  return cat("# ", slug, '\n', text);
}

std::string program_starter(const Starter& starter) {
  if (!starter.program.empty()) return std::string(starter.program);
  return cat(starter.comment, " Read standard input, and print the answer.\n");
}

}  // namespace

std::string Draft::starter_code() const {
  if (starter) return *starter;
  const Language& language = *challenge.language;
  if (challenge.public_tests.kind == Suite::Kind::io) return program_starter(language.starter);
  Exercise all;
  for (const Suite* suite : {&challenge.public_tests, &withheld}) {
    if (suite->kind != Suite::Kind::cases) continue;
    language.require(TestKind::calls);
    for (Exercise::Case& test : suite->exercise().cases) all.cases.push_back(std::move(test));
  }
  const bool in_class = language.starter.needs_class;
  std::vector<std::string> definitions;
  for (const Signature& signature : all.signatures()) {
    definitions.push_back(cat(in_class ? "    " : "", language.declare(signature), '\n'));
  }
  if (in_class) {
    return cat("public class ", stem(challenge.solution_file), " {\n", join(definitions, "\n"),
               "}\n");
  }
  if (!definitions.empty()) return join(definitions, "\n");
  return cat(language.starter.comment, " Define what the public tests use.\n");
}

std::vector<Shipped> shipped() {
  std::vector<Shipped> all;
  for (const Embedded& file : embedded) {
    if (file.name != "statement.md") continue;
    all.push_back({std::string(shipped_name(file)), title_of(file.content)});
  }
  return all;
}

Draft shipped_draft(std::string_view name, const Language& language) {
  const auto read = [&](std::string_view wanted) {
    for (const Embedded& file : embedded) {
      if (shipped_name(file) != lower(name) || file.name != wanted) continue;
      return File{std::string(wanted), std::string(file.content)};
    }
    std::vector<std::string> names;
    for (const Shipped& one : shipped()) names.push_back(one.name);
    throw InputError(cat("no challenge named '", name, "' comes with proctor: choose from ",
                         join(names, ", "), ", or bring your own (see --help)"));
  };
  return make_draft(read("statement.md").content, {.file = read("public.json")},
                    {.file = read("withheld.json")}, language);
}

Draft exercise_draft(const std::string& folder, double withheld_fraction,
                     const Language& language) {
  const Exercise exercise = without_unfair_cases(read_exercise(folder + "/canonical-data.json"));
  const std::vector<std::size_t> candidates = withholdable(exercise);
  if (candidates.empty()) throw InputError("this exercise has too few cases to withhold any");
  const auto wanted = std::lround(withheld_fraction * static_cast<double>(exercise.cases.size()));
  const auto count = std::clamp<std::size_t>(wanted, 1, candidates.size());
  // Evenly spread, as exercises run from easy cases to hard ones.
  std::set<std::size_t> chosen;
  for (std::size_t step = 1; step <= count; ++step) {
    chosen.insert(candidates[step * candidates.size() / count - 1]);
  }
  std::vector<Exercise::Case> shown, kept;
  for (std::size_t at = 0; at < exercise.cases.size(); ++at) {
    (chosen.contains(at) ? kept : shown).push_back(exercise.cases[at]);
  }
  const std::string slug = exercise.slug.empty() ? base_name(real_path(folder)) : exercise.slug;
  Draft draft = make_draft(exercise_statement(folder, slug), Suite::of_cases(shown),
                           Suite::of_cases(kept), language);
  draft.challenge.author = "Exercism";
  return draft;
}

Draft make_draft(std::string statement, Suite public_tests, Suite withheld,
                 const Language& language) {
  if (trim(statement).empty()) throw InputError("the statement is empty");
  if (public_tests.file.content == withheld.file.content) {
    throw InputError("the public and the withheld tests are the same");
  }
  for (const Suite* suite : {&public_tests, &withheld}) {
    if (suite->kind != Suite::Kind::program) continue;
    if (std::ranges::count(language.extensions, extension(suite->file.name)) > 0) continue;
    throw InputError(
        cat("the tests '", suite->file.name, "' are neither JSON nor ", language.name));
  }
  if (public_tests.kind != Suite::Kind::program) public_tests.file.name = "public.json";
  return {.challenge = {.title = title_of(statement),
                        .statement = std::move(statement),
                        .author = "assistant",
                        .language = &language,
                        .solution_file = std::string(language.solution_file),
                        .public_tests = std::move(public_tests)},
          .withheld = std::move(withheld)};
}

void verify(const Draft& draft, const File& reference, Judge& judge, const RunSettings& settings) {
  // Data cases are the same in every language, so the reference may be in another.
  Challenge theirs = draft.challenge;
  theirs.language = &language_of_file(reference.name);
  if (theirs.language != draft.challenge.language) {
    if (theirs.public_tests.kind == Suite::Kind::program ||
        draft.withheld.kind == Suite::Kind::program) {
      throw InputError(
          cat("with a test program, the reference must be in ", draft.challenge.language->name));
    }
    theirs.solution_file = theirs.language->solution_file;
  }
  const auto demand_pass = [](const Verdict& verdict, std::string_view which) {
    if (verdict.status == Status::passed) return;
    throw InputError(cat("the reference does not pass the ", which,
                         " tests: ", name(verdict.status), ", ", verdict.passed(), " of ",
                         verdict.cases.size(), " passed; `proctor run` on it shows why"));
  };
  demand_pass(theirs.test(judge, reference.content, settings), "public");
  demand_pass(run_withheld(theirs, draft.withheld, judge, reference.content, settings), "withheld");
  const Verdict starter =
      run_withheld(draft.challenge, draft.withheld, judge, draft.starter_code(), settings);
  if (starter.status == Status::passed) {
    throw InputError("the starter already passes the withheld tests, so they would score nothing");
  }
}

void check_place(const std::string& folder, const Records& records) {
  if (folder.empty()) throw InputError("name a folder for the challenge");
  if (!exists(folder)) return;
  if (is_within(real_path(records.folder()), real_path(folder))) {
    throw InputError(cat("the withheld tests would be stored inside '", folder,
                         "': choose another folder, or another --data"));
  }
  if (!is_folder(folder) || !list_folder(folder).empty()) {
    throw InputError(cat("'", folder, "' already exists, and proctor never overwrites your work"));
  }
}

Entry set_challenge(Draft draft, const std::string& folder, Records& records) {
  check_place(folder, records);
  draft.challenge.id = random_token().substr(0, 12);
  if (draft.challenge.title.empty()) draft.challenge.title = base_name(folder);
  const std::vector<File> files = folder_files(draft.challenge, draft.starter_code());
  try {
    for (const File& file : files) write_file(cat(folder, '/', file.name), file.content);
  } catch (const JudgeError& error) {
    throw InputError(error.what());
  }
  Entry entry{std::move(draft.challenge), real_path(folder)};
  records.add(entry, draft.withheld);
  return entry;
}

}  // namespace proctor::challenge
