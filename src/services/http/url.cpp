#include "services/http/url.h"

#include <memory>

#include "core/base/text.h"
#include "services/http/curl.h"

namespace proctor::http {
namespace {

class Handle {
 public:
  explicit Handle(std::string_view text) {
    valid_ = is_url(text) && text.find('\0') == std::string_view::npos &&
             set(CURLUPART_URL, std::string(text));
  }

  explicit operator bool() const { return valid_; }

  bool set(CURLUPart part, const std::string& text) {
    return curl().url_set(url_.get(), part, text.c_str(), CURLU_PATH_AS_IS) == CURLUE_OK;
  }

  std::string get(CURLUPart part) const {
    char* text = nullptr;
    curl().url_get(url_.get(), part, &text, 0);
    const std::unique_ptr<char, decltype(Curl::free)> owned(text, curl().free);
    return owned ? text : "";
  }

 private:
  std::unique_ptr<CURLU, decltype(Curl::url_cleanup)> url_{curl().url(), curl().url_cleanup};
  bool valid_;
};

}  // namespace

bool is_url(std::string_view text) {
  const std::string start = lower(text.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

std::optional<Url> parse_url(std::string_view text) {
  if (!is_url(text)) return std::nullopt;
  const Handle url(text);
  if (!url) return std::nullopt;
  const std::string host = url.get(CURLUPART_HOST), port = url.get(CURLUPART_PORT);
  const std::string query = url.get(CURLUPART_QUERY);
  return Url{url.get(CURLUPART_SCHEME),
             lower(host),
             port.empty() ? host : cat(host, ':', port),
             url.get(CURLUPART_PATH),
             query.empty() ? "" : '?' + query,
             !url.get(CURLUPART_USER).empty()};
}

std::string host_of(std::string_view url) { return parse_url(url).value_or(Url{}).host; }

std::string with_path(std::string_view url, std::string_view path) {
  Handle handle(url);
  if (!handle) return cat(url, path);
  std::string whole = handle.get(CURLUPART_PATH);
  whole.erase(whole.find_last_not_of('/') + 1);
  handle.set(CURLUPART_PATH, cat(whole, path));
  return handle.get(CURLUPART_URL);
}

std::string shown_url(std::string_view text) {
  const std::optional<Url> url = parse_url(text);
  if (!url) return "a malformed URL";
  return cat(url->scheme, "://", url->authority, url->path == "/" ? "" : url->path);
}

}  // namespace proctor::http
