#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/units.h"

namespace proctor::http {

struct HttpRequest {
  std::string url;
  std::vector<std::string> headers;  ///< "Name: value".
  std::optional<std::string> body;   ///< Makes it a POST.
  Seconds timeout{60};
  Bytes largest_reply = 32_MiB;
  std::stop_token stop;
};

struct HttpReply {
  int status = 0;                              ///< 0 if no whole reply came.
  std::string failure;                         ///< Then, why.
  bool may_recover = false;                    ///< Then, whether another try could help.
  std::map<std::string, std::string> headers;  ///< By names in lower case.
  std::string body;
  std::string redirect;  ///< An absolute URL.

  std::string header(const std::string& name) const;
};

/// Never follows a redirect, so headers reach only the host that was named. Throws JudgeError
/// where libcurl is missing.
HttpReply send(const HttpRequest& request);

/// Downloads a public file, through redirects. Nothing for 404; throws JudgeError for the rest.
std::optional<std::string> http_get(const std::string& url);

}  // namespace proctor::http
