#include <algorithm>

#include "queue/simulated_file.hpp"
#include "simulate/teaching_cases.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void step_scans(Page& page, bool with_buttons) {
    const auto rows = page.session.list.rows();
    const auto index =
        std::ranges::find(rows, page.session.selected(), &ListedScan::id) - rows.begin();
    int step = ui::shortcut(ImGuiKey_PageDown, "Next or previous scan") -
               ui::shortcut(ImGuiKey_PageUp, "Next or previous scan");
    if (index == std::ssize(rows)) return;
    if (with_buttons && rows.size() > 1) {
        step -= ui::arrow_button("Previous scan", ImGuiDir_Up, index > 0);
        ImGui::SameLine();
        step += ui::arrow_button("Next scan", ImGuiDir_Down, index + 1 < std::ssize(rows));
        ImGui::SameLine();
    }
    if (step == 0 || index + step < 0 || index + step >= std::ssize(rows)) return;
    page.send([id = rows[index + step].id](Session& s) { s.select(id); });
}

void draw_case(Page& page, const TeachingCase& shown) {
    ImGui::PushFont(ui::fonts().strong);
    ui::label(shown.title, ui::palette().accent);
    ImGui::PopFont();
    ui::same_line_if_room(ui::button_width("Link copied"));
    draw_copy_link(page);
    // In a low window the Scan screen's panel has the description.
    if (is_low_window()) return;
    ImGui::SameLine();
    ui::label(shown.description, ui::palette().muted);
}

}  // namespace

void draw_scan_heading(Page& page, const ScanView& scan, bool is_listed) {
    const Session& session = page.session;
    ui::push_slim_frames();
    step_scans(page, !is_listed);
    const ListedScan* row = session.list.find(scan.id);
    const std::string_view eye = name_of(scan.info.eye);
    ImGui::PushFont(ui::fonts().strong);
    ui::label(row ? row->patient_title + " · " + row->title
                  : std::string(session.is_masked() ? "Masked scan" : "Scan") +
                        (eye.empty() ? "" : " · ") + std::string(eye));
    ImGui::PopFont();
    if (const auto visit = teaching_visit(scan.info); visit && scan.whole) {
        ImGui::SameLine(0, ui::em(0.75F));
        draw_case(page, *visit->of);
    }
    ImGui::PopStyleVar();
}

void draw_case_heading(Page& page) {
    const StudyScan* scan = page.session.study().find(page.session.selected());
    const auto visit = scan ? teaching_visit(scan->info) : std::nullopt;
    // Other screens may be of any open scan, or of a table.
    if (!visit || page.session.table.in_use() ||
        page.session.study().scans().size() != visit->of->visits.size())
        return;
    ui::push_slim_frames();
    draw_case(page, *visit->of);
    ImGui::PopStyleVar();
}

}  // namespace ezmap
