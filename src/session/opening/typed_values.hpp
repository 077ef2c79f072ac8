#pragma once

#include <array>
#include <optional>
#include <string>

#include "study/record.hpp"

namespace ezmap {

struct NumberField {
    const char* name;
    std::optional<double> EnteredValues::* entered;
    std::optional<double> ScanInfo::* read;  ///< Null for what is no part of the scale.
};

inline constexpr std::array number_fields{
    NumberField{"Across, µm per pixel", &EnteredValues::um_across, &ScanInfo::um_across},
    NumberField{"Deep, µm per pixel", &EnteredValues::um_deep, &ScanInfo::um_deep},
    NumberField{"Between B-scans, µm", &EnteredValues::um_between, &ScanInfo::um_between},
    NumberField{"Axial length, mm", &EnteredValues::axial_length_mm, nullptr}};

/// What a user says about a scan, as it stands in the form.
struct TypedValues {
    std::array<std::string, number_fields.size()> numbers;
    std::string date;
    Eye eye = Eye::unknown;
    std::optional<std::size_t> preset;  ///< The last one that filled the fields.

    static TypedValues of(const StudyScan& scan);

    /// By its place among `scale_presets`.
    void fill_from_preset(std::size_t index, const ScanInfo& info);
    /// Throws InputError for what is no number or no date.
    [[nodiscard]] EnteredValues parsed(const StudyScan& scan) const;
};

}  // namespace ezmap
