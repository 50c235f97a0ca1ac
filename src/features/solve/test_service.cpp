#include "features/solve/test_service.h"

#include "core/base/text.h"
#include "core/value/json.h"

namespace proctor::solve {
namespace {

constexpr std::string_view mailbox = "exercise/.runs";
constexpr std::size_t most_runs = 2000;
constexpr std::size_t longest_print = 2000;
constexpr std::chrono::milliseconds poll_interval{10};

}  // namespace

Solution read_solution(const shell::Workspace& files, const Spec& spec, const Language& language) {
  return Solution::read(spec, language, [&](const std::string& name) {
    return files.read(cat(exercise_folder, '/', name), largest_solution);
  });
}

TestService::TestService(const shell::Workspace& files, Examiner& examiner,
                         const Language& language, const Spec& spec)
    : files_(files), examiner_(examiner), language_(language), spec_(spec) {
  files_.write(cat(mailbox, "/README"), "run_tests.py needs this folder.\n");
  thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

std::vector<TestRun> TestService::finish() {
  thread_ = {};
  if (fault_) std::rethrow_exception(fault_);
  return runs_;
}

void TestService::serve(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      answer_one();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The agent may remove the mailbox or fill the disk; then it gets no reply.
    }
    std::this_thread::sleep_for(poll_interval);
  }
}

void TestService::answer_one() {
  for (const shell::Entry& entry : files_.list(mailbox)) {
    if (entry.type != shell::Entry::Type::file || !entry.name.ends_with(".request")) continue;
    files_.remove(cat(mailbox, '/', entry.name));
    files_.write(cat(mailbox, '/', stem(entry.name), ".reply"), json::write(run_tests()));
    return;
  }
}

Value TestService::run_tests() {
  if (runs_.size() >= most_runs) return Value::Map{{"fault", "they were run too often"}};
  try {
    const Solution solution = read_solution(files_, spec_, language_);
    const Verdict verdict = examiner_.judge_visible(solution);
    runs_.push_back({solution.fingerprint(), Score::of(verdict)});
    return Value::Map{{"ok", verdict.status == Status::passed},
                      {"printed", shorten(verdict.output, longest_print) +
                                      shorten(verdict.errors, longest_print)},
                      {"tests", tests_summary(verdict, spec_.slug)}};
  } catch (const shell::FileError& error) {
    return Value::Map{
        {"fault", cat("write ", spec_.project ? "the solution" : language_.solution_file,
                      " first: ", error.what())}};
  } catch (const std::exception&) {
    fault_ = std::current_exception();
    return Value::Map{{"fault", "the judge failed"}};
  }
}

}  // namespace proctor::solve
