#include "features/solve/specs.h"

#include <algorithm>

#include "core/base/text.h"
#include "features/solve/slugs.h"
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

}  // namespace

void check_slug(std::string_view slug) {
  if (is_slug(slug)) return;
  throw InputError(cat("'", shorten(slug, 80), "' is not the name of an exercise: write lowercase ",
                       "words joined by hyphens, like roman-numerals"));
}

Spec fetch_spec(const std::string& collection, const std::string& slug) {
  check_slug(slug);
  const std::string root = locate(collection);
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
  if (const auto instructions = fetch(below(spec.source, "instructions.md"))) {
    const auto introduction = fetch(below(spec.source, "introduction.md"));
    return introduction ? cat(trim_end(*introduction), "\n\n", *instructions) : *instructions;
  }
  if (auto description = fetch(below(spec.source, "description.md"))) return *description;
  throw InputError(cat(shown(spec.source), " has neither instructions.md nor description.md"));
}

std::vector<std::string> secret_paths(const Spec& spec) {
  if (http::is_url(spec.source)) return {};
  const std::string cases = real_path(below(spec.source, cases_file));
  std::vector<std::string> paths{real_path(spec.source), cases};
  // A repository's history holds them too.
  for (std::string folder = parent(cases); folder.size() > 1; folder = parent(folder)) {
    if (exists(folder + "/.git")) paths.push_back(folder + "/.git");
  }
  return paths;
}

}  // namespace proctor::solve
