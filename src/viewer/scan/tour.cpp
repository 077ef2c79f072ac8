#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/quantities.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct Step {
    const char* title;
    const char* text;
    std::optional<Line> line;
    bool sweeps = false;
};

constexpr std::array steps{
    Step{"A B-scan",
         "Below is a cross-section of a simulated retina with retinitis pigmentosa, along the "
         "yellow line on the map. Light enters from above. Each column is an A-scan, and the dip "
         "is the fovea."},
    Step{
        "ILM: the inner limiting membrane",
        "The retina's surface. Under it lie the nerve fibres and ganglion cells, which the disease "
        "largely spares.",
        Line::ilm},
    Step{"dINL: the far edge of the inner nuclear layer",
         "Everything between this line and the pigment epithelium belongs to photoreceptors and "
         "their synapses. See how thin that becomes away from the centre.",
         Line::dinl},
    Step{"EZ: the ellipsoid zone",
         "This bright band is made by the mitochondria of living photoreceptors. Where it sinks "
         "into the band below, useful vision ends.",
         Line::ez},
    Step{
        "pRPE: the top of the pigment epithelium",
        "The gap from the EZ down to this line holds the outer segments, which catch the light. An "
        "A-scan has EZ wherever that gap is open.",
        Line::prpe},
    Step{"BM: Bruch's membrane",
         "The retina's floor, with the choroid beneath. From the ILM to here is the retina's "
         "thickness.",
         Line::bm},
    Step{"From B-scans to a map",
         "The bar under the B-scan marks the A-scans that have EZ. As the B-scan sweeps over the "
         "fundus, each bar becomes one row of the map.",
         {},
         true},
    Step{"From the map to an area",
         "Each A-scan stands for a small rectangle: its width times the distance between B-scans. "
         "Their sum is the EZ area, which clinics follow from year to year."}};

constexpr double sweep_s = 6;
void go_to(Page& page, Tour& tour, const Measurements& measured, int step) {
    tour = {step, browser::now_s()};
    if (measured.fovea) page.send([fovea = *measured.fovea](Session& s) { s.move_cursor(fovea); });
}

void sweep(Page& page, const Tour& tour, int bscans) {
    const double fraction = (browser::now_s() - tour.step_started_s) / sweep_s;
    if (fraction > 1) return;
    const double bscan = std::round((bscans - 1) * (0.5 + 0.4 * std::sin(fraction * 2 * M_PI)));
    if (bscan != page.session.bscan()) {
        page.send([bscan](Session& s) { s.move_cursor({bscan, s.cursor().column}); });
    }
    browser::request_frame(80);
}

void draw_sum(const ScanInfo& info, const Measurements& measured) {
    if (!measured.ez_area_mm2) return;
    ui::heading(fmt::format("{} A-scans × {:.1f} µm × {:.0f} µm = {}",
                            std::ranges::count(measured.map.values, EzState::present),
                            *info.um_across, *info.um_between,
                            value_text(*find_quantity("ez_area_mm2"), measured)));
}

}  // namespace

void start_tour(Page& page, ScanScreen& screen) {
    page.send([&screen](Session& s) {
        s.opening.open_simulated("moderate");
        screen.map.layer = 0;
        screen.tour = {0};
    });
}

bool draw_tour(Page& page, const ScanView& scan, Tour& tour) {
    std::optional<int>& current = tour.step;
    const Measurements* measured = scan.measured();
    if (!current || !measured || page.session.analysis()) return false;
    if (!scan.info.simulated) {
        current.reset();
        return false;
    }
    const int index = *current;
    const bool last = index + 1 == steps.size();
    if (ui::primary_button(last ? "Finish###next" : "Next###next"))
        go_to(page, tour, *measured, index + 1);
    ImGui::SameLine();
    ImGui::BeginDisabled(index == 0);
    if (ImGui::Button("Back")) go_to(page, tour, *measured, index - 1);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("End the tour") || current == steps.size()) current.reset();
    ImGui::SameLine();
    ui::label(fmt::format("{} of {}", index + 1, steps.size()), ui::palette().muted);

    ImGui::Spacing();
    ui::heading(steps[index].title);
    ui::text(steps[index].text);
    if (last) draw_sum(scan.info, *measured);
    if (steps[index].sweeps && current == index) sweep(page, tour, scan.info.bscans);
    return true;
}

void draw_tour_marks(const Tour& tour, const ui::Pane& pane, const GradedBScan& graded) {
    if (!tour.step || !steps.at(*tour.step).line) return;
    const Line line = *steps.at(*tour.step).line;
    std::vector<float> rows = graded.line(line);
    for (std::size_t column = 0; column < rows.size(); ++column) {
        if (line == Line::ez && graded.ez[column] != EzState::present) rows[column] = NAN;
    }
    draw_line(pane, rows, ui::image_cursor, ui::em(0.2F));
    const std::size_t column = rows.size() * 45 / 100;
    if (std::isnan(rows[column])) return;
    const ImVec2 tip = pane.on_screen({static_cast<double>(column), rows[column]});
    const ImVec2 tail{tip.x - ui::em(2), std::min(tip.y + ui::em(line == Line::ilm ? -1.5F : 2.5F),
                                                  pane.max.y - ui::em(1.25F))};
    ImGui::GetWindowDrawList()->AddLine(tail, tip, ui::image_cursor, ui::em(0.125F));
    ui::caption(tail, {1, 0.5F}, name_of(line), ui::image_cursor);
}

}  // namespace ezmap
