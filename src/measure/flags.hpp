#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "scan/scan.hpp"

namespace ezmap {

/// A reason to read a result with care, the gravest first.
enum class Flag : std::uint8_t {
    simulated,
    device_lines,
    nothing_gradable,
    scale_unknown,
    spacing_unknown,
    scale_implausible,
    scale_preset,
    not_macular,
    date_impossible,
    oedema_cysts,
    oedema_thickening,
    ez_reaches_edge,
    much_ungradable,
    ungradable_touches_ez,
    much_excluded,
    few_bscans,
    no_ez_at_fovea,
    fovea_ungradable,
    fovea_not_found,
    fovea_uncertain,
    untrained_device,
};

/// As in JSON and CSV, such as "ez_reaches_edge".
std::string_view name_of(Flag flag);
std::optional<Flag> flag_named(std::string_view name);

/// One or two sentences in plain words.
std::string_view sentence_of(Flag flag);

/// What can be said against a scan before it is graded.
std::vector<Flag> scan_flags(const ScanInfo& info);

/// Whether it comes, or seems to come, from the maker of the models' training scans.
bool is_trained_device(const ScanInfo& info);

}  // namespace ezmap
