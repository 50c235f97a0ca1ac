#include "services/http/client.h"

#include <array>
#include <memory>

#include "core/base/error.h"
#include "core/base/text.h"
#include "services/http/curl.h"
#include "services/http/retry.h"
#include "services/http/url.h"

namespace proctor::http {
namespace {

constexpr long connect_timeout_ms = 15'000;
constexpr int stop_check_ms = 50;
constexpr int most_redirects = 5;
constexpr int download_retries = 2;

bool is_loopback(const std::string& host) {
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

bool may_recover(CURLcode code) {
  return code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST ||
         code == CURLE_OPERATION_TIMEDOUT || code == CURLE_GOT_NOTHING ||
         code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR || code == CURLE_PARTIAL_FILE ||
         code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM || code == CURLE_SSL_CONNECT_ERROR;
}

class Transfer {
 public:
  explicit Transfer(const HttpRequest& request) : request_(request) {
    if (!easy_) throw JudgeError("libcurl could not begin a request");
    for (const std::string& header : request.headers) add_header(header.c_str());
    add_header("Expect:");
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_USERAGENT, "proctor");
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, connect_timeout_ms);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count() * 1000) + 1);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, &take_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, &take_header);
    set(CURLOPT_HEADERDATA, this);
    if (is_loopback(host_of(request.url))) set(CURLOPT_PROXY, "");
    if (request.body) {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
      set(CURLOPT_POSTFIELDS, request.body->data());
    }
  }

  HttpReply perform() {
    const CURLcode code = run();
    if (code == CURLE_WRITE_ERROR) {
      return {.failure = cat("the reply is larger than ", to_string(request_.largest_reply))};
    }
    if (code != CURLE_OK) {
      return {.failure = error_.front() != 0 ? error_.data() : curl().easy_strerror(code),
              .may_recover = may_recover(code)};
    }
    long status = 0;
    const char* redirect = nullptr;
    curl().easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
    curl().easy_getinfo(easy_.get(), CURLINFO_REDIRECT_URL, &redirect);
    reply_.status = static_cast<int>(status);
    reply_.redirect = redirect != nullptr ? redirect : "";
    return std::move(reply_);
  }

 private:
  template <typename Setting>
  void set(CURLoption option, Setting setting) {
    curl().easy_setopt(easy_.get(), option, setting);
  }

  void add_header(const char* header) {
    headers_.reset(curl().slist_append(headers_.release(), header));
  }

  CURLcode run() {
    // It keeps the thread's connections open between requests.
    thread_local const std::unique_ptr<CURLM, decltype(Curl::multi_cleanup)> multi(
        curl().multi_init(), curl().multi_cleanup);
    curl().multi_add_handle(multi.get(), easy_.get());
    int count = 0;
    while (!request_.stop.stop_requested() && curl().multi_perform(multi.get(), &count) == 0 &&
           count > 0) {
      curl().multi_poll(multi.get(), nullptr, 0, stop_check_ms, nullptr);
    }
    const CURLMsg* done = curl().multi_info_read(multi.get(), &count);
    const CURLcode code = done != nullptr ? done->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl().multi_remove_handle(multi.get(), easy_.get());
    return code;
  }

  static std::size_t take_body(char* data, std::size_t, std::size_t size, Transfer* self) {
    if (self->reply_.body.size() + size > self->request_.largest_reply.count) return 0;
    self->reply_.body.append(data, size);
    return size;
  }

  static std::size_t take_header(char* data, std::size_t, std::size_t size, Transfer* self) {
    const std::string_view line(data, size);
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos && self->reply_.headers.size() < 200) {
      self->reply_.headers[lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
    return size;
  }

  const HttpRequest& request_;
  HttpReply reply_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, decltype(Curl::slist_free_all)> headers_{nullptr,
                                                                       curl().slist_free_all};
  std::unique_ptr<CURL, decltype(Curl::easy_cleanup)> easy_{curl().easy_init(),
                                                            curl().easy_cleanup};
};

}  // namespace

std::string HttpReply::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

HttpReply send(const HttpRequest& request) {
  if (!is_url(request.url)) return {.failure = "only http:// and https:// are supported"};
  return Transfer(request).perform();
}

std::optional<std::string> http_get(const std::string& url) {
  HttpRequest request{.url = url};
  const auto fail = [&url](std::string_view cause) {
    return JudgeError(cat("could not download ", shown_url(url), ": ", cause));
  };
  for (int redirects = 0, retries = 0;;) {
    HttpReply reply = send(request);
    if (reply.status == 200) return std::move(reply.body);
    if (reply.status == 404) return std::nullopt;
    if (!reply.redirect.empty()) {
      const auto is_secure = [](const std::string& at) { return lower(at).starts_with("https"); };
      if (++redirects > most_redirects) throw fail("too many redirects");
      if (is_secure(request.url) && !is_secure(reply.redirect)) throw fail("it redirects to http");
      request.url = reply.redirect;
      continue;
    }
    const std::optional<Seconds> delay = retry_delay(reply, retries);
    if (!delay || ++retries > download_retries) {
      throw fail(reply.status == 0 ? reply.failure : cat("HTTP ", reply.status));
    }
    sleep_for(*delay, {});
  }
}

}  // namespace proctor::http
