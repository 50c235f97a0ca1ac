#include "app/server/openenv/description.h"

#include <map>

#include "app/server/openenv/replies.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::server::openenv {
namespace {

struct ApiFile {
  std::string_view folder, digest, name, content;
};

constexpr ApiFile api_files[] = {
#include "openenv_api.inc"
};

// Of the protocol, which is what OpenEnv's validator takes it for.
constexpr const char* api_version = "1.0.0";

Value as_content(const Value& schema) {
  return Value::Map{{"application/json", Value::Map{{"schema", schema}}}};
}

Value rpc_error(int code, const char* text) {
  return Value::Map{{"code", code}, {"message", text}};
}

}  // namespace

Description::Description(std::string_view environment, std::string prefix)
    : api_(json::parse(api_files[0].content)), own_(api_[environment]), prefix_(std::move(prefix)) {
  routes_ = api_["routes"].items();
  routes_.insert(routes_.end(), own_["routes"].items().begin(), own_["routes"].items().end());
}

// Writes out each {"$use": NAME}, as /schema must stand alone.
Value Description::expand(const Value& schema) const {
  if (const Value& name = schema["$use"]; name.is_string()) {
    const Value* own = own_["schemas"].find(name.text());
    return expand(own != nullptr ? *own : api_["schemas"][name.text()]);
  }
  if (schema.is_map()) {
    Value::Map entries = schema.entries();
    for (auto& entry : entries) entry.second = expand(entry.second);
    return entries;
  }
  if (!schema.is_sequence()) return schema;
  Value::List items = schema.items();
  for (Value& item : items) item = expand(item);
  return items;
}

Value Description::metadata() const {
  return Value::Map{
      {"name", own_["name"]}, {"description", own_["description"]}, {"version", api_version}};
}

Value Description::schemas() const {
  Value::Map schemas;
  for (const char* name : {"action", "observation", "state"}) {
    schemas.emplace_back(name, expand(Value::Map{{"$use", name}}));
  }
  return schemas;
}

Value Description::operation(const Value& route) const {
  const auto reply = [this](const char* meaning, const Value& schema) {
    return Value::Map{{"description", meaning}, {"content", as_content(expand(schema))}};
  };
  Value::Map operation{
      {"summary", route["summary"]},
      {"responses", Value::Map{{"200", reply("Done", route["gives"])},
                               {"default", reply("Refused", api_["schemas"]["error"])}}}};
  if (!route["takes"].is_null()) {
    operation.emplace_back("requestBody",
                           Value::Map{{"content", as_content(expand(route["takes"]))}});
  }
  if (contains(route["route"].text(), "{task_id}")) {
    operation.emplace_back("parameters", Value::List{api_["task_id_parameter"]});
  }
  return operation;
}

Value Description::openapi() const {
  std::map<std::string_view, Value::Map> by_path;
  for (const Value& route : routes_) {
    const std::vector<std::string_view> parts = split(route["route"].text(), ' ');
    by_path[parts[1]].emplace_back(lower(parts[0]), operation(route));
  }
  const Value info = Value::Map{
      {"title", own_["name"]}, {"description", own_["description"]}, {"version", api_version}};
  const Value server = Value::Map{{"url", prefix_.empty() ? "/" : prefix_}};
  return Value::Map{{"openapi", "3.1.0"},
                    {"info", info},
                    {"servers", Value::List{server}},
                    {"paths", Value::Map(by_path.begin(), by_path.end())}};
}

std::string Description::page() const {
  std::string rows;
  for (const Value& route : routes_) {
    rows += cat("<dt><code>", route["route"].text(), "</code><dd>", route["summary"].text(), '\n');
  }
  const std::string& name = own_["name"].text();
  return cat("<!doctype html>\n<html lang=en><meta charset=utf-8><title>", name, "</title>\n<h1>",
             name, "</h1>\n<p>", own_["description"].text(),
             "\n<p>OpenEnv's client uses the WebSocket at <code>/ws</code>. The bodies are in "
             "<a href=openapi.json>openapi.json</a>.\n<dl>\n",
             rows, "</dl>\n");
}

Value answer_mcp(std::string_view body) {
  Value request;
  const auto reply = [&](const char* key, Value content) {
    return Value::Map{{"jsonrpc", "2.0"}, {"id", request["id"]}, {key, std::move(content)}};
  };
  try {
    request = parse_body(body);
  } catch (const ValueError&) {
    return reply("error", rpc_error(-32700, "Parse error"));
  }
  const Value& method = request["method"];
  if (!method.is_string()) return reply("error", rpc_error(-32600, "Invalid request: no method"));
  if (method.text() == "ping") return reply("result", Value::Map{});
  if (method.text() == "tools/list") return reply("result", Value::Map{{"tools", Value::List{}}});
  return reply("error", rpc_error(-32601, "Method not found"));
}

}  // namespace proctor::server::openenv
