#include "app/server/judging/run_code.h"

#include <algorithm>

#include "core/base/base64.h"
#include "core/base/text.h"
#include "core/sandbox/cancellation.h"
#include "services/request/file_tree.h"
#include "services/request/limits.h"

namespace proctor::server {
namespace {

// verl waits for both time limits and ten seconds more. This leaves two for the reply.
constexpr Seconds spare_wait{8};
constexpr std::size_t longest_arguments = 65536;

struct Call {
  execute::Order order;
  std::map<std::string, std::string> fetched_as;  ///< From the caller's spelling to ours.
  std::string_view status;
  std::string message;
  execute::Report report;
};

std::optional<Bytes> memory_of(const FieldReader& body) {
  const Value& megabytes = body["memory_limit_MB"];
  if (megabytes.is_null()) return std::nullopt;
  if (!megabytes.is_number()) body.refuse("memory_limit_MB", "a number");
  if (megabytes.real() <= 0) return std::nullopt;
  return request::checked_memory(parse_bytes(fixed(megabytes.real(), 0) + 'M'));
}

void read_files(const FieldReader& body, execute::Order& order) {
  std::vector<std::string> names = {order.recipe.source, Recipe::built_folder};
  for (const auto& [path, encoded] : body.entries("files")) {
    const std::string name = request::checked_path(path.text());
    if (encoded.is_null()) continue;
    auto content = encoded.is_string() ? from_base64(encoded.text()) : std::nullopt;
    if (!content) throw InputError(cat("the content of '", name, "' is not base64"));
    names.push_back(name);
    order.files.push_back({name, std::move(*content)});
  }
  request::require_distinct(names);
}

Call read_call(const FieldReader& body, Bytes usual_memory) {
  Call call;
  execute::Order& order = call.order;
  const std::optional<Bytes> memory = memory_of(body);
  order.recipe = recipe_named(body.required_text("language"), memory.value_or(usual_memory));
  order.memory = memory.value_or(std::max(usual_memory, order.recipe.usual_memory));
  order.code = body.required_text("code");
  order.input = body.text("stdin").value_or("");
  order.compile_time = request::seconds_of(body, "compile_timeout").value_or(order.compile_time);
  order.run_time = request::seconds_of(body, "run_timeout").value_or(order.run_time);
  order.arguments = body.texts("args");
  const std::string all_arguments = join(order.arguments, " ");
  if (all_arguments.size() > longest_arguments || all_arguments.find('\0') != std::string::npos) {
    throw InputError("'args' is too long, or holds a null character");
  }
  read_files(body, order);
  for (const std::string& path : body.texts("fetch_files")) {
    order.fetch.insert(call.fetched_as[path] = request::checked_path(path));
  }
  return call;
}

Value step_document(const std::optional<execute::Step>& step) {
  if (!step) return {};
  return Value::Map{{"status", step->code ? "Finished" : "TimeLimitExceeded"},
                    {"execution_time", step->wall.count()},
                    {"cpu_time", step->cpu.count()},
                    {"return_code", step->code ? Value(*step->code) : Value()},
                    {"stdout", step->output},
                    {"stderr", step->errors}};
}

Value document_of(const Call& call) {
  Value::Map files;
  for (const auto& [spelling, name] : call.fetched_as) {
    const auto file = std::ranges::find(call.report.files, name, &File::name);
    if (file != call.report.files.end()) files.emplace_back(spelling, to_base64(file->content));
  }
  return Value::Map{{"status", call.status},
                    {"message", call.message},
                    {"compile_result", step_document(call.report.compile)},
                    {"run_result", step_document(call.report.run)},
                    {"executor_pod_name", Value()},
                    {"files", std::move(files)}};
}

void perform(Call& call, execute::Executor& executor, const std::atomic<bool>& cancelled) {
  try {
    const sandbox::CancellationScope scope(cancelled);
    call.report = executor.execute(call.order);
    call.status = call.report.run && call.report.run->code == 0 ? "Success" : "Failed";
  } catch (const std::exception& error) {
    call.status = "SandboxError";
    call.message = error.what();
  }
}

}  // namespace

Desk::Route run_code_route(Desk& desk, execute::Executor& executor, Bytes memory) {
  return
      [&desk, &executor, memory](const Request& request, Clock::time_point came, Value::Map& log) {
        const auto call = std::make_shared<Call>(read_call(FieldReader(request.json()), memory));
        const execute::Order& order = call->order;
        log.emplace_back("language", order.recipe.language);
        const Seconds wait =
            spare_wait + (order.recipe.compile.empty() ? order.compile_time : Seconds());
        const Desk::End end = desk.perform(
            request, {{[call, &executor](const auto& flag) { perform(*call, executor, flag); }}},
            came + std::chrono::duration_cast<Clock::duration>(wait));
        if (end == Desk::End::client_gone) throw HttpError(499, "cancelled", "the client hung up");
        // The only status after which verl tries again.
        if (end != Desk::End::done)
          throw HttpError(504, "busy", "the program could not start in time");

        log.emplace_back("status", call->status);
        desk.metrics().count(Metrics::programs, cat("status=\"", call->status, '"'));
        if (!call->message.empty()) {
          log.emplace_back("error", shorten(call->message, 400));
          desk.metrics().count(Metrics::judge_errors, "");
        }
        return json_response(document_of(*call));
      };
}

}  // namespace proctor::server
