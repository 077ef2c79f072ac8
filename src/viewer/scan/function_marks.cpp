#include <algorithm>
#include <cmath>
#include <vector>

#include "report/function/function_report.hpp"
#include "scan/geometry.hpp"
#include "viewer/common/legend.hpp"
#include "viewer/scan/function_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

constexpr ImU32 fixation_colour = IM_COL32(230, 140, 195, 255);
constexpr ImU32 unseen_colour = IM_COL32(255, 130, 50, 255);

const StructureFunction* shown_function(const Session& session) {
    const Overlaying::Laid* laid = session.overlays.laid();
    return laid && session.overlays.shows_points ? &laid->function : nullptr;
}

/// Its size tells the sensitivity as its colour does, and an unseen one is a cross.
void draw_mark(ImVec2 at, const TestPoint& point) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (point.seen()) {
        const float radius =
            ui::em(0.14F + 0.17F * static_cast<float>(point.threshold_db / sensitivity_bar.high));
        draw.AddCircleFilled(at, radius + ui::em(0.07F), ui::image_text, 16);
        draw.AddCircleFilled(at, radius, screen_colour(colour_of(point)), 16);
        return;
    }
    const float arm = ui::em(0.2F);
    for (const ImU32 colour : {IM_COL32_BLACK, unseen_colour}) {
        for (const ImVec2 way : {ImVec2(arm, arm), ImVec2(arm, -arm)})
            draw.AddLine(at - way, at + way, colour, ui::em(colour == unseen_colour ? 0.1F : 0.2F));
    }
}

/// Below each point that has room: more come as the map is zoomed.
void draw_numbers(const StructureFunction& function, const ui::Pane& pane) {
    constexpr float size_em = 0.72F;
    std::vector<ImVec2> centres(function.points.size());
    std::ranges::transform(function.points, centres.begin(),
                           [&](const PointOnScan& point) { return pane.on_screen(point.map_mm); });
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    for (std::size_t i = 0; i < centres.size(); ++i) {
        const auto is_in_the_way = [&](const ImVec2& other) {
            const ImVec2 apart = other - centres[i];
            return &other != &centres[i] && std::abs(apart.x) < ui::em(0.85F) &&
                   std::abs(apart.y) < ui::em(1.25F);
        };
        const TestPoint& test = function.points[i].test;
        if (!test.seen() || std::ranges::any_of(centres, is_in_the_way)) continue;
        const std::string text = threshold_text(test);
        const ImVec2 corner =
            centres[i] + ImVec2(-ImGui::CalcTextSize(text.c_str()).x * size_em / 2, ui::em(0.3F));
        draw.AddText(ui::fonts().strong, ui::em(size_em), corner + ImVec2(1, 1), IM_COL32_BLACK,
                     text.c_str());
        draw.AddText(ui::fonts().strong, ui::em(size_em), corner, ui::image_text, text.c_str());
    }
}

void draw_key(const ui::Pane& pane, bool has_fixation) {
    ImVec2 at{pane.max.x - ui::em(0.75F), pane.min.y + ui::em(0.8F)};
    const auto name = [&](const std::string& words) {
        ui::caption(at - ImVec2(ui::em(0.5F), 0), {1, 0.5F}, words);
        at.y += ui::em(1.2F);
    };
    for (const double db : {36., 18., 0., TestPoint::unseen_db}) {
        const TestPoint point{.threshold_db = db};
        draw_mark(at, point);
        name(point.seen() ? threshold_text(point) + " dB" : "Not seen");
    }
    if (!has_fixation) return;
    ImGui::GetWindowDrawList()->AddCircleFilled(at, ui::em(0.12F), fixation_colour);
    name("Fixation");
}

}  // namespace

std::optional<std::size_t> point_under_pointer(const Session& session, const ui::Pane& pane) {
    const StructureFunction* function = shown_function(session);
    if (!function) return std::nullopt;
    const auto mm_to = [&](const PointOnScan& point) {
        return length(point.map_mm - pane.pointer);
    };
    const auto nearest = std::ranges::min_element(function->points, {}, mm_to);
    if (mm_to(*nearest) > std::max(nearest->radius_mm, ui::em(0.75F) / pane.scale().x))
        return std::nullopt;
    return nearest - function->points.begin();
}

void draw_points_on_map(const Session& session, const ui::Pane& pane) {
    const StructureFunction* function = shown_function(session);
    if (!function) return;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 dot{ui::em(0.06F), ui::em(0.06F)};
    for (const Point place_mm : function->fixation_cloud_mm) {
        const ImVec2 at = pane.on_screen(place_mm);
        draw.AddRectFilled(at - dot, at + dot, fixation_colour);
    }
    for (const PointOnScan& point : function->points) {
        const ImVec2 at = pane.on_screen(point.map_mm);
        const auto footprint = static_cast<float>(point.radius_mm * pane.scale().x);
        if (footprint > ui::em(0.45F)) draw.AddCircle(at, footprint, ui::image_text, 32);
        draw_mark(at, point.test);
    }
    draw_numbers(*function, pane);
    draw_key(pane, !function->fixation_cloud_mm.empty());
    if (const auto index = pane.hovered ? point_under_pointer(session, pane) : std::nullopt) {
        ui::caption({(pane.min.x + pane.max.x) / 2, pane.max.y - ui::em(1.75F)}, {0.5F, 1},
                    point_text(function->points[*index]));
    }
}

void draw_footprints(const Session& session, const ScanInfo& info, const ui::Pane& pane) {
    const StructureFunction* function = shown_function(session);
    if (!function) return;
    const ScanGeometry geometry(info);
    const PointOnScan* chosen = session.overlays.point_at_cursor();
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    for (const PointOnScan& point : function->points) {
        if (!point.on_scan || std::lround(point.on_scan->bscan) != session.bscan()) continue;
        const double half_columns = point.radius_mm / geometry.column_mm();
        const float left = pane.on_screen({point.on_scan->column - half_columns, 0}).x;
        const float right = pane.on_screen({point.on_scan->column + half_columns, 0}).x;
        const ImVec2 top{(left + right) / 2, pane.min.y + ui::em(2.25F)};
        draw.AddRectFilled({left, top.y}, {right, pane.max.y}, IM_COL32(255, 255, 255, 26));
        draw_mark(top, point.test);
        if (&point == chosen) draw.AddRect({left, top.y}, {right, pane.max.y}, ui::image_cursor);
        ui::caption(top + ImVec2(ui::em(0.5F), 0), {0, 0.5F},
                    &point == chosen ? point_text(point) : threshold_text(point.test));
    }
}

}  // namespace ezmap
