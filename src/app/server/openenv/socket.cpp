#include "app/server/openenv/socket.h"

#include "app/server/openenv/replies.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "features/review/rubric/typed_fields.h"

namespace proctor::server::openenv {
namespace {

constexpr int normal_closure = 1000, try_again_later = 1013;

SocketReply message(const char* type, Value data) {
  return {.text = json::write(Value::Map{{"type", type}, {"data", std::move(data)}})};
}

template <typename Work>
SocketReply or_error(const Work& work) {
  try {
    return work();
  } catch (const std::exception&) {
    const HttpError error = current_failure();
    return message("error", Value::Map{{"message", error.what()}, {"code", error.code}});
  }
}

SocketReply observation(review::Transition transition) {
  if (!transition.later) return message("observation", std::move(transition.result));
  return {.later = [later = std::move(transition.later)] {
    return or_error([&] { return message("observation", later()); });
  }};
}

class Session : public SocketHandler {
 public:
  Session(std::unique_ptr<review::Environment> environment, Capacity& capacity)
      : environment_(std::move(environment)), capacity_(&capacity) {}
  ~Session() override { leave(); }

  SocketReply received(std::string_view text) override {
    if (text.size() <= largest_quick_message) return or_error([&] { return answer(text); });
    return {.later = [this, text = std::string(text)] {
      SocketReply reply = or_error([&] { return answer(text); });
      return reply.later ? reply.later() : reply;
    }};
  }

 private:
  SocketReply answer(std::string_view text) {
    const FieldReader fields = review::typed_fields(parse_body(text));
    const std::string type = lower(fields.required_text("type"));
    const Value& data = fields["data"];
    if ((type == "step" || (type == "reset" && !data.is_null())) && !data.is_map()) {
      fields.reject("data", cat("must be an object, not ", describe(data.kind())));
    }
    if (type == "step") return observation(environment_->step(data));
    if (type == "reset") return observation(environment_->reset(data));
    if (type == "state") return message("state", environment_->state());
    if (type != "close") {
      throw HttpError(422, "UNKNOWN_TYPE",
                      cat("type: '", shorten(type, 80), "' is not reset, step, state or close"));
    }
    leave();
    return {.close = normal_closure};
  }

  void leave() {
    if (capacity_ != nullptr) --std::exchange(capacity_, nullptr)->used;
  }

  std::unique_ptr<review::Environment> environment_;
  Capacity* capacity_;
};

// A client sends before it reads, and fails on a closed socket without seeing the reason. So the
// socket stays open until it has sent.
class Refusal : public SocketHandler {
 public:
  explicit Refusal(int most) : most_(most) {}

  SocketReply opened() override {
    const std::string text = cat("the server is at capacity: all ", most_,
                                 " sessions are in use; raise MAX_CONCURRENT_ENVS for more");
    return message("error", Value::Map{{"message", text},
                                       {"code", "CAPACITY_REACHED"},
                                       {"active_sessions", most_},
                                       {"max_sessions", most_}});
  }
  SocketReply received(std::string_view /*text*/) override { return {.close = try_again_later}; }

 private:
  int most_;
};

}  // namespace

std::unique_ptr<SocketHandler> open_session(std::unique_ptr<review::Environment> environment,
                                            Capacity& capacity) {
  for (int used = capacity.used; used < capacity.most;) {
    if (capacity.used.compare_exchange_weak(used, used + 1)) {
      return std::make_unique<Session>(std::move(environment), capacity);
    }
  }
  return std::make_unique<Refusal>(capacity.most);
}

}  // namespace proctor::server::openenv
