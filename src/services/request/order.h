#pragma once

#include <atomic>
#include <memory>
#include <variant>
#include <vector>

#include "services/request/suite.h"

// From a request in JSON to its answer, for every way in: HTTP, and the pipe behind the Python
// package. docs/training.md lists the fields.
namespace proctor::request {

/// A request that has been checked, as far as that takes no sandbox.
struct Order {
  enum class Form { solution, completion, reply, files };
  enum class Detail { failure_class, summary, full, public_cases };

  std::shared_ptr<Suite> suite;
  Form form = Form::solution;
  Submission submission;  ///< Its solution is the text as it was given.
  RunSettings settings;
  Detail detail = Detail::full;
  bool names_language = false, names_solution = false;  ///< Otherwise a problem chooses them.
  std::optional<std::size_t> public_cases;  ///< Unset: those that the problem marks as public.
};

/// A verdict, or why there is none.
struct Answer {
  std::string_view status;  ///< A verdict's, or "bad_input", "judge_error" or "cancelled".
  Value document;

  static Answer without_verdict(std::string_view status, std::string_view message);
  /// For the exception that is being handled.
  static Answer of_exception();
};

class Orders {
 public:
  Orders(Judge& judge, RunSettings defaults) : judge_(judge), defaults_(defaults) {}

  /// Throws InputError.
  Order read(const Value& request);

  /// For each of a batch's `requests`, its order or its refusal. The other fields of the batch
  /// hold for every request that lacks them. Throws InputError.
  std::vector<std::variant<Order, Answer>> read_batch(const Value& batch);

  /// Never throws. Setting `cancelled` ends the run.
  Answer fulfil(const Order& order, const std::atomic<bool>& cancelled) const;

 private:
  Order read(const FieldReader& request, std::shared_ptr<Suite> suite) const;

  Judge& judge_;
  RunSettings defaults_;
  Suites suites_;
};

}  // namespace proctor::request
