#include <fmt/format.h>

#include <array>

#include "measure/retina/sectors.hpp"
#include "viewer/scan/scan_screen.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct Column {
    const char* name;
    const char* unit;
    std::optional<double> SectorValues::* value;
    int decimals;
};

constexpr std::array columns{Column{"EZ area", "mm²", &SectorValues::ez_area_mm2, 2},
                             Column{"OS", "µm", &SectorValues::os_thickness_um, 1},
                             Column{"OS", "mm³", &SectorValues::os_volume_mm3, 4},
                             Column{"Retina", "µm", &SectorValues::retinal_thickness_um, 0},
                             Column{"Retina", "mm³", &SectorValues::retinal_volume_mm3, 3}};

const std::optional<SectorGrid>& sectors_of(const StudyScan& scan, const Measurements& measured) {
    static std::optional<SectorGrid> grid;
    static std::uint64_t revision = 0;
    const NamedGrading& shown = *scan.shown_grading();
    if (std::exchange(revision, shown.revision) != shown.revision) {
        grid = measure_sectors(scan.info, shown.grading, measured);
    }
    return grid;
}

}  // namespace

void draw_sector_table(Workspace& workspace) {
    const StudyScan& scan = *workspace.scan();
    const Measurements* measured = workspace.measurements(scan);
    if (!measured || !sectors_of(scan, *measured)) {
        ui::muted("ETDRS sectors need a finished grading of a raster scan whose scale is known.");
        return;
    }
    if (!ImGui::BeginTable("sectors", columns.size() + 1, ImGuiTableFlags_RowBg)) return;
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, ui::em(6.75F));
    ImGui::TableNextColumn();
    ui::muted("ETDRS sector");
    for (const Column& column : columns) {
        ImGui::TableNextColumn();
        ui::muted(fmt::format("{}\n{}", column.name, column.unit));
    }
    for (const SectorValues& sector : *sectors_of(scan, *measured)) {
        ImGui::TableNextColumn();
        ui::text(sector.name);
        for (const Column& column : columns) {
            ImGui::TableNextColumn();
            const auto& value = sector.*column.value;
            ui::text(value ? fmt::format("{:.{}f}", *value, column.decimals) : "–");
        }
    }
    ImGui::EndTable();
    ui::muted(
        "OS: outer segments. The grid lies on the fovea. A sector that the scan does not cover has "
        "no values.");
}

}  // namespace ezmap
