#include "app/server/boxline/api.h"
#include "app/server/boxline/outbox.h"

namespace proctor::server::boxline {
namespace {

constexpr std::size_t longest_shell_name = 100;
constexpr Bytes largest_stream = 256_MiB;

std::string read_shell_name(const FieldReader& body) {
  return body["shell"].is_null() ? "default" : needed_text(body, "shell", longest_shell_name);
}

shell::Command read_command(const FieldReader& body, const HostedSession& session) {
  const std::optional<std::string> text = body.text("command");
  if (!text) throw InputError("command must be given, as a string");
  if (text->find('\0') != std::string::npos) throw InputError("command cannot hold a NUL byte");
  refuse_if_set(body, {"credentials"});
  shell::Command command{.text = *text,
                         .folder = body.text("cwd").value_or(""),
                         .environment = variables(body, "env")};
  if (const auto timeout = body.whole("timeoutMs", 1, calendar::day)) {
    command.timeout = std::chrono::milliseconds(*timeout);
  }
  if (body["shell"].kind() != Value::Kind::boolean) {
    command.shell = read_shell_name(body);
  } else if (!body["shell"].boolean()) {
    command.shell.reset();
  }
  // What can be refused with a status should be, before a stream begins.
  session.sandbox()->files().relative(command.folder);
  return command;
}

Value::Map describe_exit(const shell::Result& result, bool truncated) {
  return {{"exitCode", or_null(result.exit_code)},
          {"timedOut", result.end == shell::Result::End::timed_out},
          {"truncated", truncated},
          {"durationMs", calendar::milliseconds(result.duration)}};
}

shell::Result run(HostedSession& session, const shell::Command& command) {
  shell::Result result = session.run(command);
  session.log_command(command.text, result, {{"by", "api"}});
  return result;
}

void run_streaming(HostedSession& session, shell::Command command, const Request& request,
                   Stream& stream) {
  Outbox outbox(stream);
  const auto send = [&](Value::Map line) { outbox.send(json::write(std::move(line)) + '\n'); };
  command.wait_for_room = [&](Seconds patience) { return outbox.wait_for_room(patience); };
  std::size_t size = 0;
  command.on_output = [&](shell::Channel channel, std::string_view data) {
    size += data.size();
    if (size > largest_stream.count) return;
    send({{"type", channel == shell::Channel::output ? "stdout" : "stderr"}, {"data", data}});
  };
  Heartbeat heartbeat;
  command.cancelled = [&] {
    if (heartbeat.due()) send({{"type", "ping"}});
    return !outbox.connected() || request.client_gone();
  };
  if (!session.wait_for_setup({})) send({{"type", "waiting"}, {"for", "setup"}});
  try {
    const shell::Result result = run(session, command);
    Value::Map exit = describe_exit(result, size > largest_stream.count);
    exit.emplace(exit.begin(), "type", "exit");
    send(exit);
  } catch (const std::exception&) {
    const HttpError error = current_refusal();
    send({{"type", "error"},
          {"status", error.status},
          {"code", error.code},
          {"message", error.what()},
          {"requestId", request.id}});
  }
}

Response exec(Project& project, const Request& request) {
  const Sessions::Handle session = project.session(request);
  const FieldReader body(request.json());
  shell::Command command = read_command(body, *session);
  if (body.flag("stream").value_or(false)) {
    return {.content_type = "application/x-ndjson",
            .stream = [session, command, &request](Stream& stream) {
              run_streaming(*session, command, request, stream);
            }};
  }
  command.cancelled = [&] { return request.client_gone(); };
  shell::Result result = run(*session, command);
  Value::Map reply = describe_exit(result, result.truncated);
  reply.emplace_back("stdout", std::move(result.output));
  reply.emplace_back("stderr", std::move(result.errors));
  return json_response(std::move(reply));
}

Response restart(Project& project, const Request& request) {
  project.session(request)->sandbox()->restart_shell(read_shell_name(FieldReader(request.json())));
  return {.status = 204};
}

}  // namespace

void add_shell_routes(Api& api) {
  api.add("POST", "/sessions/{id}/shell/exec", exec);
  api.add("POST", "/sessions/{id}/shell/restart", restart);
}

}  // namespace proctor::server::boxline
