#include "perimetry/reading/cells.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "formats/table/column_values.hpp"

namespace ezmap {
namespace {

std::string_view without_unit(std::string_view text) {
    for (const std::string_view unit : {"°", "deg", "db", "%"}) {
        if (lower_case(text).ends_with(unit))
            return without_outer_space(text.substr(0, text.size() - unit.size()));
    }
    return text;
}

}  // namespace

std::optional<double> small_number(std::string_view text) {
    const std::optional<WrittenNumber> number = parse_written_number(without_unit(text));
    if (!number || !number->unit.empty()) return std::nullopt;
    const bool has_comma = number->is_ambiguous() ? contains(text, ",") : !number->with_point;
    return has_comma ? number->with_comma : number->with_point;
}

Point degrees_in(std::string_view x, std::string_view y, int row_number) {
    const auto degrees = [&](std::string_view text, char axis) {
        const std::optional<double> value = small_number(text);
        if (value && std::abs(*value) <= Examination::farthest_deg) return *value + 0.;  // No −0.
        throw InputError(fmt::format("Row {}: {} is {}, which is no position in degrees.",
                                     row_number, axis, text.empty() ? "empty" : in_quotes(text)));
    };
    return {degrees(x, 'x'), degrees(y, 'y')};
}

double threshold_in(std::string_view text, int row_number) {
    const bool is_below_zero =
        text.starts_with('<') && small_number(without_outer_space(text.substr(1))) == 0.;
    if (is_below_zero || is_any_of(name_key(text), {"notseen", "unseen", "ns"}))
        return TestPoint::unseen_db;
    const std::optional<double> db = small_number(text);
    if (!db || !(*db <= Examination::most_db && *db >= -Examination::most_db)) {
        throw InputError(fmt::format(
            "Row {}: the threshold is {}. It should be in dB, up to {:g}, with -1 for not seen.",
            row_number, text.empty() ? "empty" : in_quotes(text), Examination::most_db));
    }
    return *db < 0 ? TestPoint::unseen_db : *db;
}

void add_point(Examination& examination, const TestPoint& point) {
    if (examination.points.size() == Examination::most_points) {
        throw InputError(fmt::format("It has over {} points. Give one examination at a time.",
                                     Examination::most_points));
    }
    examination.points.push_back(point);
}

}  // namespace ezmap
