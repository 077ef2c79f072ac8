#include "measure/retina/sector_record.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ezmap {

void add_sectors(Record& record, const std::optional<SectorGrid>& grid) {
    using Value = std::pair<std::string_view, std::optional<double> SectorValues::*>;
    constexpr auto values =
        std::to_array<Value>({{"ez_area_mm2", &SectorValues::ez_area_mm2},
                              {"os_thickness_um", &SectorValues::os_thickness_um},
                              {"os_volume_mm3", &SectorValues::os_volume_mm3},
                              {"retinal_thickness_um", &SectorValues::retinal_thickness_um}});
    for (const std::string_view name : right_eye_sectors) {
        const SectorValues sector = grid ? sector_named(*grid, name) : SectorValues();
        for (const auto& [quantity, value] : values) {
            std::string key = fmt::format("etdrs_{}_{}", name, quantity);
            std::ranges::replace(key, ' ', '_');
            record.push_back({std::move(key), number_value(sector.*value)});
        }
    }
}

}  // namespace ezmap
