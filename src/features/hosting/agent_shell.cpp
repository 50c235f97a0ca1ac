#include "features/hosting/agent_shell.h"

#include <algorithm>

namespace proctor::hosting {
namespace {

using shell::Entry;

constexpr std::size_t most_compared = 20'000;
constexpr std::size_t most_named = 20;

// `files` and `more`, or nothing if no file was created or changed.
Value::Map changed_files(const std::vector<Entry>& before, const std::vector<Entry>& after) {
  Value::List named;
  std::size_t more = 0;
  for (const Entry& entry : after) {
    const auto old = std::ranges::lower_bound(before, entry.name, {}, &Entry::name);
    const bool same = old != before.end() && old->name == entry.name && old->size == entry.size &&
                      old->modified == entry.modified;
    if (same || entry.type != Entry::Type::file) continue;
    if (named.size() == most_named) {
      ++more;
    } else {
      named.emplace_back(Value::Map{{"path", entry.name}, {"bytes", entry.size}});
    }
  }
  Value::Map details;
  if (!named.empty()) details.emplace_back("files", named);
  if (more > 0) details.emplace_back("more", more);
  return details;
}

}  // namespace

AgentShell::Result AgentShell::run(const Command& command) {
  const shell::Workspace files = session_.files();
  const std::vector<Entry> before = files.tree(".", most_compared);
  const shell::Result result = session_.run(
      {.text = command.text,
       .timeout = command.timeout,
       .on_output =
           [&](shell::Channel channel, std::string_view data) {
             command.on_output(channel == shell::Channel::output ? "stdout" : "stderr", data);
           },
       .cancelled = [&] { return command.stop.stop_requested(); }});
  const Value::Map details = changed_files(before, files.tree(".", most_compared));

  Value::Map data{{"by", "agent"}, {"runId", run_}, {"step", command.step}};
  if (!details.empty()) data.push_back(details.front());
  session_.log_command(command.text, result, std::move(data));
  return {result.exit_code, result.end == shell::Result::End::timed_out, details};
}

}  // namespace proctor::hosting
