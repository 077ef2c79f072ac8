#include <fmt/format.h>

#include <algorithm>

#include "measure/quantities.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

constexpr std::size_t columns_per_table = 5;

/// Without the columns in which no sector has a value.
void draw_columns(const char* id, const SectorGrid& grid, std::span<const SectorQuantity> all,
                  const std::string& grading) {
    std::vector<SectorQuantity> columns(all.begin(), all.end());
    std::erase_if(columns, [&](const SectorQuantity& column) {
        return std::ranges::none_of(
            grid, [&](const SectorValues& sector) { return (sector.*column.value).has_value(); });
    });
    if (columns.empty()) return;
    const int count = static_cast<int>(columns.size());
    ui::begin_wide(id, ImGui::GetContentRegionAvail().x, ui::em(7.5F + 3.75F * count));
    if (!ImGui::BeginTable(id, count + 1,
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchSame)) {
        ui::end_wide();
        return;
    }
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, ui::em(6.75F));
    ImGui::TableNextColumn();
    ui::muted("ETDRS sector\n" + grading);
    for (const SectorQuantity& column : columns) {
        ImGui::TableNextColumn();
        ui::muted(fmt::format("{}\n{}", column.short_label, column.unit));
    }
    for (const SectorValues& sector : grid) {
        ImGui::TableNextColumn();
        ui::text(sector.name);
        for (const SectorQuantity& column : columns) {
            ImGui::TableNextColumn();
            ui::text(column.text(sector));
        }
    }
    ImGui::EndTable();
    ui::end_wide();
}

}  // namespace

void draw_sector_table(Page& /*page*/, const ScanView& scan, ScanScreen& screen) {
    auto& [revision, grid] = screen.sectors;
    if (scan.measured() && std::exchange(revision, scan.shown->revision) != scan.shown->revision) {
        grid = measure_sectors(scan.info, *scan.shown->content, *scan.measured());
    }
    if (!scan.measured() || !grid) {
        ui::muted("ETDRS sectors need a finished grading of a raster scan whose scale is known.");
        return;
    }
    const Measurements& measured = *scan.measured();
    // Under the results, they have just been said.
    if (screen.side_tab != 0) {
        for (const Flag flag : measured.flags) ui::warning(sentence_of(flag));
    }
    draw_columns("sectors", *grid, sector_quantities().first(columns_per_table), scan.shown->name);
    draw_columns("more", *grid, sector_quantities().subspan(columns_per_table), scan.shown->name);
    ui::muted(fmt::format(
        "The grid lies on {}. A sector that the scan does not cover has no values. OS: outer "
        "segments. ONL: outer nuclear thickness. ≤ 20 µm: from EZ to pRPE.",
        measured.has(Flag::fovea_not_found) ? "the centre of the scan" : "the fovea"));
}

}  // namespace ezmap
