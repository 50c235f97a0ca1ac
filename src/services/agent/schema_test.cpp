#include "services/agent/schema.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/agent/answer.h"

namespace proctor::agent {
namespace {

struct Example {
  const char *schema, *fitting, *unfitting;
};

TEST(Schema, EachKeywordSeparatesTwoValues) {
  const std::vector<Example> examples = {
      {R"({"type": "integer"})", "2.0", "true"},
      {R"({"type": "integer"})", "123456789012345678901234567890", "2.5"},
      {R"({"type": "number"})", "1", "NaN"},
      {R"({"type": ["string", "null"]})", "null", "0"},
      {R"({"type": "string", "nullable": true})", "null", "0"},
      {R"({"enum": [1, "a"]})", "1.0", "true"},
      {R"({"const": {"a": [0]}})", R"({"a": [0]})", R"({"a": [false]})"},
      {R"({"properties": {"a": {"type": "array"}}})", "{}", R"({"a": {}})"},
      {R"({"required": ["a"]})", R"({"a": null})", "{}"},
      {R"({"properties": {"a": true}, "additionalProperties": false})", R"({"a": 1})",
       R"({"b": 1})"},
      {R"({"prefixItems": [{"const": 1}], "items": {"const": 2}})", "[1, 2]", "[1, 1]"},
      {R"({"uniqueItems": true})", "[1, true]", R"([{"a": 1, "b": 2}, {"b": 2, "a": 1.0}])"},
      {R"({"minItems": 1})", "[0]", "[]"},
      {R"({"maxLength": 2})", R"("é😀")", R"("abc")"},
      {R"({"maxProperties": 0})", "{}", R"({"a": 1})"},
      {R"({"minimum": 1})", "1", "0.9"},
      {R"({"maximum": 9007199254740992})", "9007199254740992", "9007199254740993"},
      {R"({"exclusiveMinimum": 1})", "2", "1"},
      {R"({"exclusiveMaximum": 1})", "0", "1"},
      {R"({"multipleOf": 0.1})", "0.3", "0.35"},
      {R"({"allOf": [{"minimum": 1}, {"maximum": 2}]})", "2", "3"},
      {R"({"anyOf": [{"const": 1}, {"const": 2}]})", "2", "3"},
      {R"({"oneOf": [{"minimum": 1}, {"minimum": 2}]})", "1", "2"},
      {R"({"not": {"type": "null"}})", "0", "null"},
      {R"({"type": "array", "items": {"$ref": "#"}})", "[[], [[]]]", "[[1]]"},
      {R"({"$ref": "#/$defs/a~1b", "$defs": {"a/b": {"const": 1}}})", "1", "2"},
      {R"({"type": "string", "format": "date"})", R"("b")", "1"},
      {R"({"pattern": "^a.$"})", R"("aé")", R"("baé")"},
      {R"({"pattern": "(a+)+b"})", R"("xaab")",
       R"("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa")"},
      {R"({"patternProperties": {"^x": true}, "additionalProperties": false})", R"({"xa": 1})",
       R"({"a": 1})"},
      {R"({"propertyNames": {"maxLength": 1}})", R"({"a": 1})", R"({"ab": 1})"},
      {R"({"if": {"minimum": 5}, "then": {"const": 7}})", "1", "6"},
      {R"({"if": {"minimum": 5}, "else": {"const": 1}})", "6", "2"},
      {R"({"contains": {"const": 1}})", "[2, 1]", "[2]"},
      {R"({"contains": {"const": 1}, "maxContains": 1})", "[2, 1]", "[1, 1]"},
      {R"({"items": [true], "additionalItems": false})", "[1]", "[1, 2]"},
      {R"({"dependentRequired": {"a": ["b"]}})", "{}", R"({"a": 1})"},
      {R"({"dependentSchemas": {"a": {"required": ["b"]}}})", "{}", R"({"a": 1})"},
  };
  for (const Example& example : examples) {
    const Value schema = json::parse(example.schema);
    check_schema(schema);
    EXPECT_TRUE(mismatches(json::parse(example.fitting), schema).empty()) << example.schema;
    EXPECT_FALSE(mismatches(json::parse(example.unfitting), schema).empty()) << example.schema;
  }
}

TEST(Schema, MalformedAndOversizedOnesAreRefused) {
  std::string deep = "{}", wide = R"({"anyOf": [{})";
  for (int level = 0; level < 32; ++level) deep = cat(R"({"items": )", deep, '}');
  for (int part = 0; part < 2000; ++part) wide += ", {}";
  for (const std::string& schema : std::vector<std::string>{
           "[]", R"({"type": "text"})", R"({"unevaluatedItems": false})",
           R"({"pattern": "(a)\\1"})", R"({"pattern": "\\p{L}"})", R"({"pattern": "a)|(b"})",
           R"({"if": {"$ref": "#"}})", R"({"required": "a"})", R"({"minItems": -1})",
           R"({"multipleOf": 0})", R"({"items": 1})", R"({"$ref": "other.json#/a"})",
           R"({"$ref": "#/nowhere"})", R"({"anyOf": [{"$ref": "#"}]})",
           R"({"$ref": "#/x", "x": {"type": 1}})", deep, wide + "]}",
           cat(R"({"title": ")", std::string(33'000, 'a'), "\"}")}) {
    EXPECT_THROW(check_schema(json::parse(schema)), InputError) << schema.substr(0, 60);
  }
}

TEST(Schema, ExponentialReferencesEnd) {
  std::string parts = R"("0": true)";
  for (int level = 1; level <= 60; ++level) {
    const std::string below = cat(R"({"$ref": "#/$defs/)", level - 1, "\"}");
    parts += cat(", \"", level, R"(": {"allOf": [)", below, ',', below, "]}");
  }
  const Value schema = json::parse(cat(R"({"$ref": "#/$defs/60", "$defs": {)", parts, "}}"));
  check_schema(schema);
  EXPECT_TRUE(contains(mismatches(1, schema).at(0), "too large"));
}

TEST(Answer, IsFoundWhereverTheModelPutIt) {
  const Value schema = json::parse(R"({"type": "object", "required": ["n"]})");
  for (const char* text : {R"({"n": 1})", "Done.\r\n```json\r\n{\"n\": 1}\r\n```\r\nBye [1].",
                           R"(First {"n": 0}, but :-{ now {"n": 1, "s": "}\""}.)",
                           "<think>{\"n\": 0}</think>\n{\"n\": 1}"}) {
    EXPECT_EQ(json::write(read_answer(text, schema).value["n"]), "1") << text;
  }
  EXPECT_EQ(read_answer("Counted.\n```json\n7\n```", Value::Map{}).summary, "Counted.");
  EXPECT_FALSE(read_answer("No idea.", schema).problems.empty());
}

}  // namespace
}  // namespace proctor::agent
