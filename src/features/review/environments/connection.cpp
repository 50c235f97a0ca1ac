#include "features/review/environments/connection.h"

#include <algorithm>
#include <thread>

#include "core/base/command.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "features/review/environments/review_environment.h"
#include "services/http/client.h"

namespace proctor::review {
namespace {

constexpr Seconds longest_step{600}, longest_start{60};

void add_if_new(std::vector<std::string>& ids, const std::string& id) {
  if (std::ranges::count(ids, id) == 0) ids.push_back(id);
}

class InProcess : public Connection {
 public:
  explicit InProcess(Workshop& workshop) : workshop_(workshop), environment_(workshop) {}

  std::vector<std::string> task_ids() override {
    std::vector<std::string> ids = workshop_.archive().config()->task_order;
    for (const TaskPointer& task : workshop_.tasks()) add_if_new(ids, task->id);
    return ids;
  }
  Value reset(const std::string& task_id) override {
    return environment_.reset(Value::Map{{"task_id", task_id}}).wait();
  }
  Value step(const Value& action) override { return environment_.step(action).wait(); }

 private:
  Workshop& workshop_;
  ReviewEnvironment environment_;
};

class OverHttp : public Connection {
 public:
  OverHttp(std::string url, std::string key) : url_(std::move(url)), key_(std::move(key)) {
    while (url_.ends_with('/')) url_.pop_back();
    if (url_.starts_with("ws")) url_.replace(0, 2, "http");
    if (!contains(url_, "://")) url_.insert(0, "http://");
  }

  std::vector<std::string> task_ids() override {
    std::vector<std::string> ids = call("/config")["task_order"].texts();
    const Value tasks = call("/tasks");
    for (const Value& task : tasks.items()) add_if_new(ids, task["task_id"].text());
    return ids;
  }

  Value reset(const std::string& task_id) override {
    Value transition = call("/reset", Value::Map{{"task_id", task_id}});
    episode_ = json::write(transition["observation"]["episode_id"]);
    return transition;
  }

  Value step(const Value& action) override {
    Value transition = call("/step", Value::Map{{"action", action}});
    if (json::write(transition["observation"]["episode_id"]) != episode_) {
      throw JudgeError("another client has reset the server's HTTP episode");
    }
    return transition;
  }

  bool is_up() const { return http::send({.url = url_ + "/health"}).status == 200; }

 private:
  Value call(const std::string& path, const Value& body = {}) const {
    http::HttpRequest request{
        .url = url_ + path, .headers = {"Content-Type: application/json"}, .timeout = longest_step};
    if (!key_.empty()) request.headers.push_back("x-api-key: " + key_);
    if (!body.is_null()) request.body = json::write(body);
    const http::HttpReply reply = http::send(request);
    if (reply.status == 200) return json::parse(reply.body);
    throw JudgeError(
        cat("the environment at ", request.url, " failed: ",
            reply.status == 0 ? reply.failure : cat(reply.status, ' ', shorten(reply.body, 300))));
  }

  std::string url_, key_, episode_;
};

class Container {
 public:
  explicit Container(const std::string& image) : docker_(find_on_path("docker").value_or("")) {
    if (docker_.empty()) {
      throw JudgeError("PYTHON_ENV_IMAGE needs docker; unset it to run the environment in proctor");
    }
    id_ = docker({"run", "--detach", "--rm", "--publish", "127.0.0.1::8000", "--", image});
  }
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;
  ~Container() { run_command({docker_, "rm", "--force", id_}); }

  std::string address() const { return docker({"port", id_, "8000"}); }

 private:
  // The first line that it prints.
  std::string docker(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), docker_);
    const CommandResult result = run_command(arguments);
    if (!result.succeeded) throw JudgeError(cat("docker failed: ", trim(result.errors)));
    return std::string(trim(result.output.substr(0, result.output.find('\n'))));
  }

  std::string docker_, id_;
};

class InContainer : private Container, public OverHttp {
 public:
  explicit InContainer(const std::string& image) : Container(image), OverHttp(address(), "") {
    for (const auto began = Clock::now(); !is_up();) {
      if (Clock::now() - began > longest_start) {
        throw JudgeError(cat("the image ", image, " does not answer on port 8000"));
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
};

}  // namespace

std::unique_ptr<Connection> connect_in_process(Workshop& workshop) {
  return std::make_unique<InProcess>(workshop);
}

std::unique_ptr<Connection> connect_to_url(const std::string& url, const std::string& key) {
  return std::make_unique<OverHttp>(url, key);
}

std::unique_ptr<Connection> connect_to_image(const std::string& image) {
  return std::make_unique<InContainer>(image);
}

}  // namespace proctor::review
