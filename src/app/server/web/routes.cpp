#include "app/server/web/routes.h"

#include <algorithm>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "features/hosting/fields.h"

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

Value solves(store::Database& database, const Request& request) {
  const std::int64_t limit = hosting::query_whole(request, "limit", 100, 1, 500);
  Value before = INT64_MAX;
  if (const std::optional<std::string> after = request.query("after")) {
    const auto found = database.run("SELECT rowid FROM solves WHERE id = ?", {*after});
    if (found.empty()) throw hosting::invalid_cursor();
    before = found[0].at(0);
  }
  std::vector<store::Row> rows = database.run(
      "SELECT id, folder, document, finished, json_extract(result, '$.visible') FROM solves "
      "WHERE rowid < ? ORDER BY rowid DESC LIMIT ?",
      {before, limit + 1});
  Value next;
  if (std::ssize(rows) > limit) {
    rows.pop_back();
    next = rows.back().at(0);
  }
  Value::List all;
  for (const store::Row& row : rows) {
    const Value record = json::parse(row.at(2).text());
    const Value visible = row.at(4).is_null() ? Value() : json::parse(row.at(4).text());
    all.emplace_back(Value::Map{{"id", row.at(0)},
                                {"exercise", record["slug"]},
                                {"language", record["language"]},
                                {"folder", row.at(1)},
                                {"finished_ms", row.at(3)},
                                {"claim", record["claim"]},
                                {"visible", visible}});
  }
  return Value::Map{{"data", all}, {"next", next}};
}

Value solve_result(store::Database& database, const std::string& id) {
  const auto rows = database.run("SELECT folder, result, finished FROM solves WHERE id = ?", {id});
  if (rows.empty()) throw HttpError(404, "not_found", "there is no such run");
  const store::Row& row = rows[0];
  const std::string path = row.at(0).text() + "/result.json";
  const Value result = json::parse_input(
      row.at(1).is_null() ? read_input(path, "the run's result") : row.at(1).text(), path);
  const Value& saved = result["agentRuns"].at(0)["id"];
  if (saved.text() != id) throw HttpError(404, "not_found", "a later run has replaced " + path);
  const bool replaced =
      database
          .run("SELECT id FROM solves WHERE folder = ? ORDER BY rowid DESC LIMIT 1", {row.at(0)})
          .at(0)
          .at(0)
          .text() != id;
  return Value::Map{{"folder", row.at(0)},
                    {"result", result},
                    {"finished_ms", row.at(2)},
                    {"replaced", replaced}};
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
  router.blocking("GET", "/v1/solves",
                  [&](const Request& request) { return json_response(solves(database, request)); });
  router.blocking("GET", "/v1/solves/{id}", [&](const Request& request) {
    return json_response(solve_result(database, request.parameter("id")));
  });
}

}  // namespace proctor::server::web
