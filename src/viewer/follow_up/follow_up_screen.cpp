#include "viewer/follow_up/follow_up_screen.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/text.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/common/table_choices.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

std::string name_on_screen(const Session& session, EyeId eye) {
    return session.list.patient_title(eye.patient) + (eye.eye == Eye::unknown ? "" : " ") +
           std::string(name_of(eye.eye));
}

void draw_eye_choice(Page& page) {
    const Session& session = page.session;
    const bool all = session.follow_up.shows_all_eyes();
    std::vector<std::pair<EyeId, std::size_t>> eyes;
    for (const ListedScan& row : session.list.rows()) {
        const EyeId eye{row.patient, session.study().scan(row.id).info.eye};
        if (eyes.empty() || eyes.back().first != eye) eyes.emplace_back(eye, 0);
        ++eyes.back().second;
    }
    std::vector<std::string> names;
    if (eyes.size() > 1 || all) names.push_back(fmt::format("All eyes ({})", eyes.size()));
    const int first_eye = static_cast<int>(names.size());
    int chosen = 0;
    for (const auto& [eye, scans] : eyes) {
        if (!all && eye == session.follow_up.selected_eye())
            chosen = static_cast<int>(names.size());
        names.push_back(name_on_screen(session, eye) + ", " + counted(scans, "scan"));
    }
    if (!ui::named_combo("Eye", chosen, names)) return;
    const auto eye =
        chosen < first_eye ? std::nullopt : std::optional(eyes[chosen - first_eye].first);
    page.send([eye](Session& s) { s.follow_up.follow(eye); });
}

/// Returns whether `noise` changed.
bool draw_noise_field(FollowUpScreen& screen, NoiseBand& noise) {
    std::string& typed = screen.typed_noise;
    if (screen.typed_for_mm != noise.root_area_mm) {
        typed = noise.is_default() ? "" : fmt::format("{}", noise.root_area_mm);
    }
    ui::label("Noise band ±", ui::palette().muted);
    ImGui::SameLine();
    ui::text_field("Noise band", typed, ui::em(3.5F), "0.20");
    const bool edited = ImGui::IsItemEdited();
    const bool is_typing = ImGui::IsItemActive();
    ui::tooltip(
        "What rescanning an unchanged eye does to the square root of its EZ area, 19 times in 20. "
        "Enter your site's own, or leave it empty for the default, from one grader's rescans in "
        "X-linked RP.");
    const auto entered =
        trimmed(typed).empty() ? NoiseBand::default_mm : parse_number(trimmed(typed));
    const bool is_sound =
        entered && *entered >= NoiseBand::least_mm && *entered <= NoiseBand::most_mm;
    if (edited && is_sound) noise.root_area_mm = *entered;
    screen.typed_for_mm = noise.root_area_mm;
    ImGui::SameLine();
    ui::label(noise.is_default() ? "mm, default" : "mm, yours", ui::palette().muted);
    if (!is_sound && !is_typing) {
        ui::warning(fmt::format("Enter a number from {} to {}. {} mm is in use.",
                                NoiseBand::least_mm, NoiseBand::most_mm, noise.root_area_mm));
    }
    return edited && is_sound;
}

void draw_plan(Page& page, FollowUpScreen& screen) {
    RatePlan plan = page.session.follow_up.plan();
    bool changed = draw_noise_field(screen, plan.noise);
    if (!page.session.table.in_use())
        changed |= ui::lower_bounds_checkbox(plan.include_lower_bounds);
    if (changed) page.send([plan](Session& s) { s.follow_up.set_plan(plan); });
}

void draw_scan_choices(Page& page) {
    const Following& following = page.session.follow_up;
    draw_eye_choice(page);
    ImGui::Separator();
    if (!following.is_final()) {
        const std::size_t waiting = following.visits_in_analysis();
        ui::muted(waiting > 0 ? fmt::format("Analysing: {} to go…", counted(waiting, "scan"))
                              : "Aligning the visits…");
    } else if (const auto* eye = following.one_eye()) {
        draw_verdict(*eye);
    }
    if (!following.many_eyes()) ImGui::Separator();
}

void draw_columns(Page& page) {
    const Tables& tables = page.session.table.tables();
    Following::Columns columns = page.session.follow_up.columns();
    column_combo(tables, "Value", columns.value, ColumnKind::values);
    column_combo(tables, "Time", columns.time, ColumnKind::any);
    column_combo(tables, "Patient", columns.patient, ColumnKind::any,
                 columns.asks_for_patient ? "Choose a column" : "All rows are of one patient");
    column_combo(tables, "Eye", columns.eye, ColumnKind::any, "One eye of each patient");
    column_combo(tables, "Group", columns.group, ColumnKind::any, "None");
    if (columns != page.session.follow_up.columns()) {
        page.send([columns](Session& s) { s.follow_up.set_columns(columns); });
    }
    const auto* many = page.session.follow_up.many_eyes();
    draw_table_options(page, columns.time && columns.time->column->holds_values &&
                                 !(many && many->cohort.kind.dated));
}

void ask_for_patient(Page& page) {
    const std::vector<ColumnRef>& candidates = page.session.table.guess().names;
    ui::heading(page.session.follow_up.problem()->text);
    std::vector<std::string> answers;
    for (const ColumnRef column : candidates) answers.push_back(column.column->label);
    answers.emplace_back("All rows are of one patient");
    const auto index = answer_buttons(answers);
    if (!index) return;
    Following::Columns columns = page.session.follow_up.columns();
    columns.asks_for_patient = false;
    if (*index < std::ssize(candidates)) columns.patient = candidates[*index];
    page.send([columns](Session& s) { s.follow_up.set_columns(columns); });
}

void draw_cohort_saves(Page& page, const Following::ManyEyes& many) {
    const Modelling& modelling = page.session.modelling;
    const bool shows_rates = modelling.view() == Modelling::View::rates;
    const bool ready = shows_rates ? !many.cohort.eyes.empty() : modelling.findings() != nullptr;
    draw_save_buttons(
        page, ready, [](const Session& s) { return s.modelling.report(); },
        [](const Session& s) { return s.modelling.csv(); });
    ImGui::BeginDisabled(!ready);
    ui::same_line_if_room(ui::button_width("Save values"));
    if (ImGui::Button("Save values"))
        page.download([](const Session& s) { return s.modelling.values(); });
    ui::tooltip("A CSV with a row for each scan, which the report's R lines read.");
    ImGui::EndDisabled();
    if (shows_rates) ui::draw_footnotes(many.summary);
}

void draw_choices(Page& page, FollowUpScreen& screen) {
    const Following& following = page.session.follow_up;
    const auto* one = following.one_eye();
    const auto* many = following.many_eyes();
    ui::begin_choices();
    draw_source_choice(page);
    if (page.session.table.in_use()) {
        draw_columns(page);
    } else {
        draw_scan_choices(page);
    }
    draw_plan(page, screen);
    if (many && !many->eyes.empty()) {
        const EyeId eye = many->eyes.at(screen.many_eyes.chosen_eye());
        if (ImGui::Button(
                ("Follow " + ui::safe_label(name_on_screen(page.session, eye))).c_str())) {
            page.send([eye](Session& s) { s.follow_up.follow(eye); });
        }
    }
    std::array<ScanId, 2> pair{};
    if (const auto visits = one ? screen.one_eye.pair(one->follow_up) : VisitPair{}; visits[0]) {
        pair = {visits[0]->scan, visits[1]->scan};
    }
    if (many) {
        draw_cohort_saves(page, *many);
    } else {
        draw_save_buttons(
            page, one && following.is_final(),
            [pair](const Session& s) { return s.follow_up.report(pair); },
            [](const Session& s) { return s.follow_up.csv(); });
    }
    ui::end_choices();
}

}  // namespace

void draw_follow_up_screen(Page& page, FollowUpScreen& screen) {
    const Following& following = page.session.follow_up;
    if (!page.session.table.in_use() && page.session.study().scans().empty()) {
        ui::begin_panel("invitation");
        draw_invitation(page, "Is this eye getting worse?", follow_up_invitation);
        ui::end_panel();
        return;
    }
    const auto* one = following.one_eye();
    const auto* many = following.many_eyes();
    if ((one || many) &&
        std::exchange(screen.shown_serial, following.serial()) != following.serial()) {
        if (one) screen.one_eye.show(*one);
        if (many) screen.many_eyes.show(many->cohort);
        // A table's columns fit what they held in the frame before.
        browser::request_frame();
    }
    draw_choices(page, screen);
    if (one) {
        draw_eye(page, *one, screen.one_eye);
        return;
    }
    ui::begin_panel("rates");
    if (const Following::Columns& columns = following.columns();
        page.session.table.in_use() && following.problem() && columns.asks_for_patient &&
        columns.time && columns.value) {
        ask_for_patient(page);
    } else if (following.problem()) {
        draw_problem(page, *following.problem());
    }
    if (many && !screen.model.draw(page)) screen.many_eyes.draw(many->cohort, many->summary);
    ui::end_panel();
}

}  // namespace ezmap
