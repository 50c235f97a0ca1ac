#include "services/agent/model/endpoint.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>

#include "core/base/error.h"
#include "services/http/url.h"

// Nothing here opens a connection.
namespace proctor::model {
namespace {

Endpoint configured(const std::map<std::string, std::string>& settings,
                    std::optional<Api> api = {}) {
  for (const char* name :
       {"API_BASE_URL", "OPENAI_BASE_URL", "MODEL_NAME", "MODEL_PRICE", "OPENAI_API_KEY",
        "HF_TOKEN", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"}) {
    ::setenv(name, settings.contains(name) ? settings.at(name).c_str() : "", 1);
  }
  return endpoint_from_environment(api);
}

TEST(Endpoint, BesideAnotherKeyTheTokenGoesOnlyToHuggingFace) {
  const auto key_for = [](const char* url) {
    return configured({{"API_BASE_URL", url},
                       {"MODEL_NAME", "m"},
                       {"OPENAI_API_KEY", "key"},
                       {"HF_TOKEN", "token"}})
        .key;
  };
  EXPECT_EQ(key_for("https://Router.HuggingFace.co:443/v1"), "token");
  for (const char* url : {"https://huggingface.co.example/v1", "https://nothuggingface.co",
                          "https://huggingface.co@a.example", "https://a.example/.huggingface.co",
                          "https://a.example#.huggingface.co"}) {
    EXPECT_EQ(key_for(url), "key") << url;
  }
}

TEST(Endpoint, AnthropicsKeyDoesNotGoToAnotherBaseUrl) {
  const std::map<std::string, std::string> both = {{"OPENAI_BASE_URL", "http://a.example/v1/\r"},
                                                   {"MODEL_NAME", "m"},
                                                   {"ANTHROPIC_API_KEY", "key"}};
  EXPECT_EQ(configured(both).base_url, "http://a.example/v1");
  EXPECT_EQ(configured(both).key, "");
  EXPECT_EQ(http::host_of(configured(both, Api::anthropic).base_url), "api.anthropic.com");
  EXPECT_EQ(configured({{"ANTHROPIC_API_KEY", "key"}}).api, Api::anthropic);
}

TEST(Endpoint, BadSettingsAreRefused) {
  EXPECT_THROW(configured({}), InputError);
  EXPECT_THROW(configured({{"OPENAI_API_KEY", "a"}}), InputError);
  EXPECT_THROW(configured({{"API_BASE_URL", "a.example"}, {"MODEL_NAME", "m"}}), InputError);
  EXPECT_THROW(configured({{"ANTHROPIC_API_KEY", "a\nHost: b"}}), InputError);
  EXPECT_THROW(configured({{"ANTHROPIC_API_KEY", "a"}, {"MODEL_PRICE", "3"}}), InputError);
}

TEST(Endpoint, KeysAreMaskedButPlaceholdersAreNot) {
  EXPECT_EQ(without_keys("a sk-12345 b", {.key = "sk-12345"}), "a [key] b");
  EXPECT_EQ(without_keys("run_tests.py", {.key = "test"}), "run_tests.py");
  EXPECT_EQ(http::shown_url("https://me:secret@a.example/v1?key=secret"), "https://a.example/v1");
  EXPECT_EQ(http::with_path("https://a.example/v1/?v=1", "/chat"), "https://a.example/v1/chat?v=1");
}

}  // namespace
}  // namespace proctor::model
