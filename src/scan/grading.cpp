#include "scan/grading.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace ezmap {

std::string_view name_of(Line line) {
    constexpr std::array names{"ILM", "dINL", "EZ", "pRPE", "BM"};
    return names.at(static_cast<std::size_t>(line));
}

GradedBScan::GradedBScan(int width, EzState state) : ez(width, state) {
    for (auto& rows : lines) rows.assign(width, std::numeric_limits<float>::quiet_NaN());
}

bool operator==(const GradedBScan& a, const GradedBScan& b) {
    const auto same_row = [](float x, float y) {
        return (std::isnan(x) && std::isnan(y)) ||
               std::bit_cast<std::uint32_t>(x) == std::bit_cast<std::uint32_t>(y);
    };
    return a.ez == b.ez && a.ez_probability == b.ez_probability && a.signs == b.signs &&
           std::ranges::all_of(all_lines, [&](Line line) {
               return std::ranges::equal(a.line(line), b.line(line), same_row);
           });
}

bool has_line(const Grading& grading, Line line) {
    return std::ranges::any_of(grading.bscans, [line](const GradedBScan& bscan) {
        return std::ranges::any_of(bscan.line(line), [](float row) { return !std::isnan(row); });
    });
}

void derive_presence_from_lines(GradedBScan& bscan) {
    for (std::size_t column = 0; column < bscan.ez.size(); ++column) {
        const bool has_line = std::ranges::any_of(
            bscan.lines, [column](const auto& rows) { return !std::isnan(rows[column]); });
        if (bscan.line(Line::prpe)[column] > bscan.line(Line::ez)[column]) {
            bscan.ez[column] = EzState::present;
        } else {
            bscan.ez[column] = has_line ? EzState::absent : EzState::ungradable;
        }
    }
}

}  // namespace ezmap
