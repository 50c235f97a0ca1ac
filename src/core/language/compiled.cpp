#include "core/language/compiled.h"

#include <algorithm>

#include "core/base/cache.h"
#include "core/base/text.h"
#include "core/value/wire.h"

namespace proctor::compiled {

Inputs::Inputs(const BuildRequest& request, std::string_view source_extension) {
  const auto add = [&](const File& file, std::string_view role) {
    std::string name = cat(stem(file.name), source_extension);
    while (std::ranges::count(sources, name, &Source::name) > 0) name.insert(0, "_");
    sources.push_back({std::move(name), role, file.content});
  };
  add(request.submission.solution, "solution");
  for (const File& file : request.submission.support) {
    if (extension(file.name) == source_extension) {
      add(file, "support");
    } else {
      data.push_back(file);
    }
  }
  if (request.purpose == Purpose::shared_tests) add(request.tests->file, "tests");
}

Bytes stack_size(Bytes memory) { return std::clamp(Bytes{memory.count / 4}, 16_MiB, 256_MiB); }

CompileError gave_up(sandbox::Supervisor::Event event, const sandbox::Exit& exit,
                     std::string_view errors) {
  if (event == sandbox::Supervisor::Event::time_limit) {
    return {"the compiler did not finish within " + to_string(compile_time)};
  }
  if (exit.cause == sandbox::Exit::Cause::memory_limit) {
    return {"the compiler needed more than " + to_string(compile_memory)};
  }
  return {cat("the compiler gave up on this code\n", shorten(trim(errors), 500))};
}

const std::vector<File>& Driver::files(const std::string& key,
                                       const std::function<sandbox::Finished()>& compile) const {
  const std::scoped_lock lock(mutex_);
  if (!files_.empty()) return files_;
  if (const std::optional<std::string> stored = cache::load("drivers", key)) {
    const Value packed = wire::decode(*stored);
    for (const auto& [name, content] : packed.entries()) {
      files_.push_back({name.text(), content.text()});
    }
    return files_;
  }
  sandbox::Finished finished = compile();
  if (!finished.succeeded() || finished.exit.files.empty()) {
    throw JudgeError(cat("the compiler does not work in the sandbox (code ", finished.exit.code,
                         "): ", shorten(trim(finished.errors + finished.output), 2000)));
  }
  files_ = std::move(finished.exit.files);
  Value::Map packed;
  for (const File& file : files_) packed.emplace_back(file.name, Value::bytes(file.content));
  cache::store("drivers", key, wire::encode(std::move(packed)));
  return files_;
}

}  // namespace proctor::compiled
