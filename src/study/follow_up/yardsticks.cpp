#include "study/follow_up/yardsticks.hpp"

#include <algorithm>
#include <array>

namespace ezmap {
namespace {

// The figures from Wang et al. are ours, from their table: reference_values_test.cpp works them out
// again.
constexpr std::string_view rescans =
    "from one grader's rescans in X-linked RP (Wang et al., IOVS 2023)";
constexpr std::string_view of_whole_area =
    "which is that of the whole area, as none is published for a part of it";
constexpr std::string_view line_scans =
    "from same-day horizontal line scans of 20 patients with RP (Birch et al., JAMA Ophthalmol "
    "2013)";
constexpr std::string_view central_subfield =
    "from 601 rescans in diabetic maculopathy, by the devices' own lines (CLEOPATRA trial, ARVO "
    "2019)";

constexpr std::string_view wang = "the mean of 66 eyes in Wang et al., IOVS 2023";
constexpr TypicalRate of_width{-7, "the mean of 28 patients in Birch et al., JAMA Ophthalmol 2013"};

constexpr ChangeBand area_band{NoiseBand::default_mm, true};
constexpr std::string_view root_area = "mm on the square root of area";

constexpr auto yardsticks = std::to_array<Yardstick>({
    {"ez_area_mm2", area_band, root_area, rescans, TypicalRate{-16.5, wang}},
    {"ez_area_within_3mm_mm2", area_band, root_area, of_whole_area},
    {"ez_area_within_6mm_mm2", area_band, root_area, of_whole_area},
    {"ez_horizontal_um", {124}, "µm", line_scans, of_width},
    {"ez_horizontal_deg", {0.43}, "°", line_scans, of_width},
    {"ez_max_width_um", {124}, "µm", line_scans, of_width},
    {"ez_max_width_deg", {0.43}, "°", line_scans, of_width},
    {"os_thickness_um", {2.6}, "µm", rescans, TypicalRate{-1.9, wang}},
    {"os_volume_mm3",
     {0.027, true},
     "on the square root of the volume in mm³",
     rescans,
     TypicalRate{-18.1, wang}},
    {"central_thickness_um", {20}, "µm", central_subfield},
    {"etdrs_centre_retinal_thickness_um", {20}, "µm", central_subfield},
});

}  // namespace

const Yardstick* find_yardstick(std::string_view key) {
    const auto found = std::ranges::find(yardsticks, key, &Yardstick::key);
    return found == yardsticks.end() ? nullptr : &*found;
}

}  // namespace ezmap
