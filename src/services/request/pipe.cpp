#include "services/request/pipe.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "core/base/lines.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "services/request/intake.h"
#include "services/request/queue.h"

namespace proctor::request {
namespace {

// A fork of the parent may keep our input open, so its end is not enough to go by.
constexpr int parent_check_milliseconds = 500;

class PipeServer {
 public:
  PipeServer(Orders& orders, std::size_t jobs) : orders_(orders), queue_(jobs) {}

  ~PipeServer() {
    const std::scoped_lock lock(mutex_);
    for (const auto& entry : unanswered_) *entry.second = true;
  }

  void take(const Value& message) {
    if (const Value* ids = message.find("cancel")) return cancel(ids->items());
    const Value& ids = message["ids"];
    std::vector<std::variant<Order, Answer>> batch;
    try {
      batch = orders_.read_batch(message["batch"]);
    } catch (const InputError&) {
      batch.assign(ids.items().size(), Answer::of_exception());
    }
    std::vector<Queue::Task> tasks;
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const std::int64_t id = ids.at(at).integer();
      if (auto* order = std::get_if<Order>(&batch[at])) {
        tasks.push_back(task_for(id, std::move(*order)));
      } else {
        reply(id, std::get<Answer>(batch[at]));
      }
    }
    queue_.add(std::move(tasks));
  }

  void check_output() const {
    errno = write_error_;
    if (errno != 0) throw_errno("write to standard output");
  }

 private:
  Queue::Task task_for(std::int64_t id, Order order) {
    const auto flag = std::make_shared<std::atomic<bool>>();
    const Suite* suite = order.suite.get();
    const std::scoped_lock lock(mutex_);
    unanswered_[id] = flag;
    return {[this, id, flag, order = std::move(order)] { reply(id, orders_.fulfil(order, *flag)); },
            flag, suite};
  }

  void cancel(const Value::List& ids) {
    const std::scoped_lock lock(mutex_);
    for (const Value& id : ids) {
      if (const auto entry = unanswered_.extract(id.integer())) *entry.mapped() = true;
    }
    queue_.purge();
  }

  void reply(std::int64_t id, const Answer& answer) {
    const std::string line = json::write(Value::Map{{"id", id}, {"answer", answer.document}});
    const std::scoped_lock lock(mutex_);
    unanswered_.erase(id);
    // A reader that has gone wants no answer.
    if (!write_all(STDOUT_FILENO, line + '\n') && errno != EPIPE) write_error_ = errno;
  }

  Orders& orders_;
  std::mutex mutex_;
  std::map<std::int64_t, Queue::Flag> unanswered_;
  std::atomic<int> write_error_ = 0;
  Queue queue_;  ///< Last, as its tasks use the rest.
};

}  // namespace

void serve_pipe(Orders& orders, std::size_t jobs) {
  std::signal(SIGPIPE, SIG_IGN);
  const pid_t parent = ::getppid();
  PipeServer server(orders, jobs);
  LineReader lines(STDIN_FILENO);
  while (::getppid() == parent) {
    server.check_output();
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (::poll(&input, 1, parent_check_milliseconds) <= 0) continue;
    const bool open = lines.read_some([&](std::string_view line) {
      try {
        const Intake intake(line.size());
        if (!trim(line).empty()) server.take(json::parse(line));
      } catch (const ValueError& error) {
        throw InputError(cat("a line on standard input is no message: ", error.what()));
      }
    });
    if (!open) break;
  }
  server.check_output();
}

}  // namespace proctor::request
