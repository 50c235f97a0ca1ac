#include "app/server/web/routes.h"

#include <algorithm>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::server::web {
namespace {

struct Embedded {
  std::string_view folder, folder_digest, name, content;
};

constexpr Embedded embedded[] = {
#include "page_files.inc"
};

Response asset(std::string_view name, const char* type) {
  return {.content_type = cat(type, "; charset=utf-8"),
          .body = std::string(std::ranges::find(embedded, name, &Embedded::name)->content),
          .headers = {{"cache-control", "no-cache"}, {"x-content-type-options", "nosniff"}}};
}

// The editor writes its own style element, for which it needs the nonce.
Response page(const Request& /*request*/) {
  constexpr std::string_view blank = "{nonce}";
  const std::string nonce = random_token();
  Response response = asset("page.html", "text/html");
  response.body.replace(response.body.find(blank), blank.size(), nonce);
  response.headers.emplace_back(
      "content-security-policy",
      cat("default-src 'none'; script-src 'self'; style-src 'self' 'nonce-", nonce,
          "'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
          "frame-ancestors 'none'; require-trusted-types-for 'script'"));
  response.headers.emplace_back("referrer-policy", "no-referrer");
  return response;
}

Value solves(store::Database& database) {
  Value::List all;
  for (const store::Row& row :
       database.run("SELECT id, document FROM solves ORDER BY rowid DESC LIMIT 100")) {
    const Value record = json::parse(row.at(1).text());
    all.emplace_back(Value::Map{
        {"id", row.at(0)}, {"exercise", record["slug"]}, {"language", record["language"]}});
  }
  return Value::Map{{"data", all}};
}

Value solve_result(store::Database& database, const std::string& id) {
  const auto rows = database.run("SELECT folder FROM solves WHERE id = ?", {id});
  if (rows.empty()) throw HttpError(404, "not_found", "there is no such run");
  const std::string path = rows[0].at(0).text() + "/result.json";
  const Value result = json::parse_input(read_input(path, "the run's result"), path);
  const Value& saved = result["agentRuns"].at(0)["id"];
  if (saved.text() != id) throw HttpError(404, "not_found", "a later run has replaced " + path);
  return Value::Map{{"folder", rows[0].at(0)}, {"result", result}};
}

}  // namespace

void add_routes(Router& router, Services& services) {
  const RouteOptions open{.needs_key = false};
  router.quick("GET", "/", page, open);
  for (const auto& [name, type] : {std::pair{"page.js", "text/javascript"},
                                   {"page.css", "text/css"},
                                   {"page.svg", "image/svg+xml"},
                                   {"page.licenses.txt", "text/plain"}}) {
    router.quick(
        "GET", cat('/', name), [name = name, type = type](auto&) { return asset(name, type); },
        open);
  }
  store::Database& database = services.database;
  router.blocking("GET", "/v1/solves", [&](auto&) { return json_response(solves(database)); });
  router.blocking("GET", "/v1/solves/{id}", [&](const Request& request) {
    return json_response(solve_result(database, request.parameter("id")));
  });
}

}  // namespace proctor::server::web
