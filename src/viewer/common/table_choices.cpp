#include "viewer/common/table_choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "viewer/browser/browser.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Topic = TableQuestion::Topic;
using Names = std::vector<std::string>;

/// Calls `use(name, answers in the enum's order, the answer so far)` for one topic.
template <typename Use>
void with_topic(TableAnswers& given, Topic topic, Use use) {
    if (topic == Topic::decimal_mark) {
        use("Decimal mark", Names{"Decimal point", "Decimal comma"}, given.decimal_mark);
    } else if (topic == Topic::date_order) {
        use("Dates", Names{"Day first", "Month first"}, given.date_order);
    } else {
        use("Unit of time", Names{"Years", "Months", "Weeks", "Days"}, given.time_unit);
    }
}

template <typename Answer>
void answer_with(std::optional<Answer>& answer, int index) {
    answer = static_cast<Answer>(index);
}

}  // namespace

void draw_source_choice(Page& page) {
    const OpenTable& table = page.session.table;
    const std::size_t scans = page.session.study().scans().size();
    Names sources{fmt::format("The open scans ({})", scans)};
    if (!table.tables().empty()) sources.push_back(table.title());
    sources.emplace_back("Open a table…");
    int chosen = table.in_use() ? 1 : 0;
    if (!ui::named_combo("Data", chosen, sources)) return;
    if (chosen + 1 == std::ssize(sources)) {
        page.send([](Session& s) { s.opening.pick_table(); });
        return;
    }
    page.send([chosen](Session& s) { s.table.set_chosen(chosen == 1); });
    if (chosen == 0 && scans == 0) browser::pick_scans(false);
}

void column_combo(const Tables& tables, const char* name, std::optional<ColumnRef>& chosen,
                  ColumnKind kind, const char* none) {
    std::vector<std::optional<ColumnRef>> columns{std::nullopt};
    Names labels{none};
    for (const Table& table : tables) {
        for (const Column& column : table.columns) {
            if (kind == ColumnKind::values && !column.holds_values) continue;
            columns.emplace_back(ColumnRef{&table, &column});
            // The sheet comes last, as the end of a long label is cut off.
            labels.push_back(tables.size() > 1 ? column.label + " · " + table.sheet.name
                                               : column.label);
        }
    }
    int index = static_cast<int>(std::ranges::find(columns, chosen) - columns.begin());
    if (ui::named_combo(name, index, labels)) chosen = columns[index];
}

void draw_table_options(Page& page) {
    TableOptions options = page.session.table.options();
    const Names units{"As the table says", "mm²", "µm", "mm", "mm³"};
    int unit = options.unit
                   ? static_cast<int>(std::ranges::find(units, *options.unit) - units.begin())
                   : 0;
    bool changed = ui::named_combo("Unit", unit, units);
    if (changed) options.unit = unit == 0 ? std::nullopt : std::optional(units[unit]);
    for (const Topic topic : {Topic::decimal_mark, Topic::date_order, Topic::time_unit}) {
        with_topic(options.answers, topic,
                   [&](const char* name, const Names& answers, auto& answer) {
                       if (!answer) return;
                       int index = static_cast<int>(*answer);
                       changed |= ui::named_combo(name, index, answers);
                       answer_with(answer, index);
                   });
    }
    changed |= ui::lower_bounds_checkbox(options.include_lower_bounds);
    if (changed) page.send([options](Session& s) { s.table.set_options(options); });
}

void draw_problem(Page& page, const TableProblem& problem) {
    if (!problem.question) {
        ui::warning(problem.text);
        return;
    }
    ui::heading("This table can be read in more than one way");
    ui::text(problem.text + " Which is meant?");
    TableOptions options = page.session.table.options();
    with_topic(options.answers, *problem.question,
               [&](const char*, const Names& answers, auto& answer) {
                   for (int index = 0; index < std::ssize(answers); ++index) {
                       if (index > 0) ImGui::SameLine();
                       if (!ImGui::Button(answers[index].c_str())) continue;
                       answer_with(answer, index);
                       page.send([options](Session& s) { s.table.set_options(options); });
                   }
               });
}

void draw_invitation(Page& page, const char* title, const char* explanation) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float width = std::min(room.x, ui::em(36));
    ImGui::SetCursorPos(ImGui::GetCursorPos() +
                        ImVec2((room.x - width) / 2, std::max(0.F, room.y / 2 - ui::em(8))));
    ImGui::BeginChild("invitation", {width, 0}, ImGuiChildFlags_AutoResizeY);
    ui::text(title, 0, ui::fonts().large);
    ui::text(explanation);
    ui::muted(
        "Or drop a CSV, TSV or .xlsx table here, or paste cells from a spreadsheet with their "
        "headings.");
    ImGui::Dummy({0, ui::em(0.5F)});
    if (ui::primary_button("Choose scans…")) browser::pick_scans(false);
    ui::same_line_if_room(ui::button_width("Choose a table…"));
    if (ImGui::Button("Choose a table…")) page.send([](Session& s) { s.opening.pick_table(); });
    ImGui::EndChild();
}

}  // namespace ezmap
