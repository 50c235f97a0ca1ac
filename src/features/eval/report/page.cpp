#include "features/eval/report/page.h"

#include <algorithm>

#include "core/base/text.h"
#include "features/eval/report/markup.h"

namespace proctor::report {
namespace {

struct Embedded {
  std::string_view folder, folder_digest, name, content;
};

constexpr Embedded embedded[] = {
#include "report_files.inc"
};

std::string_view asset(std::string_view name) {
  return std::ranges::find(embedded, name, &Embedded::name)->content;
}

}  // namespace

std::string Page::opening(std::string_view command, std::string_view title) const {
  return cat(
      "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
      "style-src 'nonce-",
      nonce_, "'; script-src 'nonce-", nonce_, "'\"><title>", escaped(title),
      "</title><style nonce=\"", nonce_, "\">", asset("report.css"),
      "</style><main><header><p class=\"dim\">proctor ", command, "</p><h1>", escaped(title),
      "</h1></header>");
}

std::string Page::closing(bool with_script) const {
  if (!with_script) return "</main></html>\n";
  return cat("</main><script nonce=\"", nonce_, "\">", asset("report.js"), "</script></html>\n");
}

std::string figure(std::string_view label, std::string_view value, std::string_view remark) {
  return cat("<div class=\"card figure\"><span>", label, "</span><b>", value, "</b>",
             remark.empty() ? "" : cat("<span>", remark, "</span>"), "</div>");
}

std::string range_of(const Estimate& estimate) {
  return cat(fixed(estimate.low, 4), " to ", fixed(estimate.high, 4));
}

}  // namespace proctor::report
