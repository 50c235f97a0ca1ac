#include "app/server/judging/metrics.h"

#include "core/base/text.h"

namespace proctor::server {
namespace {

std::string sample(std::string_view name, const std::string& labels, auto value) {
  return cat(name, labels.empty() ? "" : '{' + labels + '}', ' ', value, '\n');
}

}  // namespace

void Metrics::count(Family family, const std::string& labels) {
  const std::scoped_lock lock(mutex_);
  ++counters_[family][labels];
}

void Metrics::count_untrusted(Family family, std::string_view label, std::string_view value) {
  constexpr std::size_t most_series = 64;
  const bool plain = value.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == value.npos;
  const std::string labels = cat(label, "=\"", value, '"');
  const std::scoped_lock lock(mutex_);
  auto& series = counters_[family];
  const bool fits = plain && (series.size() < most_series || series.contains(labels));
  ++series[fits ? labels : cat(label, "=\"other\"")];
}

void Metrics::observe(Family family, const std::string& labels, Seconds time) {
  const std::scoped_lock lock(mutex_);
  Histogram& histogram = histograms_[family][labels];
  ++histogram.count;
  histogram.sum += time.count();
  for (std::size_t at = 0; at < bounds.size(); ++at) {
    if (time.count() <= bounds[at]) ++histogram.at_most[at];
  }
}

std::string Metrics::heading(Family family, std::string_view type) {
  return cat("# HELP ", family.name, ' ', family.help, "\n# TYPE ", family.name, ' ', type, '\n');
}

std::string Metrics::text() const {
  const std::scoped_lock lock(mutex_);
  std::string out;
  for (const auto& [family, series] : counters_) {
    out += heading(family, "counter");
    for (const auto& [labels, count] : series) out += sample(family.name, labels, count);
  }
  for (const auto& [family, series] : histograms_) {
    out += heading(family, "histogram");
    const std::string bucket = cat(family.name, "_bucket");
    for (const auto& [labels, histogram] : series) {
      const std::string start = cat(labels, labels.empty() ? "" : ",", "le=\"");
      for (std::size_t at = 0; at < bounds.size(); ++at) {
        out += sample(bucket, cat(start, bounds[at], '"'), histogram.at_most[at]);
      }
      out += sample(bucket, start + "+Inf\"", histogram.count);
      out += sample(cat(family.name, "_sum"), labels, histogram.sum);
      out += sample(cat(family.name, "_count"), labels, histogram.count);
    }
  }
  return out;
}

}  // namespace proctor::server
