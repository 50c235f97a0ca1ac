#include <unistd.h>

#include <array>

#include "app/server/boxline/api.h"
#include "core/base/text.h"
#include "services/shell/archive.h"
#include "services/shell/file_watch.h"

namespace proctor::server::boxline {
namespace {

using shell::Entry;

constexpr Bytes largest_upload = 128_MiB;
constexpr Bytes largest_archive = 1024_MiB;
constexpr std::size_t most_archive_entries = 100'000;
constexpr int most_archives = 2;

std::string needed_query(const Request& request, const char* name) {
  std::string value = request.query(name).value_or("");
  if (value.empty()) throw InputError(cat("the query must have a ", name));
  return value;
}

Response write(Project& project, const Request& request) {
  const Sessions::Handle session = project.session(request);
  const HostedSession::Activity activity(*session);
  const shell::Workspace files = session->sandbox()->files();
  const std::string given = needed_query(request, "path");
  files.write(given, request.body);
  const std::string path = files.relative(given);
  const Value::Map data{
      {"op", "write"}, {"path", path}, {"bytes", request.body.size()}, {"by", "api"}};
  session->events().add("files", {{"text", "write " + path}, {"data", data}});
  return json_response(Value::Map{{"path", path}, {"size", request.body.size()}});
}

Response remove(Project& project, const Request& request) {
  const Sessions::Handle session = project.session(request);
  const HostedSession::Activity activity(*session);
  const shell::Workspace files = session->sandbox()->files();
  const std::string path = files.relative(needed_query(request, "path"));
  files.remove(path);
  const Value::Map data{{"op", "delete"}, {"path", path}, {"by", "api"}};
  session->events().add("files", {{"text", "delete " + path}, {"data", data}});
  return {.status = 204};
}

Response list(const shell::Workspace& files, const std::string& path) {
  constexpr std::array types = {"file", "dir", "symlink", "other"};
  Value::List entries;
  for (const Entry& entry : files.list(path)) {
    entries.emplace_back(Value::Map{
        {"name", entry.name},
        {"type", types.at(static_cast<std::size_t>(entry.type))},
        {"size", entry.size},
        {"mtime", calendar::to_iso(calendar::milliseconds(entry.modified.time_since_epoch()))}});
  }
  return json_response(Value::Map{{"path", files.relative(path)}, {"entries", entries}});
}

Response read(Project& project, const Request& request) {
  const Sessions::Handle session = project.session(request);
  const HostedSession::Activity activity(*session);
  if (const auto flag = request.query("list"); flag && flag != "0" && flag != "false") {
    return list(session->files(), request.query("path").value_or("."));
  }
  const auto file = std::make_shared<Fd>(session->files().open(needed_query(request, "path")));
  return {.content_type = "application/octet-stream", .stream = [file](Stream& stream) {
            std::array<char, 65536> chunk;
            ssize_t count = 0;
            do {
              count = must(::read(file->get(), chunk.data(), chunk.size()), "read a file");
            } while (count > 0 && stream.write({chunk.data(), static_cast<std::size_t>(count)}));
          }};
}

Response archive(Project& project, const Request& request) {
  const Sessions::Handle session = project.session(request);
  session->count_as_active(calendar::now());
  const int under_way = session->archives++;
  const std::shared_ptr<void> place(nullptr, [session](void*) { --session->archives; });
  if (under_way >= most_archives) {
    throw HttpError(429, "archive_busy", "two archives of this session are under way");
  }
  const shell::Workspace files = session->files();
  const std::string folder = files.relative(request.query("path").value_or("."));
  std::vector<Entry> entries = files.tree(folder, most_archive_entries + 1);
  const bool too_many = entries.size() > most_archive_entries;
  std::erase_if(entries, [](const Entry& entry) { return is_within(entry.name, ".boxline"); });
  Bytes size;
  for (const Entry& entry : entries) size.count += entry.size;
  if (too_many || size > largest_archive) {
    throw HttpError(413, "archive_too_large",
                    cat("an archive holds at most ", to_string(largest_archive), " and ",
                        most_archive_entries, " entries"));
  }
  return {.content_type = "application/gzip",
          .stream = [place, files, folder, entries = std::move(entries)](Stream& stream) {
            shell::write_archive(files, folder, entries,
                                 [&](std::string_view bytes) { return stream.write(bytes); });
          }};
}

Response wait(Project& project, const Request& request) {
  const Sessions::Handle session = project.session(request);
  const HostedSession::Activity activity(*session);
  const shell::Workspace files = session->sandbox()->files();
  const std::string pattern = needed_query(request, "pattern");
  const calendar::Time until =
      calendar::now() + query_whole(request, "timeoutMs", 30 * calendar::second, 0, calendar::day);
  for (shell::FileWatch watch(files, pattern); !request.client_gone(); session->sandbox()) {
    if (const std::optional<Entry> entry = watch.look()) {
      return json_response(Value::Map{{"path", entry->name}, {"size", entry->size}});
    }
    if (calendar::now() >= until) break;
    std::this_thread::sleep_for(
        std::chrono::milliseconds(std::min<calendar::Time>(100, until - calendar::now())));
  }
  throw HttpError(408, "timeout", cat("no finished file matches ", shorten(pattern, 200)));
}

}  // namespace

void add_file_routes(Api& api) {
  api.add("PUT", "/sessions/{id}/files", write, {.largest_body = largest_upload});
  api.add("GET", "/sessions/{id}/files", read);
  api.add("DELETE", "/sessions/{id}/files", remove);
  api.add("GET", "/sessions/{id}/files/archive", archive);
  api.add("GET", "/sessions/{id}/files/wait", wait);
}

}  // namespace proctor::server::boxline
