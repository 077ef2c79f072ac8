#include "viewer/trial/trial_screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "measure/quantities.hpp"
#include "report/trial/final_table.hpp"
#include "study/follow_up/placement.hpp"
#include "study/trial/protocol_file.hpp"
#include "study/trial/readings.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/flowing_button.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Act = std::function<void(Session&, const std::string&)>;

TrialScreen::Cell cell_of(const Slot& slot) { return {slot.patient, slot.eye, slot.visit}; }

/// The record names whoever gives a reason.
void ask_reason(Page& page, std::string title, std::string explanation, const char* answer,
                Act act) {
    const Prompt prompt{.title = std::move(title),
                        .explanation = std::move(explanation),
                        .field = "Reason",
                        .answers = {{answer, std::move(act)}}};
    if (page.session.reader().empty()) {
        page.ask_reader_name([&page, prompt](Session&) { page.ask(prompt); }, "Who decides this?");
    } else {
        page.ask(prompt);
    }
}

void ask_adjudicator(Page& page, ScanId scan) {
    page.ask_reader_name([scan](Session& s) { s.trial.adjudicate(scan); }, "Who adjudicates?");
}

void ask_to_lock(Page& page) {
    const auto lock = [](Session& s, const std::string& name) {
        s.set_reader(name);
        s.trial.lock();
    };
    page.ask({.title = "Lock the study?",
              .explanation = progress_text(page.session.trial.schedule()) +
                             " Locking freezes them as they are. A later change needs an unlocking "
                             "with a reason, and shows as an amendment.",
              .field = "Reader's name",
              .text = page.session.reader(),
              .answers = {{"Lock", lock}}});
}

void draw_toolbar(Page& page, TrialScreen& screen) {
    const Session& session = page.session;
    const bool locked = session.study().is_locked();
    const bool busy =
        !session.trial.is_up_to_date() || session.saving.stage() != Saving::Stage::idle;
    ImGui::BeginDisabled(locked);
    if (ImGui::Button("Protocol…")) page.send([](Session& s) { s.trial.edit_protocol(); });
    ImGui::BeginDisabled(busy);
    if (ui::flowing_button("Masked package…")) open_package_dialog(session, screen.package);
    ImGui::BeginDisabled(session.trial.queued() == 0 || !session.study().protocol());
    if (ui::flowing_button("Adjudicate…")) ask_adjudicator(page, {});
    ImGui::EndDisabled();
    ImGui::EndDisabled();
    ImGui::EndDisabled();

    ImGui::BeginDisabled(busy || session.study().scans().empty());
    if (!locked && ui::flowing_button("Lock…")) ask_to_lock(page);
    if (locked && ui::flowing_button("Unlock…")) {
        ask_reason(page, "Unlock the study?",
                   "Whatever changes from now on shows as an amendment, with this reason.",
                   "Unlock", [](Session& s, const std::string& reason) { s.trial.unlock(reason); });
    }
    if (ui::flowing_button("Save the transfer"))
        page.download([](const Session& s) { return s.trial.transfer(); });
    ui::tooltip(
        "The final table, its dictionary, amendments, the record of changes and checksums.");
    ImGui::EndDisabled();
}

ImU32 colour_of(const Slot& slot) {
    const ui::Palette& colours = ui::palette();
    switch (slot.status) {
        case VisitStatus::final:
            return colours.good;
        case VisitStatus::failed:
            return colours.error;
        case VisitStatus::returned:
        case VisitStatus::to_adjudicate:
            return colours.warning;
        case VisitStatus::missing:
        case VisitStatus::left_out:
            return colours.muted;
        default:
            return ImGui::GetColorU32(ImGuiCol_Text);
    }
}

void draw_cell(const Slot& slot, const std::string& title, TrialScreen& screen) {
    const std::string text = (slot.column ? "" : slot.visit + ": ") + slot.text();
    ImGui::PushID(&slot);
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(slot));
    const std::string label = ui::safe_label(text);
    const ImVec2 size{slot.column ? 0 : ImGui::CalcTextSize(label.c_str()).x,
                      ui::touchable(ui::em(1.375F)) - ui::em(0.375F)};
    if (ImGui::Selectable(label.c_str(), screen.chosen == cell_of(slot), 0, size)) {
        screen.chosen = cell_of(slot);
    }
    ui::announce_name(fmt::format("{}, {}: {}", title, slot.visit, slot.text()));
    ImGui::PopStyleColor();
    ImGui::PopID();
}

void draw_eye(const Study& study, std::span<const Slot> slots, int visits, TrialScreen& screen) {
    const std::string title = eye_title(study, {slots[0].patient, slots[0].eye});
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(title.c_str());
    std::vector<const Slot*> by_column;
    by_column.reserve(slots.size());
    for (const Slot& slot : slots) by_column.push_back(&slot);
    const auto column_of = [&](const Slot* slot) { return 1 + slot->column.value_or(visits); };
    std::ranges::stable_sort(by_column, {}, column_of);
    for (const Slot* slot : by_column) {
        const int column = static_cast<int>(column_of(slot));
        if (ImGui::TableGetColumnIndex() == column) {
            ImGui::SameLine(0, ui::em());
        } else {
            ImGui::TableSetColumnIndex(column);
        }
        draw_cell(*slot, title, screen);
    }
}

void draw_table(const Session& session, TrialScreen& screen) {
    const Schedule& schedule = session.trial.schedule();
    const std::span<const Slot> slots = schedule.slots;
    std::vector<std::span<const Slot>> eyes;
    for (std::size_t first = 0, end = 0; first < slots.size(); first = end) {
        while (end < slots.size() && slots[end].patient == slots[first].patient &&
               slots[end].eye == slots[first].eye) {
            ++end;
        }
        eyes.push_back(slots.subspan(first, end - first));
    }
    const int visits = static_cast<int>(schedule.visits.size());
    const bool has_others = std::ranges::any_of(slots, std::logical_not{}, &Slot::column);
    const ImGuiTableFlags flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollX |
                                  ImGuiTableFlags_ScrollY | ImGuiTableFlags_BordersInnerV |
                                  ImGuiTableFlags_SizingFixedFit;
    constexpr int most_visits = 500;
    if (visits > most_visits || !ImGui::BeginTable("visits", 1 + visits + has_others, flags))
        return;
    ImGui::TableSetupColumn("Eye");
    for (const std::string& visit : schedule.visits) {
        const std::string label = ui::safe_label(visit);
        ImGui::TableSetupColumn(label.c_str(), ImGuiTableColumnFlags_WidthFixed,
                                std::max(ui::em(13), ImGui::CalcTextSize(label.c_str()).x));
    }
    if (has_others) ImGui::TableSetupColumn("Not planned");
    ImGui::TableSetupScrollFreeze(1, 1);
    ImGui::TableHeadersRow();
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(eyes.size()));
    while (visible.Step()) {
        for (int index = visible.DisplayStart; index < visible.DisplayEnd; ++index) {
            draw_eye(session.study(), eyes[index], visits, screen);
        }
    }
    ImGui::EndTable();
}

void draw_scan_buttons(Page& page, const StudyScan& scan, const CheckedScan& checked) {
    const ScanId id = scan.id;
    if (ImGui::Button("Open the scan")) page.send([id](Session& s) { s.open_scan(id); });
    ImGui::BeginDisabled(page.session.study().is_locked());
    if (page.session.study().protocol() && readings_that_count(scan).size() == 2 &&
        ui::flowing_button(scan.decision ? "Decide again…" : "Adjudicate it…")) {
        ask_adjudicator(page, id);
    }
    const auto has = [&](ScanCheck::Effect effect) {
        return std::ranges::count(checked.checks, effect, &ScanCheck::effect) > 0;
    };
    if (has(ScanCheck::Effect::fails) && !has(ScanCheck::Effect::bars) &&
        ui::flowing_button("Accept…")) {
        ask_reason(page, "Accept this scan?",
                   "It is then read like any other. The final table gives what it failed, and your "
                   "reason.",
                   "Accept", [id](Session& s, const std::string& why) { s.trial.accept(id, why); });
    }
    if (scan.left_out && ui::flowing_button("Count it again")) {
        page.send([id](Session& s) { s.trial.leave_out(id, std::nullopt); });
    } else if (!scan.left_out && ui::flowing_button("Leave out…")) {
        ask_reason(page, "Leave this scan out?",
                   "It stays in the study, but is neither read nor counted.", "Leave out",
                   [id](Session& s, const std::string& why) { s.trial.leave_out(id, why); });
    }
    ImGui::EndDisabled();
}

void draw_slot(Page& page, const Slot& slot) {
    const Study& study = page.session.study();
    ui::heading(fmt::format("{}, {}", eye_title(study, {slot.patient, slot.eye}), slot.visit));
    ui::text(slot.text(), colour_of(slot));
    if (slot.status != VisitStatus::failed && !slot.reason.empty()) ui::text(slot.reason);
    for (const CheckedScan& checked : slot.scans) {
        const StudyScan& scan = study.scan(checked.id);
        ImGui::PushID(static_cast<int>(scan.id));
        ImGui::Separator();
        ui::muted(fmt::format("{}{}{}", scan.info.date ? iso_text(*scan.info.date) + ", " : "",
                              checked.day ? fmt::format("day {}: ", *checked.day) : "",
                              pattern_text(scan.info)));
        const NamedGrading* record = scan.grading_of_record();
        if (record && study.fetch_numbers(scan.id, record->id)) {
            const Measurements& numbers = study.numbers(scan.id, record->id);
            ui::text(record->record.name + ": " + value_text(main_quantity(numbers), numbers));
        }
        for (const ScanCheck& check : checked.checks) {
            ui::warning(check.sentence, check.fails() ? ui::palette().error : 0);
        }
        draw_scan_buttons(page, scan, checked);
        ImGui::PopID();
    }
}

void draw_side(Page& page, const TrialScreen& screen) {
    const std::vector<Slot>& slots = page.session.trial.schedule().slots;
    const auto chosen = std::ranges::find(slots, screen.chosen, cell_of);
    if (chosen != slots.end()) {
        draw_slot(page, *chosen);
        return;
    }
    if (const Protocol* protocol = page.session.study().protocol()) {
        ui::heading(protocol->name.empty() ? "Protocol" : protocol->name);
        ui::text(fmt::format(
            "Where two readings are {}, {} becomes final. A third person decides the others.",
            tolerance_text(*protocol), rule_text(*protocol)));
    }
    ui::muted("Choose a visit to see its checks. Open a returned package like any file.");
}

}  // namespace

void draw_trial_screen(Page& page, TrialScreen& screen) {
    const Session& session = page.session;
    if (session.trial.form) {
        draw_protocol_form(page);
        return;
    }
    ui::begin_choices();
    draw_side(page, screen);
    ui::end_choices();
    ui::begin_panel("trial");
    draw_toolbar(page, screen);
    ui::heading(progress_text(session.trial.schedule()) +
                (session.trial.is_up_to_date() ? "" : " Checking…"));
    if (const std::string lock = lock_text(session.study()); !lock.empty()) ui::text(lock);
    draw_table(session, screen);
    ui::end_panel();
    draw_package_dialog(page, screen.package);
}

}  // namespace ezmap
