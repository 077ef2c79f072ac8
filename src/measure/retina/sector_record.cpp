#include "measure/retina/sector_record.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ezmap {

std::string sector_key(std::string_view sector, const SectorQuantity& quantity) {
    std::string key = fmt::format("etdrs_{}_{}", sector, quantity.key);
    std::ranges::replace(key, ' ', '_');
    return key;
}

void add_sectors(Record& record, const std::optional<SectorGrid>& grid) {
    for (const std::string_view name : right_eye_sectors) {
        const SectorValues sector = grid ? sector_named(*grid, name) : SectorValues();
        for (const SectorQuantity& quantity : sector_quantities()) {
            if (quantity.key.empty()) continue;
            record.push_back({sector_key(name, quantity), number_value(sector.*quantity.value)});
        }
    }
}

}  // namespace ezmap
