#include "core/language/jvm/compile_server.h"

#include "core/base/text.h"
#include "core/language/compiled.h"
#include "core/sandbox/supervisor.h"
#include "core/value/wire.h"

namespace proctor::jvm {
namespace {

using sandbox::Supervisor;

// Compilers are not written to run for ever, and their caches grow.
constexpr int answers_per_process = 2000;

sandbox::BoxSpec showing(sandbox::BoxSpec spec, const std::string& path) {
  if (!path.empty()) spec.visible.push_back(path);
  return spec;
}

}  // namespace

CompileServer::CompileServer(sandbox::BoxSpec spec, sandbox::Job job, std::string archive)
    : box_(showing(std::move(spec), archive)), job_(std::move(job)), archive_(std::move(archive)) {}

bool CompileServer::start() {
  sandbox::Job job = job_;
  if (!archive_.empty())
    job.command.insert(job.command.begin() + 1, "-XX:SharedArchiveFile=" + archive_);
  answered_ = 0;
  process_.emplace(box_, job);
  return Supervisor(*process_, compiled::compile_time).next() == Supervisor::Event::frame;
}

std::variant<Value, CompileError> CompileServer::ask(const Value& request) {
  const bool started = (process_ && answered_ < answers_per_process) || start();
  Supervisor::Event event = Supervisor::Event::ended;
  if (started) {
    process_->send(wire::frame(request));
    Supervisor supervisor(*process_, compiled::compile_time);
    event = supervisor.next();
    if (event == Supervisor::Event::frame) {
      ++answered_;
      return wire::decode(supervisor.frame());
    }
  }
  const sandbox::Exit exit = process_->stop();
  const std::string errors = process_->errors() + process_->output();
  process_.reset();
  // Neither what earlier submissions left in the process, nor a damaged archive, may count against
  // this one.
  if (event == Supervisor::Event::ended && answered_ > 0) return ask(request);
  if (event == Supervisor::Event::ended && !archive_.empty()) {
    archive_.clear();
    return ask(request);
  }
  if (started) return compiled::gave_up(event, exit, errors);
  throw JudgeError(
      cat("the compiler did not start (code ", exit.code, "): ", shorten(trim(errors), 2000)));
}

}  // namespace proctor::jvm
