#include "features/solve/specs.h"

#include <algorithm>

#include "core/base/text.h"
#include "features/solve/slugs.h"
#include "services/dataset/format.h"
#include "services/http/client.h"
#include "services/http/url.h"

namespace proctor::solve {
namespace {

std::string below(const std::string& place, std::string_view name) {
  return http::is_url(place) ? http::with_path(place, cat('/', name)) : cat(place, '/', name);
}

std::string shown(const std::string& place) {
  return http::is_url(place) ? http::shown_url(place) : place;
}

std::optional<std::string> fetch(const std::string& place) {
  if (!http::is_url(place)) {
    return exists(place) ? std::optional(read_input(place, "the exercise's file")) : std::nullopt;
  }
  const std::optional<std::string> content = http::http_get(place);
  return content ? std::optional(without_bom(*content)) : std::nullopt;
}

std::string locate(const std::string& collection) {
  if (http::is_url(collection)) return raw_files_url(http::with_path(collection, ""));
  if (!is_folder(collection)) {
    throw InputError(cat("--specs '", collection, "' is neither a folder nor an http(s) URL"));
  }
  return real_path(collection);
}

std::vector<std::string> slugs_in(const std::string& place) {
  if (!http::is_url(place)) {
    std::vector<std::string> names = list_folder(place);
    std::erase_if(names, [&](const std::string& name) {
      const auto has = [&](std::string_view file) {
        return exists(cat(place, '/', name, '/', file));
      };
      return !has(cases_file) && !has("instructions.md") && !has("description.md");
    });
    return names;
  }
  try {
    return slugs_in_listing(http::http_get(listing_url(place)).value_or(""));
  } catch (const JudgeError&) {
    return {};  // It was only for a suggestion.
  }
}

[[noreturn]] void refuse_unknown(const std::string& slug, const std::vector<std::string>& places) {
  for (const std::string& place : places) {
    const std::vector<std::string> slugs = slugs_in(place);
    if (slugs.empty()) continue;
    if (std::ranges::count(slugs, slug) > 0) {
      throw InputError(cat("the exercise '", slug, "' has no ", cases_file, ", so no cases"));
    }
    throw InputError(cat("there is no exercise '", slug, "' in ", shown(place), "; did you mean '",
                         nearest(slug, slugs), "'?"));
  }
  throw InputError(cat("there is no exercise '", slug, "' in ", shown(places.back()),
                       ": --specs must hold ", slug, '/', cases_file, ", or exercises/ with it"));
}

const Format& track_format() { return *format_named("exercism-track"); }

std::vector<Format::Folder> projects_in(const std::string& root) {
  return http::is_url(root) ? std::vector<Format::Folder>() : track_format().find_folders(root);
}

Spec project_spec(const std::string& root, const std::string& slug,
                  const std::vector<Format::Folder>& projects) {
  const auto found = std::ranges::find(projects, slug, &Format::Folder::id);
  if (found == projects.end()) {
    std::vector<std::string> ids;
    ids.reserve(projects.size());
    for (const Format::Folder& project : projects) ids.push_back(project.id);
    throw InputError(cat("there is no exercise '", slug, "' in ", root, "; did you mean '",
                         nearest(slug, ids), "'?"));
  }
  Spec spec{.slug = slug,
            .collection = root,
            .source = root,
            .project = read_problem(found->row(), &track_format())};
  for (const File& file : spec.given_files()) spec.cases_text += file.content;
  return spec;
}

}  // namespace

const Language& Spec::language(const std::string& asked) const {
  if (!project) {
    const Language& chosen = language_named(asked.empty() ? "python" : asked);
    chosen.require(TestKind::calls);
    return chosen;
  }
  if (!asked.empty()) require_language(project->language, language_named(asked));
  return *project->language;
}

std::vector<File> Spec::given_files() const {
  const auto& tests = std::get<TestProgram>(project->tests);
  std::vector<File> files = tests.files;
  files.push_back(tests.file);
  files.insert(files.end(), project->support.begin(), project->support.end());
  return files;
}

std::vector<std::string> list_exercises(const std::string& collection,
                                        const std::string& language) {
  const std::string root = locate(collection);
  std::vector<std::string> slugs;
  for (const Format::Folder& project : projects_in(root)) {
    const bool is_other = !language.empty() && contains(project.id, "/") &&
                          parent(project.id) != language_named(language).name;
    if (!is_other) slugs.push_back(project.id);
  }
  for (const std::string& place : {below(root, "exercises"), root}) {
    if (!slugs.empty()) break;
    slugs = slugs_in(place);
    std::erase_if(slugs, [&](const std::string& slug) {
      return !fetch(below(below(place, slug), cases_file));
    });
  }
  if (slugs.empty()) throw InputError(cat("there are no exercises in ", shown(root)));
  return slugs;
}

void check_slug(std::string_view slug) {
  const std::vector<std::string_view> parts = split(slug, '/');
  if (parts.size() <= 2 && std::ranges::all_of(parts, is_slug)) return;
  throw InputError(cat("'", shorten(slug, 80), "' is not the name of an exercise: write lowercase ",
                       "words joined by hyphens, like roman-numerals"));
}

Spec fetch_spec(const std::string& collection, const std::string& slug) {
  check_slug(slug);
  const std::string root = locate(collection);
  if (const auto projects = projects_in(root); !projects.empty())
    return project_spec(root, slug, projects);
  const std::vector<std::string> places{below(root, "exercises"), root};
  for (const std::string& place : places) {
    const std::string source = below(place, slug);
    const std::string file = below(source, cases_file);
    if (const std::optional<std::string> text = fetch(file)) {
      return {slug, root, source, *text, parse_exercise(*text, shown(file))};
    }
  }
  refuse_unknown(slug, places);
}

std::string fetch_instructions(const Spec& spec) {
  if (spec.project) return spec.project->statement;
  if (const auto instructions = fetch(below(spec.source, "instructions.md"))) {
    const auto introduction = fetch(below(spec.source, "introduction.md"));
    return introduction ? cat(trim_end(*introduction), "\n\n", *instructions) : *instructions;
  }
  if (auto description = fetch(below(spec.source, "description.md"))) return *description;
  throw InputError(cat(shown(spec.source), " has neither instructions.md nor description.md"));
}

std::vector<std::string> secret_paths(const Spec& spec) {
  if (http::is_url(spec.source)) return {};
  const std::string cases = spec.project ? spec.source : real_path(below(spec.source, cases_file));
  std::vector<std::string> paths{real_path(spec.source), cases};
  // A repository's history holds them too.
  for (std::string folder = parent(cases); folder.size() > 1; folder = parent(folder)) {
    if (exists(folder + "/.git")) paths.push_back(folder + "/.git");
  }
  return paths;
}

}  // namespace proctor::solve
