#include <algorithm>

#include "report/follow_up/follow_up_maps.hpp"
#include "viewer/follow_up/eye_view.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void move_scan(Workspace& workspace, ScanId scan, std::optional<PatientId> patient) {
    workspace.after_frame.emplace_back([&workspace, scan, patient] {
        const StudyScan& moved = workspace.study.scan(scan);
        auto others = workspace.study.visits(moved.patient, moved.info.eye);
        std::erase(others, scan);
        // The screen stays with the eye that the scan leaves.
        if (workspace.selected == scan && !others.empty()) workspace.select(others.front());
        workspace.study.regroup(scan, patient);
    });
}

void draw_move_menu(Workspace& workspace, const Visit& visit, PatientId own) {
    ImGui::SameLine();
    if (ImGui::SmallButton("Move to…")) ImGui::OpenPopup("patients");
    ui::announce_name("Move " + visit.title + " to another patient");
    if (!ImGui::BeginPopup("patients")) return;
    if (ImGui::MenuItem("A patient of its own")) move_scan(workspace, visit.scan, std::nullopt);
    for (const Patient& patient : workspace.study.patients()) {
        ImGui::PushID(static_cast<int>(patient.id));
        if (patient.id != own &&
            ImGui::MenuItem(ui::safe_label(workspace.patient_title(patient.id)).c_str())) {
            move_scan(workspace, visit.scan, patient.id);
        }
        ImGui::PopID();
    }
    ImGui::EndPopup();
}

void draw_tick(const Visit& visit, Ink ink, std::set<ScanId>& unticked) {
    bool ticked = !unticked.contains(visit.scan);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::PushStyleColor(ImGuiCol_CheckMark, ui::colour_of(ink));
    const bool changed = ImGui::Checkbox(visit.title.c_str(), &ticked);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    if (changed && unticked.erase(visit.scan) == 0) unticked.insert(visit.scan);
}

void draw_row(Workspace& workspace, EyeView& view, std::size_t index, std::set<ScanId>& unticked) {
    const FollowUp& follow_up = view.follow_up;
    const Visit& visit = follow_up.visits[index];
    const std::vector<std::string>& cells = view.findings.tables.front().rows[index];
    ImGui::TableNextColumn();
    draw_tick(visit, visit_ink(index, follow_up.visits.size()), unticked);
    for (std::size_t column = 1; column < cells.size(); ++column) {
        ImGui::TableNextColumn();
        const bool mismatch =
            column + 1 == cells.size() && visit.placement && visit.placement->is_mismatch();
        ImGui::PushTextWrapPos(ui::em(200));
        ui::text(cells[column], mismatch                 ? ui::palette().warning
                                : visit.left_out.empty() ? 0
                                                         : ui::palette().muted);
        ImGui::PopTextWrapPos();
        if (!visit.left_out.empty()) ui::tooltip("Left out because " + visit.left_out + ".");
    }
    ImGui::TableNextColumn();
    ImGui::BeginDisabled(!visit.placement || visit.scan == follow_up.baseline);
    if (ImGui::SmallButton("Check")) view.aligning = visit.scan;
    ui::announce_name("Check the alignment of " + visit.title);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::SmallButton("Open")) open_visit(workspace, visit.scan);
    ui::announce_name("Open " + visit.title);
    draw_move_menu(workspace, visit, follow_up.eye.patient);
}

}  // namespace

void draw_visit_table(Workspace& workspace, EyeView& view, std::set<ScanId>& unticked) {
    std::vector<std::string> header = view.findings.tables.front().header;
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
    for (std::size_t index = 0; index < view.follow_up.visits.size(); ++index) {
        ImGui::PushID(static_cast<int>(index));
        draw_row(workspace, view, index, unticked);
        ImGui::PopID();
    }
    ImGui::EndTable();
}

void draw_add_visit_menu(Workspace& workspace, EyeId eye) {
    const auto could_join = [&](const StudyScan& scan) {
        return scan.patient != eye.patient && scan.info.eye == eye.eye;
    };
    ImGui::BeginDisabled(std::ranges::none_of(workspace.study.scans(), could_join));
    if (ImGui::Button("Add a visit…")) ImGui::OpenPopup("other scans");
    ImGui::EndDisabled();
    ui::tooltip("Moves here an open scan of the same side that was taken for another patient's.");
    if (!ImGui::BeginPopup("other scans")) return;
    for (const StudyScan& scan : workspace.study.scans()) {
        if (!could_join(scan)) continue;
        ImGui::PushID(static_cast<int>(scan.id));
        const std::string title =
            workspace.patient_title(scan.patient) + " · " + workspace.scan_title(scan);
        if (ImGui::MenuItem(ui::safe_label(title).c_str()))
            move_scan(workspace, scan.id, eye.patient);
        ImGui::PopID();
    }
    ImGui::EndPopup();
}

}  // namespace ezmap
