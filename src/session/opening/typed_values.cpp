#include "session/opening/typed_values.hpp"

#include <fmt/format.h>

#include "formats/common/text.hpp"
#include "formats/scale_presets.hpp"
#include "formats/table/cell_text.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

Date parse_typed_date(std::string_view typed) {
    const auto date = parse_written_date(typed);
    if (!date) {
        throw InputError(fmt::format("\"{}\" is not a date. Write it as 2024-01-31.", typed));
    }
    if (date->may_start_with_year) throw InputError("Write the year with four digits.");
    if (date->day_first && date->month_first && date->day_first != date->month_first) {
        throw InputError(fmt::format("Write that date as {} or {}.", iso_text(*date->day_first),
                                     iso_text(*date->month_first)));
    }
    return date->day_first ? *date->day_first : *date->month_first;
}

}  // namespace

TypedValues TypedValues::of(const StudyScan& scan) {
    TypedValues typed{.date = scan.entered.date ? iso_text(*scan.entered.date) : "",
                      .eye = scan.info.eye};
    for (std::size_t index = 0; index < number_fields.size(); ++index) {
        const auto& value = scan.entered.*number_fields[index].entered;
        if (value) typed.numbers[index] = fmt::format("{}", *value);
    }
    return typed;
}

void TypedValues::fill_from_preset(std::size_t index, const ScanInfo& info) {
    preset = index;
    const EnteredValues values = with_preset({}, scale_presets()[index], info);
    for (std::size_t field = 0; field < number_fields.size(); ++field) {
        if (!number_fields[field].read) continue;
        const auto& value = values.*number_fields[field].entered;
        numbers[field] = value ? fmt::format("{:.5g}", *value) : "";
    }
}

EnteredValues TypedValues::parsed(const StudyScan& scan) const {
    TypedValues from_preset;
    if (preset) from_preset.fill_from_preset(*preset, scan.as_read);
    EnteredValues values;
    for (std::size_t index = 0; index < number_fields.size(); ++index) {
        const std::string_view typed = trimmed(numbers[index]);
        if (typed.empty()) continue;
        const auto number = parse_number(typed);
        if (!number) throw InputError(fmt::format("\"{}\" is not a number.", typed));
        values.*number_fields[index].entered = number;
        // The scale is a guess for as long as any part of it is.
        values.from_preset |= number == parse_number(from_preset.numbers[index]);
    }
    if (!trimmed(date).empty()) values.date = parse_typed_date(date);
    if (eye != scan.as_read.eye) values.eye = eye;
    return values;
}

}  // namespace ezmap
