#include <fmt/format.h>

#include <array>

#include "report/function/function_report.hpp"
#include "study/function/attachments.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/sortable_table.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

bool flowing_button(const char* name) {
    ui::same_line_if_room(ui::button_width(name));
    return ImGui::Button(name);
}

/// Returns the one that was chosen, if that changed. With `none`, that is a choice too.
template <typename Listed>
std::optional<Uid> choose_attachment(const char* name, const StudyScan& scan,
                                     const Attachment* shown, const char* none, Listed is_listed) {
    std::vector<std::string> titles;
    std::vector<Uid> uids;
    if (none) {
        titles.emplace_back(none);
        uids.emplace_back();
    }
    int chosen = 0;
    for (const Attachment& each : scan.kept.attachments) {
        if (!is_listed(each)) continue;
        if (&each == shown) chosen = static_cast<int>(uids.size());
        uids.push_back(each.uid);
        titles.push_back(
            fmt::format("{}. {}", uids.size() - (none ? 1 : 0), title_of(each.examination.get())));
    }
    if (uids.size() < 2 || !ui::named_combo(name, chosen, titles)) return std::nullopt;
    return uids.at(chosen);
}

void ask_to_remove(Page& page, const Attachment& attachment) {
    page.ask({.title = "Remove it from this scan?",
              .explanation = title_of(attachment.examination.get()) +
                             " leaves the study. Its files stay as they are.",
              .answers = {{"Remove", [uid = attachment.uid](Session& s, const std::string&) {
                               s.overlays.remove(uid);
                           }}}});
}

void draw_refused(Page& page) {
    ui::warning(title_of(page.session.overlays.intake.refused->overlay.examination.get()) +
                " was refused: its vessels do not match this scan's.");
    if (ImGui::Button("Place by landmarks…"))
        page.send([](Session& s) { s.overlays.begin_check({}); });
    if (flowing_button("Discard it"))
        page.send([](Session& s) { s.overlays.intake.refused.reset(); });
    ImGui::Separator();
}

void draw_examination_actions(Page& page, const Attachment& attachment) {
    const Overlaying& overlays = page.session.overlays;
    if (attachment.examination->has_picture) {
        if (ImGui::Button("Check the match…"))
            page.send([uid = attachment.uid](Session& s) { s.overlays.begin_check(uid); });
    } else if (ImGui::Button("Put its origin at the cursor")) {
        page.send([](Session& s) { s.overlays.put_origin_at_cursor(); });
    }
    ui::same_line_if_room(ui::button_width("Show points"));
    if (ui::toggle_button("Show points", overlays.shows_points))
        page.send([](Session& s) { s.overlays.shows_points = !s.overlays.shows_points; });
    if (flowing_button("Remove…")) ask_to_remove(page, attachment);
    draw_save_buttons(
        page, overlays.laid() != nullptr, [](const Session& s) { return s.overlays.report(); },
        [](const Session& s) { return s.overlays.csv(); });
}

void draw_pictures(Page& page, const StudyScan& scan) {
    const Attachment* shown = page.session.overlays.picture();
    const auto has_picture = [](const Attachment& each) { return static_cast<bool>(each.picture); };
    if (const auto uid =
            choose_attachment("Under the map", scan, shown, "Infrared image", has_picture))
        page.send([uid](Session& s) { s.overlays.show_picture(*uid); });
    if (shown && !shown->examination) {
        ui::text("The picture is placed " + registration_text(registration_of(*shown)) + ".");
        if (ImGui::Button("Check the picture's match…"))
            page.send([uid = shown->uid](Session& s) { s.overlays.begin_check(uid); });
        if (flowing_button("Remove the picture…")) ask_to_remove(page, *shown);
    }
    for (const Attachment& each : scan.kept.attachments) {
        if (each.examination || each.picture) continue;
        ui::muted(
            "The study was saved without a fundus picture of this scan. Open it again: it keeps "
            "its "
            "place.");
        break;
    }
}

void draw_plot(Page& page, const Overlaying::Laid& laid, FunctionView& view) {
    std::vector<std::string> titles;
    titles.reserve(laid.findings.plots.size());
    for (const Plot& plot : laid.findings.plots) titles.push_back(plot.title);
    const std::pair wanted(page.session.overlays.laid_serial(), view.plot_index);
    if (std::exchange(view.plotted, wanted) != wanted)
        view.plot.show(laid.findings.plots.at(view.plot_index));
    const ui::PlotClick click = view.plot.draw(
        {ImGui::GetContentRegionAvail().x, ui::em(17)},
        {.describe = [&](ui::PlotItem at) { return point_text(laid.function.points.at(at.item)); },
         .points_open = true,
         .draw_title =
             [&] {
                 ui::combo("Plot", view.plot_index, titles,
                           0.7F * ImGui::GetContentRegionAvail().x);
             }});
    if (click.item)
        page.send([index = click.item->item](Session& s) { s.overlays.go_to_point(index); });
}

void draw_point_rows(Page& page, const StructureFunction& function) {
    constexpr std::array names{"Point",    "x, y\n°", "dB",      "EZ\nshare",
                               "Edge\nµm", "OS\nµm",  "ONL\nµm", "Retina\nµm"};
    ui::begin_wide("points", ImGui::GetContentRegionAvail().x, ui::em(25));
    if (!ImGui::BeginTable("points", names.size(),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchProp)) {
        ui::end_wide();
        return;
    }
    for (const char* name : names) {
        ImGui::TableNextColumn();
        ImGui::TextDisabled("%s", name);
    }
    const PointOnScan* chosen = page.session.overlays.point_at_cursor();
    for (std::size_t index = 0; index < function.points.size(); ++index) {
        const PointOnScan& point = function.points[index];
        const std::array cells{
            std::to_string(point.test.id),
            optional_text(point.test.deg.x, 1) + ", " + optional_text(point.test.deg.y, 1),
            threshold_text(point.test),
            optional_text(point.ez_share, 2),
            optional_text(point.ez_edge_distance_um, 0),
            optional_text(point.os_thickness_um, 0),
            optional_text(point.outer_nuclear_thickness_um, 0),
            optional_text(point.retinal_thickness_um, 0)};
        if (ui::draw_table_row(cells, &point == chosen))
            page.send([index](Session& s) { s.overlays.go_to_point(index); });
    }
    ImGui::EndTable();
    ui::end_wide();
    ui::muted(
        "Edge: the distance inside the EZ's edge. OS: outer segments. ONL: outer nuclear layer.");
}

}  // namespace

void draw_function(Page& page, const ScanView& scan, ScanScreen& screen) {
    const Overlaying& overlays = page.session.overlays;
    const Attachment* examination = overlays.examination();
    const Overlaying::Laid* laid = overlays.laid();
    if (overlays.has_refused()) draw_refused(page);
    const auto is_examination = [](const Attachment& each) { return each.examination != nullptr; };
    if (const auto uid =
            choose_attachment("Examination", *scan.whole, examination, nullptr, is_examination))
        page.send([uid](Session& s) { s.overlays.show_examination(*uid); });
    if (laid) {
        ui::text(laid->findings.lead);
        ui::draw_text_table(laid->findings.tables.front());
    } else if (examination) {
        ui::warning(overlays.problem().empty() ? "The points need a finished grading."
                                               : overlays.problem());
    }
    if (examination) draw_examination_actions(page, *examination);
    if (laid) ui::draw_notes(laid->findings);
    draw_pictures(page, *scan.whole);
    if (!laid) return;
    draw_plot(page, *laid, screen.function);
    draw_point_rows(page, laid->function);
    ui::draw_footnotes(laid->findings);
}

}  // namespace ezmap
