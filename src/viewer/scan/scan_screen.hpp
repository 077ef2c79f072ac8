#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "measure/retina/sectors.hpp"
#include "viewer/common/bscan_pane.hpp"
#include "viewer/common/map_pane.hpp"
#include "viewer/common/page.hpp"
#include "viewer/common/trend_view.hpp"
#include "viewer/gl/surface.hpp"
#include "viewer/scan/caliper.hpp"
#include "viewer/scan/function_view.hpp"
#include "viewer/ui/plot_view.hpp"

// The selected scan: its map and results above its B-scan.
namespace ezmap {

struct SurfacePane {
    gl::Surface surface;
    gl::Surface::View view{.turn_rad = 0.5F, .tilt_rad = 1.05F};
    ui::PanZoom pan_zoom;
    bool cleaned = true;
    bool is_being_saved = false;  ///< It then has no hint.
};

struct MapPanel {
    MapView view;
    int layer = 0;  ///< The EZ map, each of `map_layers`, the 3D surface, or nothing.
    bool shows_grid = false;
    Caliper caliper;
    std::array<RegionLayer, 3> regions;
    std::array<RegionLayer, 4> differences;
    RegionLayer outline;
    gl::Texture values;
    bool has_values = false;
    SurfacePane surface;
    /// The corners of the 3D view on the screen, if the last frame drew it.
    std::optional<std::pair<ImVec2, ImVec2>> surface_box;

    /// Null unless one of `map_layers` is chosen.
    [[nodiscard]] const MapLayer* value_layer() const;
    [[nodiscard]] bool shows_overlay() const;
};

struct BScanPanel {
    BScanView view;
    bool shows_lines = true;
    Caliper caliper;
};

/// What is typed but not yet applied.
struct DetailsForm {
    ScanId scan{};
    EnteredValues basis;
    TypedValues typed;
    std::string error;
};

struct SectorTable {
    std::uint64_t revision = 0;
    std::optional<SectorGrid> grid;
};

/// A guided tour on a simulated eye: the layers of a B-scan, and how B-scans become an area.
struct Tour {
    std::optional<int> step;
    double step_started_s = 0;
    int announced_step = -1;
};

struct PracticePanel {
    ui::PlotView bland_altman;
    std::string plotted;             ///< Which scores that is of.
    std::vector<std::string> names;  ///< Of those, with their Dice.
    Practice::Stage drawn_stage = Practice::Stage::off;
};

/// Which panel is shown, where not all fit.
struct CompactLayout {
    enum class Part : std::uint8_t { bscan, side, map };

    Part beside_bscan = Part::side;
    Part alone = Part::bscan;
    bool had_task = false;
};

struct ScanScreen {
    MapPanel map;
    BScanPanel bscan;
    DetailsForm form;
    SectorTable sectors;
    FunctionView function;
    Tour tour;
    PracticePanel practice;
    CompactLayout compact;
    int side_tab = 0;
    bool history_open = false;
    TrendView trend;
    bool trend_stands_apart = false;  ///< Otherwise it follows the results.
    /// Until their splitters are dragged, these follow from the window's size.
    std::optional<float> top_fraction;
    std::optional<float> map_fraction;
};

void draw_scan_screen(Page& page, const ScanView& scan, ScanScreen& screen);
/// What `MapPanel::layer` counts.
std::vector<std::string> map_layer_names();
/// What a reader has once their package has no scan to show. Returns whether that is so.
bool draw_package_end(Page& page, bool& save_dialog_open);
void start_tour(Page& page, ScanScreen& screen);
/// How to use the present tool; empty where none can be used.
std::string_view tool_hint(const Session& session);

}  // namespace ezmap
