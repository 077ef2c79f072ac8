#include "viewer/follow_up/follow_up_screen.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/text.hpp"
#include "measure/retina/sectors.hpp"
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

void draw_measure_choice(Page& page, const SeriesKind& kind) {
    RatePlan plan = page.session.follow_up.plan();
    const FollowedMeasure* chosen = find_followed(plan.measure);
    const std::string_view sector = chosen ? chosen->sector : "";
    std::vector<std::string> keys;
    std::vector<std::string> names;
    if (sector.empty()) {
        keys.emplace_back();
        names.push_back(chosen || kind.key.empty() ? "Automatic" : "Automatic: " + kind.quantity);
    }
    for (const FollowedMeasure& measure : followed_measures()) {
        if (measure.sector != sector) continue;
        keys.push_back(measure.key);
        names.push_back(sector.empty() ? measure.label
                                       : measure.label.substr(0, measure.label.rfind(',')));
    }
    int index = static_cast<int>(std::ranges::find(keys, plan.measure) - keys.begin());
    bool changed = ui::named_combo("Measure", index, names);
    if (changed) plan.measure = keys[index];

    std::vector<std::string> places{"Whole scan"};
    for (const std::string_view name : right_eye_sectors)
        places.push_back(fmt::format("Sector: {}", name));
    int place = sector.empty() ? 0
                               : 1 + static_cast<int>(std::ranges::find(right_eye_sectors, sector) -
                                                      right_eye_sectors.begin());
    if (ui::combo("Region", place, places, ImGui::GetContentRegionAvail().x)) {
        plan.measure = measure_in(place == 0 ? "" : right_eye_sectors[place - 1], plan.measure);
        changed = true;
    }
    if (changed) page.send([plan](Session& s) { s.follow_up.set_plan(plan); });
}

void draw_noise_field(Page& page, FollowUpScreen& screen) {
    RatePlan plan = page.session.follow_up.plan();
    SeriesKind published = screen.kind;
    published.noise = {};
    published.own_band.reset();
    const bool of_area = published.has_area_band();
    const std::string& key = published.band_key();
    std::optional<double> own;
    if (of_area && !plan.noise.is_default()) own = plan.noise.root_area_mm;
    if (!of_area && plan.own_bands.contains(key)) own = plan.own_bands.at(key);

    std::string& typed = screen.typed_noise;
    if (screen.typed_for != own) typed = own ? fmt::format("{}", *own) : "";
    const std::optional<ChangeBand> band = band_of(published);
    const std::string hint = of_area                  ? "0.20"
                             : band && !band->on_root ? fmt::format("{:g}", band->size)
                                                      : "";
    ui::label("Noise band ±", ui::palette().muted);
    ImGui::SameLine();
    ui::text_field("Noise band", typed, ui::em(3.5F), hint.c_str());
    const bool edited = ImGui::IsItemEdited();
    const bool is_typing = ImGui::IsItemActive();
    ui::tooltip(
        "What rescanning an unchanged eye does, 19 times in 20. Enter your site's own, or leave it "
        "empty. " +
        noise_text(published));
    const std::optional<double> entered = parse_number(trimmed(typed));
    const bool is_sound =
        trimmed(typed).empty() ||
        (of_area ? entered >= NoiseBand::least_mm && entered <= NoiseBand::most_mm : entered > 0);
    if (edited && is_sound) {
        own = of_area && entered == NoiseBand::default_mm ? std::nullopt : entered;
        if (of_area) plan.noise = {own.value_or(NoiseBand::default_mm)};
        plan.own_bands.erase(key);
        if (own && !of_area) plan.own_bands[key] = *own;
        page.send([plan](Session& s) { s.follow_up.try_plan(plan); });
    } else if (!is_typing && page.session.follow_up.has_tried_plan()) {
        page.send([](Session& s) { s.follow_up.keep_tried_plan(); });
    }
    screen.typed_for = own;
    const std::string unit = of_area ? "mm" : published.unit;
    ImGui::SameLine();
    ui::label(fmt::format("{}{}{}", unit, unit.empty() ? "" : ", ",
                          own    ? "yours"
                          : band ? "default"
                                 : "none"),
              ui::palette().muted);
    if (is_sound || is_typing) return;
    ui::warning(fmt::format(
        "Enter a number {}. {}",
        of_area ? fmt::format("from {} to {}", NoiseBand::least_mm, NoiseBand::most_mm) : "above 0",
        noise_text(screen.kind)));
}

void draw_plan(Page& page, FollowUpScreen& screen) {
    draw_noise_field(page, screen);
    RatePlan plan = page.session.follow_up.plan();
    if (!page.session.table.in_use() && ui::lower_bounds_checkbox(plan.include_lower_bounds))
        page.send([plan](Session& s) { s.follow_up.set_plan(plan); });
}

void draw_scan_choices(Page& page, const SeriesKind& kind) {
    const Following& following = page.session.follow_up;
    draw_eye_choice(page);
    draw_measure_choice(page, kind);
    ImGui::Separator();
    if (!following.is_final()) {
        const std::size_t waiting = following.visits_in_analysis();
        ui::muted(waiting > 0 ? fmt::format("Analysing: {} to go…", counted(waiting, "scan"))
                              : "Aligning the visits…");
    } else if (const auto* eye = following.one_eye()) {
        draw_verdict(page, *eye);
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
    answers.reserve(candidates.size() + 1);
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
        draw_scan_choices(page, screen.kind);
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
        if (bool on = page.session.exports.with_identity;
            ImGui::Checkbox("Names in the report", &on))
            page.send([on](Session& s) { s.exports.with_identity = on; });
        ui::tooltip(identities_choice);
        draw_save_buttons(
            page, one && following.is_final(),
            [pair](const Session& s) { return s.follow_up.report(pair, s.exports.with_identity); },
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
        if (following.kind()->band_key() != screen.kind.band_key()) {
            screen.typed_noise.clear();
            screen.typed_for.reset();
        }
        screen.kind = *following.kind();
        // A table's columns fit what they held in the frame before.
        browser::request_frame();
    }
    // In a small window the choice of eye scrolls away.
    const bool is_small = is_low_window() || ImGui::GetContentRegionAvail().x < ui::em(36);
    if (one && is_small && !page.session.table.in_use())
        ui::heading(name_on_screen(page.session, one->follow_up.eye));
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
