#include "viewer/ui/plot_view.hpp"

#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "report/drawing/plot_svg.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/ui/context.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap::ui {
namespace {

using Kind = Series::Kind;

constexpr float band_opacity = 0.13F;

ImVec4 faded(ImU32 colour, float opacity) {
    ImVec4 parts = ImGui::ColorConvertU32ToFloat4(colour);
    parts.w = opacity;
    return parts;
}

float stroke_of(const Series& series) {
    return std::max(1.F, em() / 10 * static_cast<float>(series.weight));
}

void draw_dashes(ImDrawList& draw, const std::vector<ImVec2>& path, ImU32 colour, float stroke) {
    const float dash = em(0.4F);
    const float period = em(0.7F);
    float start = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
        const ImVec2 step = path[i] - path[i - 1];
        const float length = std::hypot(step.x, step.y);
        if (!(length > 0 && length < 1e5F)) continue;
        for (int n = static_cast<int>(start / period); n * period < start + length; ++n) {
            const float from = std::max(0.F, n * period - start) / length;
            const float to = std::min(length, n * period + dash - start) / length;
            if (to <= from) continue;
            draw.AddLine(path[i - 1] + step * from, path[i - 1] + step * to, colour, stroke);
        }
        start += length;
    }
}

void draw_series(const Series& series) {
    if (series.points.empty()) return;
    const ImU32 colour = colour_of(series.ink);
    const Point& first = series.points.front();
    const int count = static_cast<int>(series.points.size());
    ImGui::PushID(&series);
    if (series.kind == Kind::points) {
        constexpr std::array markers{ImPlotMarker_Circle, ImPlotMarker_Square, ImPlotMarker_Up,
                                     ImPlotMarker_Diamond};
        // Outlines cost most of the time, and in a crowd they cannot be seen.
        ImPlot::SetNextMarkerStyle(markers.at(series.marker % markers.size()),
                                   em() / 5 * static_cast<float>(series.weight),
                                   faded(colour, 0.6F), 1, faded(colour, count < 2000 ? 1 : 0));
        ImPlot::PlotScatter("##", &first.x, &first.y, count, 0, 0, sizeof(Point));
    } else if (series.kind == Kind::line || series.kind == Kind::segments) {
        ImPlot::SetNextLineStyle(faded(colour, 1), stroke_of(series));
        ImPlot::PlotLine("##", &first.x, &first.y, count,
                         series.kind == Kind::segments ? ImPlotLineFlags_Segments : 0, 0,
                         sizeof(Point));
    } else {
        std::vector<ImVec2> path;
        path.reserve(count);
        for (const Point point : series.points) {
            path.push_back(ImPlot::PlotToPixels(point.x, point.y));
        }
        ImDrawList& draw = *ImPlot::GetPlotDrawList();
        if (series.kind == Kind::dashes) draw_dashes(draw, path, colour, stroke_of(series));
        if (series.kind == Kind::band) {
            draw.AddRectFilled(path[0], path[1], ImGui::GetColorU32(faded(colour, band_opacity)));
        }
    }
    ImGui::PopID();
}

void draw_label(const PlotLabel& label) {
    const ImVec2 size = ImGui::CalcTextSize(label.text.c_str());
    const ImVec2 corner =
        ImFloor(ImPlot::PlotToPixels(label.at.x, label.at.y) - size - ImVec2(em(0.25F), 2));
    ImDrawList& draw = *ImPlot::GetPlotDrawList();
    draw.AddRectFilled(corner, corner + size, ImGui::GetColorU32(faded(palette().panel, 0.6F)));
    draw.AddText(corner, colour_of(label.ink), label.text.c_str());
}

void set_up_axis(ImAxis which, const Axis& axis, float room, bool grid) {
    const bool fits = ImGui::CalcTextSize(axis.label.c_str()).x <= room;
    const std::string& label = fits || axis.short_label.empty() ? axis.label : axis.short_label;
    ImPlot::SetupAxis(which, safe_label(label).c_str(), grid ? 0 : ImPlotAxisFlags_NoGridLines);
    ImPlot::SetupAxisScale(which, axis.log ? ImPlotScale_Log10 : ImPlotScale_Linear);
    ImPlot::SetupAxisLimits(which, axis.min, axis.max, ImPlotCond_Always);

    float widest = em();
    for (const Tick& tick : axis.ticks) {
        if (which == ImAxis_X1) widest = std::max(widest, ImGui::CalcTextSize(tick.text.c_str()).x);
    }
    const bool crowded = (widest + em(0.5F)) * axis.ticks.size() > room - em(3);
    std::vector<double> values;
    std::vector<const char*> texts;
    for (const Tick& tick : axis.ticks) {
        texts.push_back(crowded && values.size() % 2 == 1 ? " " : tick.text.c_str());
        values.push_back(tick.value);
    }
    ImPlot::SetupAxisTicks(which, values.data(), static_cast<int>(values.size()), texts.data());
}

/// Rings the point that is nearest to the pointer, if one is near.
std::optional<PlotItem> mark_nearest(const Plot& plot) {
    std::optional<PlotItem> nearest;
    ImVec2 place;
    float least = em(0.75F) * em(0.75F);
    for (const Series& series : plot.series) {
        for (std::size_t i = 0; i < series.items.size(); ++i) {
            const ImVec2 at = ImPlot::PlotToPixels(series.points[i].x, series.points[i].y);
            if (const float distance = ImLengthSqr(at - ImGui::GetMousePos()); distance < least) {
                least = distance;
                place = at;
                nearest = {series.source, series.items[i]};
            }
        }
    }
    if (nearest)
        ImPlot::GetPlotDrawList()->AddCircle(place, em(0.45F), palette().text, 0, em() / 9);
    return nearest;
}

void draw_swatch(const Series& series) {
    const ImVec2 size{em(1.125F), ImGui::GetTextLineHeight()};
    const ImVec2 centre = ImGui::GetCursorScreenPos() + size / 2;
    const ImVec2 half{size.x / 2, 0};
    const ImU32 colour = colour_of(series.ink);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    ImGui::Dummy(size);
    if (series.kind == Kind::points) {
        // A circle, a square, a triangle and a diamond.
        constexpr std::array<std::pair<int, float>, 4> shapes{
            {{16, 0}, {4, IM_PI / 4}, {3, -IM_PI / 2}, {4, 0}}};
        const auto [corners, turn] = shapes.at(series.marker % shapes.size());
        draw.PathArcTo(centre, em(0.33F), turn, turn + 2 * IM_PI * (corners - 1) / corners,
                       corners - 1);
        draw.PathFillConvex(colour);
    } else if (series.kind == Kind::band || series.kind == Kind::key) {
        const ImVec2 reach{half.x, em(0.33F)};
        const float opacity = series.kind == Kind::band ? 2 * band_opacity : 1;
        draw.AddRectFilled(centre - reach, centre + reach,
                           ImGui::GetColorU32(faded(colour, opacity)));
    } else if (series.kind == Kind::dashes) {
        draw_dashes(draw, {centre - half, centre + half}, colour, stroke_of(series));
    } else {
        draw.AddLine(centre - half, centre + half, colour, 1.5F * stroke_of(series));
    }
}

float key_width(const Series& series) {
    return series.legend.empty() ? 0 : em(1.5F) + ImGui::CalcTextSize(series.legend.c_str()).x;
}

void draw_legend(const Plot& plot, bool as_column) {
    bool first = true;
    for (const Series& series : plot.series) {
        if (series.legend.empty()) continue;
        if (!std::exchange(first, false) && !as_column) {
            ImGui::SameLine(0, em(0.75F));
            if (ImGui::GetContentRegionAvail().x < key_width(series)) ImGui::NewLine();
        }
        draw_swatch(series);
        ImGui::SameLine(0, em(0.3F));
        muted(series.legend);
    }
}

float captions_height(const Plot& plot, float width) {
    float height = 0;
    for (const std::string& caption : plot.captions) {
        height += ImGui::CalcTextSize(caption.c_str(), nullptr, false, width).y +
                  ImGui::GetStyle().ItemSpacing.y;
    }
    return height;
}

}  // namespace

ImU32 colour_of(Ink ink) {
    const bool on_light = (palette().panel & 255U) > 127;
    const std::uint32_t rgb = on_light ? ink.on_paper : ink.on_screen;
    return IM_COL32(rgb >> 16U, rgb >> 8U & 255U, rgb & 255U, 255);
}

void PlotView::show(Plot plot) {
    plot_ = std::move(plot);
    backdrop_.reset();
}

void PlotView::draw_title(const PlotOptions& options) const {
    const float right = ImGui::GetContentRegionMax().x - button_width("Save");
    if (options.draw_title) {
        options.draw_title();
    } else {
        ImGui::AlignTextToFramePadding();
        ImGui::PushTextWrapPos(right);
        heading(plot_.title);
        ImGui::PopTextWrapPos();
    }
    if (!plot_.message.empty()) return;
    ImGui::SameLine(right);
    const std::string name = "Save###" + plot_.file_stem;
    if (!begin_menu_button(name.c_str())) {
        announce_name("Save the " + plot_.file_stem + " plot");
        return;
    }
    for (const bool as_png : {false, true}) {
        if (!ImGui::MenuItem(as_png ? "As PNG" : "As SVG")) continue;
        context().downloads.push_back(svg_download(plot_.file_stem, plot_svg(plot_), as_png));
    }
    ImGui::EndPopup();
}

void PlotView::draw_backdrop() {
    const Backdrop& picture = plot_.backdrop;
    if (picture.rgba.empty()) return;
    if (!backdrop_) backdrop_ = std::make_unique<gl::Texture>();
    if (!backdrop_->holds(1)) {
        backdrop_->upload(1, gl::Texture::Format::rgba, picture.width, picture.height,
                          picture.rgba.data(), true);
    }
    ImPlot::PlotImage("##backdrop", backdrop_->id(), {plot_.x.min, plot_.y.min},
                      {plot_.x.max, plot_.y.max});
}

PlotClick PlotView::draw_axes(ImVec2 size, const PlotOptions& options) {
    if (plot_.square) {
        const float side = std::min(size.x - around_area_.x, size.y - around_area_.y);
        size = ImVec2(side, side) + around_area_;
    }
    size = ImFloor(ImMax(size, {em(8), em(8)}));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(em(0.25F), em(0.25F)));
    ImPlot::PushStyleVar(ImPlotStyleVar_LabelPadding, ImVec2(em(0.3F), em(0.2F)));
    ImPlot::PushStyleVar(ImPlotStyleVar_PlotMinSize, ImVec2(1, 1));
    ImPlot::PushStyleColor(ImPlotCol_PlotBg, faded(palette().window, 0.35F));
    ImPlot::PushStyleColor(ImPlotCol_AxisGrid, faded(palette().muted, 0.6F));
    const bool visible = ImPlot::BeginPlot(
        "##axes", size,
        ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame | ImPlotFlags_NoChild);
    PlotClick click;
    if (visible) {
        set_up_axis(ImAxis_X1, plot_.x, size.x - em(3), plot_.backdrop.rgba.empty());
        set_up_axis(ImAxis_Y1, plot_.y, size.y - em(2), plot_.backdrop.rgba.empty());
        ImPlot::PushPlotClipRect();
        draw_backdrop();
        std::ranges::for_each(plot_.series, draw_series);
        std::ranges::for_each(options.marks, draw_series);
        std::ranges::for_each(plot_.labels, draw_label);

        const ImVec2 area = ImMax(ImPlot::GetPlotSize(), {1, 1});
        ImGui::SetCursorScreenPos(ImPlot::GetPlotPos());
        const bool clicked = ImGui::InvisibleButton("##_area", area);
        announce_as_image(plot_.title);
        const auto nearest = ImGui::IsItemHovered() ? mark_nearest(plot_) : std::nullopt;
        if (clicked && ImGui::IsItemHovered()) {
            const ImPlotPoint at = ImPlot::GetPlotMousePos();
            click = {nearest, Point{at.x, at.y}};
        }
        ImPlot::PopPlotClipRect();
        if (nearest && options.describe) tooltip(options.describe(*nearest));
        if (nearest && options.points_open) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        ImPlot::EndPlot();

        const ImVec2 around = ImFloor(size - area);
        if (ImLengthSqr(std::exchange(around_area_, around) - around) > 2) browser::request_frame();
        ImGui::SetCursorScreenPos(corner);
        ImGui::Dummy(size);
    }
    ImPlot::PopStyleColor(2);
    ImPlot::PopStyleVar(3);
    return click;
}

PlotClick PlotView::draw(ImVec2 size, const PlotOptions& options) {
    PlotClick click;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, em(0.125F)});
    ImGui::BeginChild(("plot " + plot_.file_stem).c_str(), size, 0,
                      ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoScrollbar);
    draw_title(options);
    if (!plot_.message.empty()) {
        muted(plot_.message);
    } else {
        const ImVec2 whole = ImGui::GetContentRegionAvail();
        const float below = options.captions ? captions_height(plot_, whole.x) : 0;
        float legend_width = 0;
        for (const Series& each : plot_.series)
            legend_width = std::max(legend_width, key_width(each));
        // Beside a square, the legend takes none of its height.
        const bool beside = plot_.square && whole.x - legend_width > 0.9F * (whole.y - below);
        if (!beside) draw_legend(plot_, false);
        click = draw_axes(
            ImGui::GetContentRegionAvail() - ImVec2(beside ? legend_width + em(0.5F) : 0, below),
            options);
        if (beside) {
            ImGui::SameLine();
            ImGui::BeginGroup();
            draw_legend(plot_, true);
            ImGui::EndGroup();
        }
        if (options.captions)
            for (const std::string& caption : plot_.captions) muted(caption);
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    return click;
}

}  // namespace ezmap::ui
