#include "core/language/jvm/class_archive.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "core/base/cache.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/language/compiled.h"
#include "core/value/wire.h"

namespace proctor::jvm {
namespace {

constexpr std::size_t starts_before_making = 5;

}  // namespace

ClassArchive::ClassArchive(const Jdk& jdk, std::vector<std::string> jars, std::string_view name)
    : jdk_(jdk), jars_(std::move(jars)) {
  std::string key = jdk.stamp();
  for (const std::string& jar : jars_) key += file_stamp(jar);
  if (cache::folder().empty()) return;
  path_ = cat(cache::folder(), "/archives/", name, '/', sha256(key));
}

std::string ClassArchive::path() const {
  // An archive holds code, so another user's is not to be trusted.
  struct stat status{};
  return ::stat(path_.c_str(), &status) == 0 && status.st_uid == ::geteuid() ? path_ : "";
}

void ClassArchive::count_start(const sandbox::BoxSpec& spec, sandbox::Job rehearsal,
                               const Value& request) const {
  const std::string tally = cache::load("starts", path_).value_or("") + '|';
  cache::store("starts", path_, tally);
  // Only this once, so that where it cannot be made, no later run pays for another try.
  if (tally.size() != starts_before_making) return;

  sandbox::Box box(spec);
  rehearsal.command.insert(rehearsal.command.begin() + 1, "-XX:DumpLoadedClassList=out/classes");
  rehearsal.files = {{"out/classes", ""}};
  rehearsal.collect = "out";
  sandbox::Finished listed =
      run_to_end(box, rehearsal, compiled::compile_time, {}, wire::frame(request));
  if (!listed.succeeded()) return;

  sandbox::Job dump{
      .command = jdk_.command({"-Xshare:dump", "-Xmx1g", "-XX:SharedClassListFile=classes",
                               "-XX:SharedArchiveFile=out/archive"}),
      .files = std::move(listed.exit.files),
      .memory = compiled::compile_memory,
      .collect = "out"};
  dump.files.push_back({"out/archive", ""});
  if (!jars_.empty()) {
    dump.command.insert(dump.command.end(), {"-cp", join(jars_, ":")});
  }
  const sandbox::Finished dumped = run_to_end(box, dump, compiled::compile_time);
  if (dumped.succeeded() && dumped.exit.files.size() == 1) store(dumped.exit.files[0].content);
}

void ClassArchive::store(std::string_view content) const {
  // They are large, so those of earlier toolchains go.
  for (const std::string& name : list_folder(parent(path_))) {
    ::unlink(cat(parent(path_), '/', name).c_str());
  }
  const std::string draft = cat(path_, '.', random_token());
  try {
    write_file(draft, content);
    must(::chmod(draft.c_str(), 0644), "share a class archive with the sandbox");
    must(std::rename(draft.c_str(), path_.c_str()), "store a class archive");
    cache::store("starts", path_, "");
  } catch (const JudgeError&) {
    ::unlink(draft.c_str());
  }
}

}  // namespace proctor::jvm
