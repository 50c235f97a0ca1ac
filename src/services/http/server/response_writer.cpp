#include "services/http/server/response_writer.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>

#include "core/base/text.h"

namespace proctor::server {
namespace {

constexpr int longest_stall_milliseconds = 60'000;

std::string_view reason(int status) {
  static constexpr std::pair<int, std::string_view> reasons[] = {
      {200, "OK"},
      {201, "Created"},
      {204, "No Content"},
      {400, "Bad Request"},
      {401, "Unauthorized"},
      {403, "Forbidden"},
      {404, "Not Found"},
      {405, "Method Not Allowed"},
      {408, "Request Timeout"},
      {409, "Conflict"},
      {413, "Content Too Large"},
      {422, "Unprocessable Content"},
      {426, "Upgrade Required"},
      {429, "Too Many Requests"},
      {431, "Request Header Fields Too Large"},
      {500, "Internal Server Error"},
      {501, "Not Implemented"},
      {503, "Service Unavailable"},
      {504, "Gateway Timeout"}};
  for (const auto& [code, text] : reasons) {
    if (code == status) return text;
  }
  return "";
}

bool is_client_request_id(std::string_view id) {
  return !id.empty() && id.size() <= 64 && std::ranges::all_of(id, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == ':' ||
           letter == '-';
  });
}

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
      continue;
    }
    if (errno != EAGAIN && errno != EINTR) return false;
    pollfd client{.fd = socket, .events = POLLOUT};
    if (::poll(&client, 1, longest_stall_milliseconds) == 0) return false;
  }
  return true;
}

class SocketStream : public Stream {
 public:
  SocketStream(int socket, bool chunks) : socket_(socket), chunks_(chunks) {}

  bool write(std::string_view bytes) override {
    if (!alive_ || bytes.empty()) return alive_;
    if (!chunks_) return alive_ = send_all(socket_, bytes);
    std::array<char, 16> digits{};
    const std::string_view size(digits.data(),
                                std::to_chars(digits.begin(), digits.end(), bytes.size(), 16).ptr);
    return alive_ = send_all(socket_, cat(size, "\r\n", bytes, "\r\n"));
  }

  bool finish() const { return alive_ && chunks_ && send_all(socket_, "0\r\n\r\n"); }

 private:
  int socket_;
  bool chunks_;
  bool alive_ = true;
};

}  // namespace

std::string serialize(const Request& request, const Response& response, Framing framing) {
  std::string out = cat("HTTP/1.1 ", response.status, ' ', reason(response.status), "\r\n");
  const auto add = [&](std::string_view name, std::string_view value) {
    out.append(name).append(": ").append(value.substr(0, value.find_first_of("\r\n")));
    out.append("\r\n");
  };
  add("x-request-id", request.id);
  if (const std::string_view id = request.header("x-client-request-id"); is_client_request_id(id)) {
    add("x-client-request-id", id);
  }
  if (!response.content_type.empty()) add("content-type", response.content_type);
  add("x-content-type-options", "nosniff");
  for (const auto& [name, value] : response.headers) add(name, value);
  if (response.stream) {
    if (framing.chunks) add("transfer-encoding", "chunked");
  } else if (response.status != 204) {
    add("content-length", cat(response.body.size()));
  }
  if (!framing.keep_alive) add("connection", "close");
  out += "\r\n";
  if (request.method != "HEAD" && !response.stream) out += response.body;
  return out;
}

bool finish_and_send(const Router& router, const Request& request, Response response,
                     Framing framing) {
  try {
    while (response.later) response = std::exchange(response.later, nullptr)();
  } catch (const std::exception&) {
    response = router.failure(request);
  }
  if (!send_all(request.socket, serialize(request, response, framing))) return false;
  if (!response.stream || request.method == "HEAD") return framing.keep_alive;
  try {
    SocketStream stream(request.socket, framing.chunks);
    response.stream(stream);
    return stream.finish() && framing.keep_alive;
  } catch (const std::exception&) {
    router.failure(request);  // For its line in the log.
    return false;
  }
}

}  // namespace proctor::server
