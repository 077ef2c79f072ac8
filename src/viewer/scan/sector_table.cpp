#include <fmt/format.h>

#include "measure/quantities.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

void draw_sector_table(Page& /*page*/, const ScanView& scan, ScanScreen& screen) {
    auto& [revision, grid] = screen.sectors;
    if (scan.measured() && std::exchange(revision, scan.shown->revision) != scan.shown->revision) {
        grid = measure_sectors(scan.info, *scan.shown->content, *scan.measured());
    }
    if (!scan.measured() || !grid) {
        ui::muted("ETDRS sectors need a finished grading of a raster scan whose scale is known.");
        return;
    }
    const auto columns = sector_quantities();
    ui::begin_wide("sectors", ImGui::GetContentRegionAvail().x,
                   ui::em(7.5F + 4.25F * static_cast<float>(columns.size())));
    if (!ImGui::BeginTable("sectors", static_cast<int>(columns.size()) + 1,
                           ImGuiTableFlags_RowBg)) {
        ui::end_wide();
        return;
    }
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, ui::em(6.75F));
    ImGui::TableNextColumn();
    ui::muted("ETDRS sector\n" + scan.shown->name);
    for (const SectorQuantity& column : columns) {
        ImGui::TableNextColumn();
        ui::muted(fmt::format("{}\n{}", column.short_label, column.unit));
    }
    for (const SectorValues& sector : *grid) {
        ImGui::TableNextColumn();
        ui::text(sector.name);
        for (const SectorQuantity& column : columns) {
            ImGui::TableNextColumn();
            ui::text(column.text(sector));
        }
    }
    ImGui::EndTable();
    ui::end_wide();
    ui::muted(
        "OS: outer segments. The grid lies on the fovea. A sector that the scan does not cover has "
        "no values.");
}

}  // namespace ezmap
