#include "measure/retina/sector_record.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ezmap {

void add_sectors(Record& record, const std::optional<SectorGrid>& grid) {
    for (const std::string_view name : right_eye_sectors) {
        const SectorValues sector = grid ? sector_named(*grid, name) : SectorValues();
        for (const SectorQuantity& quantity : sector_quantities()) {
            if (quantity.key.empty()) continue;
            std::string key = fmt::format("etdrs_{}_{}", name, quantity.key);
            std::ranges::replace(key, ' ', '_');
            record.push_back({std::move(key), number_value(sector.*quantity.value)});
        }
    }
}

}  // namespace ezmap
