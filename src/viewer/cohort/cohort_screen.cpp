#include "viewer/cohort/cohort_screen.hpp"

#include "viewer/browser/browser.hpp"
#include "viewer/ui/sortable_table.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void draw_toolbar(Page& page) {
    const Session& session = page.session;
    ImGui::BeginDisabled(session.analysis() || !session.list.is_complete());
    if (ui::primary_button("Save CSV"))
        page.download([](const Session& s) { return s.cohort.csv(); });
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (bool on = session.cohort.with_identity; ImGui::Checkbox("With identities", &on)) {
        page.send([on](Session& s) { s.cohort.with_identity = on; });
    }
    ui::tooltip(identities_choice);
    ImGui::SameLine(0, ui::em(1.5F));
    ui::label(counted(session.cohort.rows().size(), "scan") +
              ". Click a heading to sort, or a row to open it.");
}

void draw_rows(Page& page) {
    const CohortTable& table = page.session.cohort;
    for (const std::string& heading : table.header()) ImGui::TableSetupColumn(heading.c_str());
    ui::draw_sorting_header();
    if (ImGuiTableSortSpecs& sort = *ImGui::TableGetSortSpecs();
        std::exchange(sort.SpecsDirty, false)) {
        const bool any = sort.SpecsCount > 0;
        page.send([heading = any ? table.header().at(sort.Specs->ColumnIndex) : "",
                   descending = any && sort.Specs->SortDirection == ImGuiSortDirection_Descending](
                      Session& s) { s.cohort.sort_by(heading, descending); });
    }
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(table.rows().size()));
    while (visible.Step()) {
        for (int index = visible.DisplayStart; index < visible.DisplayEnd; ++index) {
            const CohortTable::Row& row = table.rows()[index];
            ImGui::PushID(static_cast<int>(row.scan));
            if (ui::draw_table_row(row.cells, row.scan == page.session.selected())) {
                page.send([id = row.scan](Session& s) { s.open_scan(id); });
            }
            ImGui::PopID();
        }
    }
}

}  // namespace

void draw_cohort_screen(Page& page, CohortScreen& screen) {
    const CohortTable& table = page.session.cohort;
    // The columns fit what they held in the frame before.
    if (std::exchange(screen.drawn_serial, table.serial()) != table.serial())
        browser::request_frame();
    ui::begin_panel("cohort");
    draw_toolbar(page);
    // It scrolls sideways, as a column that was too narrow would cut a number short.
    const ImGuiTableFlags flags = ImGuiTableFlags_Sortable | ImGuiTableFlags_SortTristate |
                                  ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollX |
                                  ImGuiTableFlags_ScrollY | ImGuiTableFlags_BordersInnerV |
                                  ImGuiTableFlags_SizingFixedFit;
    const auto columns = static_cast<int>(table.header().size());
    if (columns > 0 && ImGui::BeginTable("scans", columns, flags)) {
        draw_rows(page);
        ImGui::EndTable();
    }
    ui::end_panel();
}

}  // namespace ezmap
