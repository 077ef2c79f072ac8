#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/quantities.hpp"
#include "queue/simulated_file.hpp"
#include "simulate/teaching_cases.hpp"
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
         "The grey image is a cross-section of a simulated retina with retinitis pigmentosa, along "
         "the "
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

constexpr std::string_view toured_case = "moderate";
constexpr double sweep_s = 6;

void go_to(Page& page, Tour& tour, const Measurements& measured, int step) {
    tour.step = step;
    tour.step_started_s = browser::now_s();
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

/// With as many decimals as it takes for the sum, worked as shown, to give the area as shown.
std::string sum_text(const ScanInfo& info, const Measurements& measured) {
    constexpr int most_decimals = 5;
    const auto count = std::ranges::count(measured.map.values, EzState::present);
    const auto rounded = [](double value, int decimals) {
        return std::round(value * std::pow(10, decimals)) / std::pow(10, decimals);
    };
    for (int decimals = 1;; ++decimals) {
        const double across_um = rounded(*info.um_across, decimals);
        const double between_um = rounded(*info.um_between, decimals);
        const double sum_mm2 = static_cast<double>(count) * across_um * between_um / 1e6;
        const bool agrees = rounded(sum_mm2, 2) == rounded(*measured.ez_area_mm2, 2);
        if (!agrees && decimals < most_decimals) continue;
        return fmt::format("{} A-scans × {} µm × {} µm {} {}", count, across_um, between_um,
                           agrees ? "=" : "≈", value_text(*find_quantity("ez_area_mm2"), measured));
    }
}

bool is_toured(const ScanView& scan) {
    const auto visit = teaching_visit(scan.info);
    return visit && visit->of->name == toured_case;
}

void draw_buttons(Page& page, Tour& tour, const Measurements& measured, int index) {
    const bool last = index + 1 == steps.size();
    if (ui::primary_button(last ? "Finish###next" : "Next###next"))
        go_to(page, tour, measured, index + 1);
    ImGui::SameLine();
    ImGui::BeginDisabled(index == 0);
    if (ImGui::Button("Back")) go_to(page, tour, measured, index - 1);
    ImGui::EndDisabled();
    ui::same_line_if_room(ui::button_width("End the tour"));
    if (ImGui::Button("End the tour") || tour.step == steps.size()) {
        tour = {};
        page.send([](Session& s) { s.announce("The tour has ended."); });
    }
    ImGui::SameLine();
    ui::label(fmt::format("{} of {}", index + 1, steps.size()), ui::palette().muted);
}

}  // namespace

void start_tour(Page& page, ScanScreen& screen) {
    page.send([&screen](Session& s) {
        s.opening.open_simulated(toured_case);
        screen.map.layer = 0;
        screen.tour = {.step = 0};
    });
}

void end_tour_elsewhere(const Session& session, const ScanView& scan, Tour& tour) {
    // Until its first words, the tour's own eye may still be on its way.
    const bool is_opening = tour.announced_step < 0 && session.analysis();
    if (tour.step && !is_opening && !is_toured(scan)) tour = {};
}

bool draw_tour(Page& page, const ScanView& scan, Tour& tour) {
    const Measurements* measured = scan.measured();
    if (!tour.step || !measured || !is_toured(scan) || page.session.analysis()) return false;
    const int index = *tour.step;
    const Step& step = steps.at(index);
    const bool has_sum = index + 1 == steps.size() && measured->ez_area_mm2;
    const std::string sum = has_sum ? sum_text(scan.info, *measured) : "";
    if (std::exchange(tour.announced_step, index) != index) {
        page.send(
            [words = fmt::format("Tour, {} of {}. {}. {} {}", index + 1, steps.size(), step.title,
                                 step.text, sum)](Session& s) { s.announce(words); });
    }
    draw_buttons(page, tour, *measured, index);
    ImGui::Spacing();
    ui::heading(step.title);
    ui::text(step.text);
    if (has_sum) ui::heading(sum);
    if (step.sweeps && tour.step == index) sweep(page, tour, scan.info.bscans);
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
