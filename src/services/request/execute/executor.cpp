#include "services/request/execute/executor.h"

#include <csignal>
#include <random>

#include "core/base/text.h"
#include "core/judge/lane.h"
#include "core/language/compiled.h"
#include "core/value/wire.h"

namespace proctor::execute {
namespace {

using Cause = sandbox::Exit::Cause;
using Event = sandbox::Supervisor::Event;

constexpr Bytes most_output = 16_MiB;
constexpr Bytes shown_of_a_flood = 1_MiB;

// The drivers' folder holds a script for each tool. Its absolute path differs between tiers.
Recipe::Words on_path(const Recipe::Words& command) {
  Recipe::Words words = {"/bin/sh", "-c",
                         cat("PATH=$PWD/", sandbox::drivers_folder, ":$PATH; exec \"$@\""), "sh"};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

std::string_view passed_limit(const sandbox::Finished& finished) {
  if (finished.exit.cause == Cause::memory_limit) return "memory";
  if (finished.exit.cause == Cause::task_limit) return "processes and threads";
  if (finished.exit.cause == Cause::disk_limit) return "disk space and files";
  return finished.event == Event::ended || finished.event == Event::time_limit ? "" : "output";
}

Step step_of(sandbox::Finished& finished) {
  Step step{.wall = finished.usage.until - finished.usage.since,
            .cpu = finished.usage.cpu,
            .output = std::move(finished.output),
            .errors = std::move(finished.errors)};
  if (finished.event != Event::ended && step.output.size() > shown_of_a_flood.count) {
    step.output.resize(shown_of_a_flood.count);
  }
  if (const std::string_view limit = passed_limit(finished); !limit.empty()) {
    step.code = -SIGKILL;
    step.errors += cat("\nproctor: the program passed the limit on ", limit, '\n');
  } else if (finished.event != Event::time_limit) {
    step.code = finished.exit.cause == Cause::exited ? finished.exit.code : -finished.exit.code;
  }
  return step;
}

// A language that answers calls lends the warm box in which it does so. Any other is compiled as
// for the judge, and that is the report's first step.
std::optional<Program> warm_program(Lane& lane, const Order& order, Report& report) {
  thread_local std::mt19937 seeds{std::random_device()()};
  const Language& language = language_named(order.recipe.language);
  const Submission source{
      std::string(language.name), {order.recipe.source, order.code}, order.files};
  const bool compiles = !language.offers(TestKind::calls);
  const Clock::time_point began = Clock::now();
  Build built = lane.runtime(language).build(
      {compiles ? Purpose::standard_io : Purpose::calls, source, {}, order.memory});
  if (compiles) report.compile = {.code = 0, .wall = Clock::now() - began};
  if (auto* error = std::get_if<CompileError>(&built)) {
    report.compile = {.code = 1, .wall = Clock::now() - began, .errors = std::move(error->message)};
    return std::nullopt;
  }
  auto program = std::get<Program>(std::move(built));
  program.request.insert(
      program.request.end(),
      {{"mode", "program"}, {"arguments", Value::strings(order.arguments)}, {"seed", seeds()}});
  return program;
}

}  // namespace

sandbox::Box& Executor::box_of(Lane& lane) {
  std::call_once(toolchains_found_, [this] { shell::add_toolchains(toolchains_, python_); });
  return lane.program_box([this](sandbox::BoxSpec& spec) {
    spec.visible = toolchains_.visible;
    spec.hidden.insert(spec.hidden.end(), toolchains_.hidden.begin(), toolchains_.hidden.end());
    spec.drivers = sandbox::Drivers(toolchains_.programs);
  });
}

void Executor::require_toolchain(const Recipe& recipe) {
  if (const std::scoped_lock lock(mutex_);
      recipe.probe.empty() || proven_.contains(recipe.language)) {
    return;
  }
  sandbox::Finished probe{};
  judge_.with_lane([&](Lane& lane) {
    probe = run_to_end(box_of(lane),
                       {.command = on_path(recipe.probe), .memory = compiled::compile_memory},
                       compiled::compile_time);
  });
  if (!probe.succeeded()) {
    throw JudgeError(cat("this server has no toolchain for ", recipe.language, ": `",
                         join(recipe.probe, " "), "` failed ", shorten(trim(probe.errors), 400)));
  }
  const std::scoped_lock lock(mutex_);
  proven_.insert(recipe.language);
}

Report Executor::execute_on(Lane& lane, const Order& order) {
  const Recipe& recipe = order.recipe;
  Report report;
  Program program;
  if (recipe.run.empty()) {
    std::optional<Program> warm = warm_program(lane, order, report);
    if (!warm) return report;
    program = std::move(*warm);
  } else {
    program = {&box_of(lane), {on_path(recipe.run), order.files, order.memory}};
    program.job.files.push_back({recipe.source, order.code});
  }
  if (Recipe::Words& command = program.job.command; !command.empty()) {
    command.insert(command.end(), order.arguments.begin(), order.arguments.end());
  }

  if (!recipe.compile.empty()) {
    sandbox::Job job{.command = on_path(recipe.compile),
                     .files = program.job.files,
                     .memory = compiled::compile_memory,
                     .collect = Recipe::built_folder};
    job.files.push_back({cat(Recipe::built_folder, "/.keep"), ""});
    sandbox::Finished finished = run_to_end(*program.box, job, order.compile_time);
    Step& step = report.compile.emplace(step_of(finished));
    if (step.code > 0 && recipe.tolerates != nullptr && recipe.tolerates(step.output)) {
      step = {0, step.wall, step.cpu};
    }
    if (step.code != 0) return report;
    for (File& file : finished.exit.files) {
      program.job.files.push_back(
          {cat(Recipe::built_folder, '/', file.name), std::move(file.content)});
    }
  }

  if (!order.fetch.empty()) program.job.collect = ".";
  sandbox::Finished finished =
      run_to_end(*program.box, program.job, order.run_time,
                 {.input = order.input, .output_limit = most_output, .output_kept = most_output},
                 recipe.run.empty() ? wire::frame(program.request) : "");
  report.run = step_of(finished);
  for (File& file : finished.exit.files) {
    if (order.fetch.contains(file.name)) report.files.push_back(std::move(file));
  }
  return report;
}

Report Executor::execute(const Order& order) {
  require_toolchain(order.recipe);
  Report report;
  judge_.with_lane([&](Lane& lane) { report = execute_on(lane, order); });
  return report;
}

}  // namespace proctor::execute
