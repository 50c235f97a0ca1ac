#include "core/sandbox/drivers.h"

#include <sys/stat.h>

#include <algorithm>
#include <iterator>

#include "core/base/mapping.h"
#include "core/base/text.h"
#include "core/value/wire.h"

// The packed file is a frame that lists each name and size, followed by the contents.
namespace proctor::sandbox {
namespace {

std::vector<Drivers::Entry> entries_of(const std::vector<File>& files) {
  std::vector<Drivers::Entry> entries;
  entries.reserve(files.size());
  for (const File& file : files) entries.push_back({file.name, file.content});
  return entries;
}

Fd pack(const std::vector<Drivers::Entry>& entries) {
  Value::List index;
  for (const auto& [name, content] : entries) index.emplace_back(Value::List{name, content.size()});
  const std::string head = wire::frame(std::move(index));
  std::vector<std::string_view> parts = {head};
  std::ranges::transform(entries, std::back_inserter(parts), &Drivers::Entry::content);
  return make_sealed_file(parts);
}

}  // namespace

Drivers::Drivers(const std::vector<Entry>& entries) : Drivers(pack(entries)) {}

Drivers::Drivers(const std::vector<File>& files) : Drivers(entries_of(files)) {}

std::shared_ptr<const Fd> Drivers::packed() const {
  return packed_ ? packed_ : std::make_shared<const Fd>(pack({}));
}

void Drivers::write_to(const std::string& folder) const {
  const Mapping mapping(*packed());
  std::string_view rest = mapping.content();
  const auto take = [&rest](std::size_t count) {
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  };
  const Value index = wire::decode(take(wire::frame_size(take(wire::header_size))));
  for (const Value& entry : index.items()) {
    const std::string path = cat(folder, '/', entry.at(0).text());
    const std::string_view content = take(static_cast<std::size_t>(entry.at(1).integer()));
    write_file(path, content);
    if (is_program(content)) ::chmod(path.c_str(), 0755);
  }
}

}  // namespace proctor::sandbox
