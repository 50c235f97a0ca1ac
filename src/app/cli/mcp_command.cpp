#include "app/cli/judging_flags.h"
#include "app/cli/mcp/tools.h"
#include "core/base/command.h"
#include "core/value/json.h"
#include "services/store/database.h"

namespace proctor::cli {
namespace {

class McpCommand : public Command {
 public:
  McpCommand()
      : Command("mcp", "Give an assistant the judge and the challenges as tools, over stdio",
                "proctor mcp") {}

  void declare(Flags& flags) override {
    flags.option("--data", "DIR", data_, "For challenges and attempts (the XDG state folder)");
    judging_.declare(flags);
  }

  ExitCode run() override {
    const std::string folder = real_path(store::data_folder(data_.value_or("")));
    store::Database database(store::database_path(folder));
    challenge::Records records(database, folder);
    JudgeOptions options = judging_.options();
    options.batch = true;
    options.hidden.push_back(folder);
    Judge judge(std::move(options));
    request::Orders orders(judge, judging_.settings());
    mcp::Workbench bench{judge, orders, records, judging_.settings(), [this] { return doctor(); }};
    mcp::serve(mcp::make_tools(bench));
    return exit_passed;
  }

 private:
  // A fresh process, so that a toolchain that was installed a moment ago is found.
  Value doctor() const {
    std::vector<std::string> command = {real_path("/proc/self/exe"), "doctor", "--json"};
    if (judging_.isolation) command.push_back("--isolation=" + *judging_.isolation);
    if (judging_.python) command.push_back("--python=" + *judging_.python);
    return json::parse(run_command(command).output);
  }

  std::optional<std::string> data_;
  JudgingFlags judging_;
};

}  // namespace

std::unique_ptr<Command> make_mcp_command() { return std::make_unique<McpCommand>(); }

}  // namespace proctor::cli
