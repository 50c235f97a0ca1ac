#include <cstdlib>

#include "core/language/native/c_source.h"
#include "core/language/native/cargo_manifest.h"
#include "core/language/native/macro_guard.h"
#include "core/language/native/tokens.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace proctor::native;
  const std::vector<proctor::File> files = {{"a.cpp", {data, size}}};
  const std::string& source = files[0].content;
  for (const Syntax syntax : {Syntax::c, Syntax::go, Syntax::rust}) {
    const Tokens tokens(source, syntax);
    std::vector<Edit> edits;
    edits.reserve(tokens.size());
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      edits.push_back({tokens[at].text, std::string(tokens[at].text)});
    }
    if (edited(source, edits) != source) std::abort();
  }
  units_among(files, files);
  starts_with_all_headers(files[0]);
  MacroGuard(files, files).include("a.cpp", true);
  const CargoManifest manifest(source);
  return 0;
}
