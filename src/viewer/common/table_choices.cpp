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
    } else if (topic == Topic::hidden_rows) {
        use("Hidden rows", Names{"Leave them out", "Count them"}, given.hidden_rows);
    } else {
        use("Unit of time", Names{"Years", "Months", "Weeks", "Days"}, given.time_unit);
    }
}

template <typename Answer>
void answer_with(std::optional<Answer>& answer, int index) {
    answer = static_cast<Answer>(index);
}

Names answers_to(const RowChoice& rows) {
    Names answers;
    for (const std::string& value : rows.values) answers.push_back("Only " + value);
    answers.emplace_back("All together");
    return answers;
}

void answer_with(RowChoice& rows, int index) {
    rows.value = index < std::ssize(rows.values) ? std::optional(rows.values[index]) : std::nullopt;
}

}  // namespace

std::optional<int> answer_buttons(const std::vector<std::string>& answers) {
    std::optional<int> pressed;
    for (int index = 0; index < std::ssize(answers); ++index) {
        const std::string label = ui::safe_label(answers[index]);
        if (index > 0) ui::same_line_if_room(ui::button_width(label.c_str()));
        if (ImGui::Button(label.c_str())) pressed = index;
    }
    return pressed;
}

void column_ticks(const Table& table, std::vector<ColumnRef>& ticked,
                  const std::function<bool(ColumnRef)>& offered) {
    for (const Column& each : table.columns) {
        const ColumnRef column{&table, &each};
        bool on = std::ranges::count(ticked, column) > 0;
        if (!offered(column) || !ImGui::Checkbox(ui::safe_label(each.label).c_str(), &on)) continue;
        std::erase(ticked, column);
        if (on) ticked.push_back(column);
    }
}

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

void draw_table_options(Page& page, bool offers_time_unit) {
    TableOptions options = page.session.table.options();
    const Names units{"As the table says", "mm²", "µm", "mm", "mm³"};
    int unit = options.unit
                   ? static_cast<int>(std::ranges::find(units, *options.unit) - units.begin())
                   : 0;
    bool changed = ui::named_combo("Unit", unit, units);
    if (changed) options.unit = unit == 0 ? std::nullopt : std::optional(units[unit]);
    for (const Topic topic :
         {Topic::time_unit, Topic::decimal_mark, Topic::date_order, Topic::hidden_rows}) {
        with_topic(options.answers, topic, [&](const char* name, Names answers, auto& answer) {
            if (topic == Topic::time_unit ? !offers_time_unit : !answer) return;
            int index = answer ? static_cast<int>(*answer) : static_cast<int>(answers.size());
            if (topic == Topic::time_unit) answers.emplace_back("As the table says");
            if (!ui::named_combo(name, index, answers)) return;
            changed = true;
            answer_with(answer, index);
            if (topic == Topic::time_unit && index + 1 == std::ssize(answers)) answer.reset();
        });
    }
    for (RowChoice& rows : options.answers.rows) {
        // Agreement compares the graders among whom Follow-up chose.
        const auto grader = page.session.agreement.columns().grader;
        if (page.session.screen() == Screen::agreement && grader &&
            full_label(page.session.table.tables(), *grader) == rows.column)
            continue;
        int index =
            static_cast<int>(std::ranges::find(rows.values, rows.value) - rows.values.begin());
        changed |= ui::named_combo(("Rows by " + ui::safe_label(rows.column)).c_str(), index,
                                   answers_to(rows));
        answer_with(rows, index);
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
    const auto ask = [&](const char* /*name*/, const Names& answers, auto& answer) {
        const auto index = answer_buttons(answers);
        if (!index) return;
        answer_with(answer, *index);
        page.send([options](Session& s) { s.table.set_options(options); });
    };
    if (problem.question == Topic::rows) {
        ask("", answers_to(problem.rows), options.answers.rows.emplace_back(problem.rows));
        ui::muted("If that column names the eye, choose it under Eye instead.");
    } else {
        with_topic(options.answers, *problem.question, ask);
    }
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
