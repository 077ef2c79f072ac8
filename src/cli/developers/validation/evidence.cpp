#include "cli/developers/validation/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/console.hpp"
#include "report/tables/records.hpp"
#include "scan/error.hpp"

namespace ezmap {

LoadedScan load_scan(const ScanReader& reader) {
    LoadedScan scan{reader.info(), {}};
    for (int i = 0; i < scan.info.bscans; ++i) scan.bscans.push_back(reader.read_bscan(i));
    return scan;
}

LoadedScan altered(LoadedScan scan, const std::function<Image(const Image&)>& change) {
    for (BScan& bscan : scan.bscans) bscan = {change(bscan.image), {}};
    const Image& image = scan.bscans.front().image;
    *scan.info.um_across *= static_cast<double>(scan.info.width) / image.width;
    *scan.info.um_deep *= static_cast<double>(scan.info.height) / image.height;
    scan.info.width = image.width;
    scan.info.height = image.height;
    return scan;
}

bool interval_holds(const Quantity& quantity, const Measurements& ours, double truth) {
    const std::optional<Bounds> interval = interval_of(quantity, ours);
    return interval && interval->low <= truth && truth <= interval->high.value_or(truth);
}

void LineErrors::add(const Grading& found, const Grading& truth, double um_deep) {
    for (std::size_t i = 0; i < found.bscans.size(); ++i) {
        const GradedBScan& expected = truth.bscans[i];
        for (std::size_t line = 0; line < all_lines.size(); ++line) {
            for (std::size_t x = 0; x < expected.ez.size(); ++x) {
                const float rows =
                    std::abs(found.bscans[i].lines[line][x] - expected.lines[line][x]);
                if (std::isnan(rows)) continue;
                sums_um_[line] += rows * um_deep;
                ++counts_[line];
            }
        }
    }
}

double LineErrors::mean_um(Line line) const {
    const auto index = static_cast<std::size_t>(line);
    return sums_um_[index] / counts_[index];
}

double LineErrors::mean_um() const {
    double sum = 0;
    for (const Line line : all_lines) sum += mean_um(line);
    return sum / all_lines.size();
}

Grading Evidence::grade(const LoadedScan& scan) const {
    try {
        return segmenter_.grade(scan.info, scan.bscans);
    } catch (const InputError&) {
        return {scan.info.bscans, scan.info.width, EzState::ungradable};
    }
}

void Evidence::begin_section(std::string title) {
    section_ = std::move(title);
    if (!as_json_) print(fmt::format("\n{}\n", section_));
    if (worst_.empty() || !worst_.back().empty()) worst_.emplace_back();
}

void Evidence::add_figure(std::string_view name, double value, std::string_view unit) const {
    print(as_json_ ? json_line({{"section", section_},
                                {"figure", std::string(name)},
                                {"value", value},
                                {"unit", std::string(unit)}})
                   : fmt::format("  {:<66}{:>8.4g} {}\n", name, value, unit));
}

void Evidence::add_line_errors(const LineErrors& errors) const {
    add_figure("mean line error", errors.mean_um(), "µm");
    for (const Line line : all_lines) {
        add_figure(fmt::format("{} error", name_of(line)), errors.mean_um(line), "µm");
    }
}

void Evidence::add_worst_bscan(const LoadedScan& scan, const Grading& found, const Grading& truth) {
    constexpr float far_rows = 5;
    std::vector<int> wrong(found.bscans.size());
    for (std::size_t i = 0; i < wrong.size(); ++i) {
        const GradedBScan& ours = found.bscans[i];
        const GradedBScan& expected = truth.bscans[i];
        for (std::size_t x = 0; x < ours.ez.size(); ++x) {
            const bool strays = std::ranges::any_of(all_lines, [&](Line line) {
                return std::abs(ours.line(line)[x] - expected.line(line)[x]) > far_rows;
            });
            wrong[i] += strays || ours.ez[x] != expected.ez[x] ? 1 : 0;
        }
    }
    const auto worst = std::ranges::max_element(wrong) - wrong.begin();
    add_case({fmt::format("{}, B-scan {}", scan.info.source, worst + 1),
              static_cast<double>(wrong[worst]) / scan.info.width, scan.bscans[worst].image,
              found.bscans[worst], truth.bscans[worst].ez});
}

void Evidence::add_case(Case one) {
    const std::scoped_lock lock(mutex_);
    std::vector<Case>& cases = worst_.back();
    const auto place = std::ranges::find_if(cases, [&](const Case& other) {
        return other.badness != one.badness ? other.badness < one.badness : other.name > one.name;
    });
    cases.insert(place, std::move(one));
    if (cases.size() > cases_per_section) cases.pop_back();
}

}  // namespace ezmap
