#include "viewer/common/bscan_pane.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/common/legend.hpp"
#include "viewer/gl/program.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

ui::Content content_of(const Session& session, const ScanView& scan, BScanView& view) {
    const ScanInfo& info = scan.info;
    if (std::exchange(view.framed_scan, scan.id) != scan.id) {
        view.pan_zoom = {};
        view.retina_rows.reset();
    }
    if (!view.retina_rows) view.retina_rows = session.retina_rows(scan);
    const Point rows = view.retina_rows.value_or(Point{0.1 * info.height, 0.75 * info.height});
    // Clinicians read B-scans with depth stretched up to about three times.
    const double true_stretch = info.um_deep && info.um_across ? *info.um_deep / *info.um_across
                                                               : 0.25 * info.width / info.height;
    return {.min = {0, rows.x},
            .max = {1. * info.width, rows.y},
            .least_stretch = 1.3 * true_stretch,
            .most_stretch = 3.5 * true_stretch};
}

void draw_image(const ui::Pane& pane, const Image& image, BScanView& view, std::uint64_t key) {
    if (!view.texture.holds(key)) {
        view.texture.upload(key, gl::Texture::Format::grey, image.width, image.height,
                            image.pixels.data(), true);
    }
    gl::begin_shading(gl::Shader::bscan, {view.level, view.window, 0, 0});
    ImGui::GetWindowDrawList()->AddImage(view.texture.id(), pane.on_screen({0, 0}),
                                         pane.on_screen({1. * image.width, 1. * image.height}));
    gl::end_shading();
}

}  // namespace

ui::Pane begin_bscan_pane(const Session& session, const ScanView& scan, int bscan, BScanView& view,
                          const char* name, ImVec2 size, bool left_drag_pans, const Image* held) {
    const ui::Content content = content_of(session, scan, view);
    const ui::Pane pane = ui::begin_pane(name, size, content, view.pan_zoom, left_drag_pans);
    ui::describe_input("Right-drag", "Window and level");
    view.window = std::clamp(view.window * std::exp(-2 * pane.right_drag.x), 0.05F, 3.F);
    view.level = std::clamp(view.level + 0.6F * pane.right_drag.y, 0.F, 1.F);

    const Image& image = held ? *held : session.pixels(scan.id).bscans[bscan].image;
    if (!image.empty()) {
        draw_image(pane, image, view, gl::key_of(scan.id, bscan));
        return pane;
    }
    const char* reason = scan.awaits_images ? "Open this scan's files to see its images"
                         : held || session.has_pixels(scan.id) ? "The file lacks this B-scan"
                                                               : "Reading…";
    ui::caption({(pane.min.x + pane.max.x) / 2, pane.min.y + ui::em(2.5F)}, {0.5F, 0}, reason);
    return pane;
}

void draw_line(const ui::Pane& pane, std::span<const float> rows, ImU32 colour, float thickness,
               bool dashed) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const Affine content_from_screen = pane.screen_from_content.inverse();
    const int width = static_cast<int>(rows.size());
    const int first = std::max(0, static_cast<int>(content_from_screen({pane.min.x, 0}).x) - 1);
    const int end = std::min(width, static_cast<int>(content_from_screen({pane.max.x, 0}).x) + 2);
    // A vertex every few pixels is enough, and far cheaper to draw without a GPU.
    const int stride = std::max(1, static_cast<int>(4 / pane.scale().x));
    const auto is_drawn = [&](int column) {
        const bool in_gap = dashed && std::fmod(column * pane.scale().x, ui::em()) > ui::em(0.6F);
        return column < end && !std::isnan(rows[column]) && !in_gap;
    };
    for (int column = first; column < end; ++column) {
        if (!is_drawn(column)) continue;
        const bool starts = column == first || !is_drawn(column - 1);
        const bool ends = !is_drawn(column + 1);
        if (starts || ends || column % stride == 0) {
            draw.PathLineTo(pane.on_screen({column + 0.5, rows[column]}));
        }
        if (ends) draw.PathStroke(colour, 0, thickness);
    }
}

void draw_lines(const ui::Pane& pane, const GradedBScan& graded, std::span<const EzState> states,
                bool dashed) {
    const float thickness = ui::em() / 12;
    for (const Line line : all_lines) {
        if (line == Line::ez) continue;
        draw_line(pane, graded.line(line), screen_colour(colour_of(line)), thickness, dashed);
    }
    std::vector<float> ez = graded.line(Line::ez);
    for (std::size_t column = 0; column < ez.size(); ++column) {
        if (states[column] == EzState::absent) ez[column] = NAN;
    }
    draw_line(pane, ez, screen_colour(colour_of(Line::ez)), 1.4F * thickness, dashed);
}

void draw_ez_bar(const ui::Pane& pane, std::span<const EzState> states, int tier) {
    const float height = ui::em(0.625F);
    const float bottom = pane.max.y - height * static_cast<float>(tier);
    ImGui::GetWindowDrawList()->AddRectFilled({pane.min.x, bottom - height}, {pane.max.x, bottom},
                                              IM_COL32(24, 26, 30, 255));
    for (int first = 0, end = 0; first < std::ssize(states); first = end) {
        while (end < std::ssize(states) && states[end] == states[first]) ++end;
        const float left = std::max(pane.min.x, pane.on_screen({1. * first, 0}).x);
        const float right = std::min(pane.max.x, pane.on_screen({1. * end, 0}).x);
        if (right < left) continue;
        draw_swatch({left, bottom - height + 1}, {std::max(right, left + 1), bottom},
                    style_of(states[first]));
    }
}

void draw_line_names(const ui::Pane& pane) {
    ImVec2 corner{pane.max.x - ui::em(0.375F), pane.min.y + ui::em(0.375F)};
    for (const Line line : all_lines) {
        ui::caption(corner, {1, 0}, name_of(line), screen_colour(colour_of(line)));
        corner.y += ui::em(1.3F);
    }
}

void draw_bscan_scale(const ui::Pane& pane, const ScanInfo& info) {
    ui::Pane above_bars = pane;
    above_bars.max.y -= ui::em(1.25F);
    ui::scale_bars(above_bars, {info.um_across ? pane.scale().x / *info.um_across : 0,
                                info.um_deep ? pane.scale().y / *info.um_deep : 0});
}

}  // namespace ezmap
