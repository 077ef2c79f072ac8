#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "scan/error.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

constexpr int most_changes_listed = 200;

void draw_row(Page& page, const ScanView& scan, const ListedGrading& line) {
    const NamedGrading& named = *line.named;
    const ui::Palette& colours = ui::palette();
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(named.id));
    const bool shown = scan.shown && scan.shown->id == named.id;
    if (ImGui::RadioButton(ui::safe_label(named.record.name).c_str(), shown)) {
        page.send([id = named.id](Session& s) { s.show_grading(id); });
    }
    if (shown) ui::announce_as_current();
    ImGui::PopID();
    ImGui::TableNextColumn();
    if (named.id == scan.whole->of_record) ui::label("of record", colours.accent);
    ImGui::TableNextColumn();
    const GradingStatus status = named.record.status;
    const bool stands = status == GradingStatus::signed_off || status == GradingStatus::approved;
    ui::label(line.status, status == GradingStatus::returned ? colours.warning
                           : stands                          ? colours.good
                                                             : colours.muted);
    ImGui::TableNextColumn();
    ui::label(line.value);
}

void draw_list(Page& page, const ScanView& scan) {
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {ui::em(0.4F), ui::em(0.1F)});
    ui::push_slim_frames();
    if (ImGui::BeginTable("gradings", 4, ImGuiTableFlags_SizingFixedFit)) {
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
        for (const ListedGrading& line : scan.gradings) draw_row(page, scan, line);
        ImGui::EndTable();
    }
    ImGui::PopStyleVar(2);
}

void draw_comparison(Page& page, const ScanView& scan) {
    std::vector<std::string> names{"Nothing"};
    std::vector<GradingId> ids{GradingId{}};
    int chosen = 0;
    for (const NamedGrading& named : scan.whole->gradings) {
        if (named.id == scan.shown->id || named.partial) continue;
        if (scan.compared && named.id == scan.compared->id) chosen = static_cast<int>(ids.size());
        names.push_back(named.record.name);
        ids.push_back(named.id);
    }
    if (ids.size() == 1) return;
    ui::label("Compare with", ui::palette().muted);
    ui::same_line_if_room(ui::em(9));
    if (ui::combo("Compare with", chosen, names, ui::em(12))) {
        page.send([id = ids[chosen]](Session& s) { s.compare_with(id); });
    }
    if (!scan.compared) return;
    ui::same_line_if_room(ui::em(6));
    ImGui::AlignTextToFramePadding();
    ui::heading(dice_text(scan));
}

void ask_sign_off(Page& page, ScanId scan, GradingId id) {
    const bool is_empty = is_empty_blank(page.session.study(), scan, id);
    const auto sign = [id, is_empty](Session& s, const std::string& name) {
        s.set_reader(name);
        s.desk.sign_off(id, is_empty);
    };
    if (is_empty) {
        page.ask({.title = "Has this scan no EZ?",
                  .explanation = "You have marked none, and a signed grading cannot be changed.",
                  .field = "Reader's name",
                  .text = page.session.reader(),
                  .answers = {{"Go on grading", [](Session&, const std::string&) {}},
                              {"Sign it as without EZ", sign}},
                  .can_cancel = false});
        return;
    }
    page.ask({.title = "Sign this grading off?",
              .explanation = "A signed grading can no longer be changed or deleted. Later "
                             "corrections go into a copy.",
              .field = "Reader's name",
              .text = page.session.reader(),
              .answers = {{"Sign off", sign}}});
}

void start_review(Page& page, const NamedGrading& shown) {
    const auto ask_verdict = [&page, shown](const Session& session) {
        const std::string obstacle = obstacle_to_review(session.study(), shown);
        if (!obstacle.empty()) throw InputError(obstacle);
        const auto verdict = [id = shown.id](bool approved) {
            return [id, approved](Session& s, const std::string& comment) {
                s.desk.review(id, approved, comment);
            };
        };
        page.ask({.title = "Second reader's review",
                  .explanation = fmt::format("You are reviewing as {}.", session.reader()),
                  .field = "Comment",
                  .answers = {{"Approve", verdict(true)}, {"Return", verdict(false)}}});
    };
    if (obstacle_to_review(page.session.study(), shown).empty()) {
        page.send(ask_verdict);
    } else {
        page.ask_reader_name(ask_verdict, "Who is the second reader?");
    }
}

/// `shown` is null unless it is finished, here and below.
void draw_changing_items(Page& page, const NamedGrading* shown) {
    const GradingId id = shown ? shown->id : GradingId{};
    if (ImGui::MenuItem("Rename…", nullptr, false, shown && !shown->record.signed_off)) {
        const auto rename = [id](Session& s, const std::string& name) { s.desk.rename(id, name); };
        page.ask({.title = "Rename this grading",
                  .explanation = "Gradings of the same name are compared across scans.",
                  .field = "Name of the grading",
                  .text = shown->record.name,
                  .answers = {{"Rename", rename}}});
    }
    if (ImGui::MenuItem("Delete…", nullptr, false,
                        shown && can_delete(page.session.study(), *shown))) {
        page.ask(
            {.title = "Delete this grading?",
             .explanation =
                 fmt::format("\"{}\" will be gone. This cannot be undone.", shown->record.name),
             .answers = {{"Delete", [id](Session& s, const std::string&) { s.desk.erase(id); }}}});
    }
}

void draw_buttons(Page& page, const ScanView& scan, const NamedGrading* shown, bool& history_open) {
    const bool locked = page.session.study().is_locked();
    ImGui::BeginDisabled(!shown || locked);
    if (shown && shown->record.signed_off && !shown->record.signed_at_other_scale) {
        if (ui::primary_button("Second reader…###verdict")) start_review(page, *shown);
    } else if (ui::primary_button("Sign off…###verdict") && shown) {
        ask_sign_off(page, scan.id, shown->id);
    }
    ImGui::EndDisabled();

    ImGui::BeginDisabled(locked || scan.whole->fingerprint.empty() ||
                         !page.session.has_pixels(scan.id));
    ui::same_line_if_room(ui::button_width("Grade from blank"));
    if (ImGui::Button("Grade from blank")) page.send([](Session& s) { s.desk.begin_blank(); });
    ui::same_line_if_room(ui::button_width("Import…"));
    if (ImGui::Button("Import…")) page.send([](Session& s) { s.opening.pick_grading(); });
    ui::tooltip(
        "Another program's grading of this scan: .ez.npy, .lines.npy, both, or a mask image.");
    ImGui::EndDisabled();

    ui::same_line_if_room(ui::button_width("More…"));
    if (!ui::begin_menu_button("More…")) return;
    draw_changing_items(page, shown);
    if (ImGui::MenuItem("Record of changes")) history_open = true;
    ImGui::EndPopup();
}

void draw_history(const Study& study, ScanId scan, bool& open) {
    if (!ui::begin_dialog("Record of changes", open, ui::em(56))) return;
    if (ImGui::Button("Close")) open = false;
    const auto of_scan = [&](const AuditEntry& entry) { return entry.scan == scan; };
    auto changes = study.audit() | std::views::reverse | std::views::filter(of_scan);
    const auto count = std::ranges::distance(changes);
    ImGui::SameLine();
    ui::label(
        count > most_changes_listed
            ? fmt::format("The last {} of {}. Report exports them all.", most_changes_listed, count)
        : count == 0 ? "Nobody has changed this scan."
                     : "The latest first.",
        ui::palette().muted);
    if (ImGui::BeginTable("changes", 4, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit)) {
        for (const AuditEntry& entry : changes | std::views::take(most_changes_listed)) {
            for (const std::string& cell :
                 {time_text(entry.by.time_s), entry.by.reader, entry.grading, change_text(entry)}) {
                ImGui::TableNextColumn();
                ui::label(cell);
            }
        }
        ImGui::EndTable();
    }
    ImGui::EndPopup();
}

}  // namespace

void draw_record_choice(Page& page, const ScanView& scan) {
    if (!scan.measured() || scan.shows_record()) return;
    const auto record = std::ranges::find(scan.gradings, scan.whole->of_record,
                                          [](const ListedGrading& each) { return each.named->id; });
    if (record != scan.gradings.end()) {
        ui::warning(fmt::format(R"(You are looking at "{}". Tables and rates use "{}": {}.)",
                                scan.shown->name, record->named->record.name, record->value));
    } else if (scan.whole->no_record != NoRecord::other) {
        ui::warning(why_no_record(*scan.whole) + " Tables and rates leave this scan out.");
    } else {
        ui::warning(scan.whole->record_disputed
                        ? "There is more than one candidate for this scan's grading of record. "
                          "Tables and rates leave it out until you choose."
                        : "This scan has no grading of record, so tables and rates leave it out.");
    }
    const NamedGrading& shown = *scan.whole->find(scan.shown->id);
    if (shown.record.signed_at_other_scale && !page.session.study().is_locked() &&
        ImGui::Button("Sign it at the new scale…")) {
        ask_sign_off(page, scan.id, shown.id);
    }
    if (obstacle_to_record(page.session.study(), shown).empty() &&
        ImGui::Button("Make this the grading of record")) {
        page.send([id = scan.shown->id](Session& s) { s.desk.choose_record(id); });
    }
}

void draw_gradings(Page& page, const ScanView& scan, ScanScreen& screen) {
    const NamedGrading* shown = scan.measured() ? scan.whole->find(scan.shown->id) : nullptr;
    draw_list(page, scan);
    if (shown) draw_comparison(page, scan);
    draw_buttons(page, scan, shown, screen.history_open);
    draw_history(page.session.study(), scan.id, screen.history_open);
    draw_record_choice(page, scan);
    if (!shown) return;
    const std::string readers = readers_text(*shown);
    ui::muted(readers.empty() ? "Correcting makes a copy, and this grading stays as it is."
                              : readers);
    for (const Review& review : shown->record.reviews) {
        if (!review.comment.empty()) ui::text(review.by.reader + ": " + review.comment);
    }
}

}  // namespace ezmap
