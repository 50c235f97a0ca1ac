#include "app/server/boxline/idempotency.h"

#include "core/base/calendar.h"
#include "core/base/digest.h"
#include "core/base/text.h"

namespace proctor::server::boxline {

class Idempotency::Claim {
 public:
  Claim(Idempotency& owner, const std::string& key) : owner_(owner), key_(key) {
    std::unique_lock lock(owner_.mutex_);
    if (!owner_.released_.wait_for(lock, std::chrono::seconds(60),
                                   [this] { return owner_.claimed_.insert(key_).second; })) {
      throw HttpError(409, "idempotency_in_progress", "a request with this key is under way");
    }
  }
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() {
    const std::lock_guard lock(owner_.mutex_);
    owner_.claimed_.erase(key_);
    owner_.released_.notify_all();
  }

 private:
  Idempotency& owner_;
  const std::string& key_;
};

Response Idempotency::once(const Request& request, const std::function<Response()>& serve) {
  const std::string_view given = request.header("idempotency-key");
  if (given.empty()) return serve();
  const std::string key =
      sha256(cat(request.header("x-api-key"), '\n', request.header("authorization"), '\n', given));
  const std::string fingerprint = sha256(cat(request.path, '\n', request.body));
  const Claim claim(*this, key);

  const auto rows =
      database_.run("SELECT fingerprint, status, body FROM replies WHERE key = ? AND created > ?",
                    {key, calendar::now() - calendar::day});
  if (!rows.empty()) {
    if (rows[0].at(0).text() != fingerprint) {
      throw HttpError(422, "idempotency_mismatch", "this key was used for another request");
    }
    return {static_cast<int>(rows[0].at(1).integer()), "application/json", rows[0].at(2).text()};
  }
  Response response = serve();
  // A client retries these under the same key.
  if (response.status == 429 || response.status >= 500) return response;
  database_.run("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?)",
                {key, fingerprint, calendar::now(), response.status, response.body});
  const std::lock_guard lock(mutex_);
  if (calendar::now() >= next_purge_) {
    next_purge_ = calendar::now() + calendar::day / 24;
    database_.run("DELETE FROM replies WHERE created < ?", {calendar::now() - calendar::day});
  }
  return response;
}

}  // namespace proctor::server::boxline
