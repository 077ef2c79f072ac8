#include <algorithm>

#include "report/follow_up/follow_up_maps.hpp"
#include "viewer/follow_up/eye_view.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void move_scan(Page& page, ScanId scan, std::optional<PatientId> patient) {
    page.send([scan, patient](Session& s) { s.follow_up.regroup(scan, patient); });
}

void draw_move_menu(Page& page, const Visit& visit, PatientId own) {
    ImGui::SameLine();
    if (ui::small_button("Move to…")) ImGui::OpenPopup("patients");
    ui::announce_name("Move " + visit.title + " to another patient");
    if (!ImGui::BeginPopup("patients")) return;
    if (ImGui::MenuItem("A patient of its own")) move_scan(page, visit.scan, std::nullopt);
    PatientId last{};
    for (const ListedScan& row : page.session.list.rows()) {
        if (std::exchange(last, row.patient) == row.patient || row.patient == own) continue;
        ImGui::PushID(static_cast<int>(row.patient));
        if (ImGui::MenuItem(ui::safe_label(row.patient_title).c_str()))
            move_scan(page, visit.scan, row.patient);
        ImGui::PopID();
    }
    ImGui::EndPopup();
}

void draw_tick(Page& page, const Visit& visit, Ink ink) {
    bool ticked = !page.session.study().scan(visit.scan).left_out;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, (ui::touchable(ui::em()) - ui::em()) / 2});
    ImGui::PushStyleColor(ImGuiCol_CheckMark, ui::colour_of(ink));
    if (ImGui::Checkbox(visit.title.c_str(), &ticked)) {
        const auto reason = ticked ? std::nullopt : std::optional<std::string>("");
        page.send([id = visit.scan, reason](Session& s) { s.follow_up.set_left_out(id, reason); });
    }
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
}

/// A visit that is left out can be given a reason, and one that counts can be the baseline.
void draw_plan_button(Page& page, const Visit& visit, bool is_baseline) {
    const StudyScan& scan = page.session.study().scan(visit.scan);
    ImGui::SameLine();
    if (scan.left_out) {
        const auto keep = [id = scan.id](Session& s, const std::string& reason) {
            s.follow_up.set_left_out(id, reason);
        };
        if (ui::small_button("Reason…")) {
            page.ask({.title = "Why is this visit left out?",
                      .explanation =
                          "The study file and the reports keep the reason. Name nobody in it.",
                      .field = "Reason",
                      .text = *scan.left_out,
                      .answers = {{"OK", keep}}});
        }
        ui::announce_name("Say why " + visit.title + " is left out");
        return;
    }
    ImGui::BeginDisabled(!visit.placement || (is_baseline && !scan.is_baseline));
    if (ui::small_button(scan.is_baseline ? "By date" : "Baseline")) {
        page.send([id = scan.id](Session& s) { s.follow_up.toggle_baseline(id); });
    }
    ui::announce_name(scan.is_baseline ? "Let the earliest visit be the baseline"
                                       : "Make " + visit.title + " the baseline");
    ImGui::EndDisabled();
    ui::tooltip("The other visits are aligned on the baseline, and measured at its scale.");
}

void draw_row(Page& page, const Following::OneEye& eye, EyeView& view, std::size_t index) {
    const FollowUp& follow_up = eye.follow_up;
    const Visit& visit = follow_up.visits[index];
    const std::vector<std::string>& cells = eye.findings.tables.front().rows[index];
    ImGui::TableNextColumn();
    draw_tick(page, visit, visit_ink(index, follow_up.visits.size()));
    for (std::size_t column = 1; column < cells.size(); ++column) {
        ImGui::TableNextColumn();
        const bool mismatch = column + 1 == cells.size() && visit.placement &&
                              (visit.placement->is_mismatch() || visit.placement->is_unconfirmed);
        ImGui::PushTextWrapPos(ui::em(200));
        ui::text(cells[column], mismatch                 ? ui::palette().warning
                                : visit.left_out.empty() ? 0
                                                         : ui::palette().muted);
        ImGui::PopTextWrapPos();
        if (!visit.left_out.empty()) ui::tooltip("Left out because " + visit.left_out + ".");
    }
    ImGui::TableNextColumn();
    ImGui::BeginDisabled(!visit.placement || visit.scan == follow_up.baseline);
    if (ui::small_button("Check")) view.aligning = visit.scan;
    ui::announce_name("Check the alignment of " + visit.title);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ui::small_button("Open")) page.send([id = visit.scan](Session& s) { s.open_scan(id); });
    ui::announce_name("Open " + visit.title);
    draw_move_menu(page, visit, follow_up.eye.patient);
    draw_plan_button(page, visit, visit.scan == follow_up.baseline);
}

}  // namespace

void draw_visit_table(Page& page, const Following::OneEye& eye, EyeView& view) {
    std::vector<std::string> header = eye.findings.tables.front().header;
    header.emplace_back();
    const ImGuiTableFlags flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY |
                                  ImGuiTableFlags_ScrollX | ImGuiTableFlags_SizingFixedFit |
                                  ImGuiTableFlags_PadOuterX;
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding,
                        {ui::em(0.625F), ImGui::GetStyle().CellPadding.y});
    const bool visible = ImGui::BeginTable("visits", static_cast<int>(header.size()), flags);
    ImGui::PopStyleVar();
    if (!visible) return;
    ImGui::TableSetupScrollFreeze(0, 1);

    for (const std::string& name : header) {
        ImGui::TableNextColumn();
        ImGui::PushTextWrapPos(ui::em(200));
        ui::muted(name);
        ImGui::PopTextWrapPos();
    }
    for (std::size_t index = 0; index < eye.follow_up.visits.size(); ++index) {
        ImGui::PushID(static_cast<int>(index));
        draw_row(page, eye, view, index);
        ImGui::PopID();
    }
    ImGui::EndTable();
}

void draw_add_visit_menu(Page& page, EyeId eye) {
    const auto could_join = [&](const StudyScan& scan) {
        return scan.patient != eye.patient && scan.info.eye == eye.eye;
    };
    ImGui::BeginDisabled(std::ranges::none_of(page.session.study().scans(), could_join));
    if (ImGui::Button("Add a visit…")) ImGui::OpenPopup("other scans");
    ImGui::EndDisabled();
    ui::tooltip("Moves here an open scan of the same side that was taken for another patient's.");
    if (!ImGui::BeginPopup("other scans")) return;
    for (const ListedScan& row : page.session.list.rows()) {
        if (!could_join(page.session.study().scan(row.id))) continue;
        ImGui::PushID(static_cast<int>(row.id));
        if (ImGui::MenuItem(ui::safe_label(row.patient_title + " · " + row.title).c_str()))
            move_scan(page, row.id, eye.patient);
        ImGui::PopID();
    }
    ImGui::EndPopup();
}

}  // namespace ezmap
