#include "app/cli/judging_flags.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "features/review/static/report.h"
#include "services/agent/model/catalogue.h"

namespace proctor::cli {
namespace {

constexpr Bytes largest_file = 16_MiB;

void add_python_files(const std::string& folder, std::vector<std::string>& paths) {
  for (const std::string& name : list_folder(folder)) {
    const std::string path = cat(folder, folder.ends_with('/') ? "" : "/", name);
    if (name.starts_with('.')) continue;
    if (!is_folder(path)) {
      if (extension(name) == ".py") paths.push_back(path);
      continue;
    }
    const bool is_link = real_path(path) != cat(real_path(folder), '/', name);
    if (!is_link && !exists(path + "/pyvenv.cfg")) add_python_files(path, paths);
  }
}

std::vector<File> read_files(const std::vector<std::string>& arguments) {
  std::vector<std::string> paths;
  for (const std::string& argument : arguments) {
    is_folder(argument) ? add_python_files(argument, paths) : paths.push_back(argument);
  }
  if (paths.empty()) throw InputError("name a Python file, or a folder that holds some");
  std::vector<File> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) {
    files.push_back(
        {path, read_input(path == "-" ? "/dev/stdin" : path, "the file", largest_file)});
  }
  return files;
}

std::string indented(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) lines += cat("    ", printable(line), '\n');
  return lines;
}

std::string text_of(const std::string& path, const static_review::Remark& remark) {
  const review::ReviewFinding& finding = remark.finding;
  const Colour colour = finding.severity == review::Severity::critical  ? Colour::red
                        : finding.severity == review::Severity::warning ? Colour::yellow
                                                                        : Colour::dim;
  return cat(paint(Colour::bold, cat(printable(path), ':', finding.line, ':', remark.column)), ": ",
             paint(colour, name(finding.severity)), ' ', name(finding.category), ": ",
             printable(finding.title), " [", finding.rule_id, "]\n", indented(finding.rationale),
             indented("Fix: " + finding.recommendation), '\n');
}

class ReviewCommand : public Command {
 public:
  ReviewCommand()
      : Command("review", "Find security, bug and performance problems in Python files",
                "proctor review app.py --sarif") {}

  void declare(Flags& flags) override {
    flags.repeated("files", "FILE", paths_, "Python files, or folders of them");
    flags.toggle("--sarif", sarif_, "Print a SARIF log");
    flags.toggle("--model", ask_model_, "Also send the code to the configured model");
    flags.option("--isolation", "TIER", isolation_, "The sandbox (the strongest that works)");
  }

  ExitCode run() override {
    const std::vector<File> files = read_files(paths_);
    std::optional<model::Endpoint> endpoint;
    if (ask_model_) endpoint = model::configured_endpoint();
    static_review::Reviewer reviewer(Judge({.isolation = parse_isolation(isolation_)}).isolation());

    std::vector<static_review::FileReport> reports;
    std::string text;
    for (static_review::Remarks& remarks : reviewer.review(files)) {
      const File& file = files[reports.size()];
      if (endpoint) static_review::add_model_findings(remarks, *endpoint, file.content, file.name);
      for (const static_review::Remark& remark : remarks) text += text_of(file.name, remark);
      reports.push_back({file.name, std::move(remarks)});
    }
    if (sarif_) {
      print_json(to_sarif(reports, PROCTOR_VERSION));
    } else if (json) {
      print_json(to_json(reports));
    } else {
      print(cat(text, static_review::summary(reports), '\n'));
    }
    return text.empty() ? exit_passed : exit_not_passing;
  }

 private:
  std::vector<std::string> paths_;
  std::optional<std::string> isolation_;
  bool sarif_ = false, ask_model_ = false;
};

}  // namespace

std::unique_ptr<Command> make_review_command() { return std::make_unique<ReviewCommand>(); }

}  // namespace proctor::cli
