#include "core/judge/lane.h"

namespace proctor {

Lane::Lane(ToolchainSource toolchains, RuntimeOptions options)
    : toolchains_(std::move(toolchains)), options_(std::move(options)) {
  options_.box.meeting_place = meeting_place_.path = sandbox::new_scratch_path();
}

Runtime& Lane::runtime_in(Runtimes& runtimes, const Language& language) {
  std::unique_ptr<Runtime>& runtime = runtimes[&language];
  if (!runtime) runtime = toolchains_(language).make_runtime(options_);
  return *runtime;
}

Runtime& Lane::runtime(const Language& language) { return runtime_in(runtimes_, language); }

Runtime& Lane::checker_runtime(const Language& language) {
  return runtime_in(checker_runtimes_, language);
}

sandbox::Box& Lane::plain_box() {
  if (!plain_box_) plain_box_.emplace(options_.box);
  return *plain_box_;
}

sandbox::Box& Lane::program_box(const std::function<void(sandbox::BoxSpec&)>& furnish) {
  if (!program_box_) {
    sandbox::BoxSpec spec = options_.box;
    furnish(spec);
    program_box_.emplace(spec);
  }
  return *program_box_;
}

}  // namespace proctor
