#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "study/trial/protocol_file.hpp"
#include "viewer/trial/trial_screen.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/flowing_button.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

template <typename Enum>
void choice(const char* name, Enum& value, const std::vector<std::string>& options) {
    int index = static_cast<int>(value);
    if (ui::named_combo(name, index, options)) value = static_cast<Enum>(index);
}

void named_field(const char* name, std::string& text) {
    ui::muted(name);
    ui::text_field(name, text, -1);
}

void draw_numbers(ProtocolForm& form, std::string_view group) {
    for (std::size_t index = 0; index < form.numbers.size(); ++index) {
        const ProtocolNumber& number = protocol_numbers()[index];
        if (number.group != group) continue;
        const std::string name(number.label);
        ui::text_field(name.c_str(), form.numbers[index], ui::em(4.5F));
        ImGui::SameLine();
        ui::label(name);
    }
}

void draw_visits(ProtocolForm& form) {
    ui::heading("Visits");
    named_field("The trial's name", form.choices.name);
    ui::muted("Name, day after the baseline, and ± days. An empty row is dropped.");
    const float name_width = std::max(ui::em(6), ImGui::GetContentRegionAvail().x - ui::em(10));
    for (std::size_t index = 0; index < form.visits.size(); ++index) {
        auto& [name, day, window_days] = form.visits[index];
        const auto field = [&](const char* what, std::string& text, float width) {
            ui::text_field(fmt::format("Visit {}: {}", index + 1, what).c_str(), text, width, what);
        };
        field("name", name, name_width);
        ImGui::SameLine();
        field("day", day, ui::em(4));
        ImGui::SameLine();
        field("window", window_days, ui::em(4.5F));
    }
    if (ImGui::Button("Add a visit")) form.visits.emplace_back();
    choice("Study eyes", form.choices.eyes,
           {"Those scanned at baseline", "Both", "Right (OD)", "Left (OS)"});
}

void draw_scans(ProtocolForm& form) {
    ui::heading("Scans");
    choice("Pattern", form.choices.pattern, {"Any", "Raster", "Line", "Radial", "Circle"});
    draw_numbers(form, "Scans");
    ui::heading("Eligible at baseline");
    draw_numbers(form, "Eligible at baseline");
}

void draw_reading(ProtocolForm& form) {
    ui::heading("Reading");
    choice("Readers start from", form.choices.start, {"Blank", "The model's result"});
    draw_numbers(form, "Reading");
    ui::muted("Two readings agree if they are within either tolerance, and reach the Dice.");
    choice("Then the final value is", form.choices.rule, {"Their mean", "The primary reader's"});
    if (form.choices.rule == Protocol::Rule::primary) {
        named_field("Primary reader", form.choices.primary_reader);
    }
}

void draw_buttons(Page& page) {
    if (ui::primary_button("Apply the protocol"))
        page.send([](Session& s) { s.trial.apply_protocol(); });
    if (ui::flowing_button("Cancel")) page.send([](Session& s) { s.trial.form.reset(); });
    if (ui::flowing_button("Read from a file…"))
        page.send([](Session& s) { s.trial.pick_protocol(); });
    if (ui::flowing_button("Save as a file"))
        page.download([](const Session& s) { return s.trial.protocol_file(); });
    if (page.session.study().protocol() && ui::flowing_button("Do without a protocol")) {
        page.send([](Session& s) { s.trial.drop_protocol(); });
    }
}

}  // namespace

void draw_protocol_form(Page& page) {
    ProtocolForm form = *page.session.trial.form;
    ui::begin_panel("protocol");
    ui::text(
        "Under a protocol each scan is checked, and counts in tables and rates only once two "
        "masked "
        "readings have made it final. What you leave empty is not checked.");
    const int columns = ImGui::GetContentRegionAvail().x > ui::em(60) ? 3 : 1;
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {ui::em(0.75F), ui::em(0.25F)});
    if (ImGui::BeginTable("form", columns, ImGuiTableFlags_SizingStretchSame)) {
        for (const auto draw : std::array{draw_visits, draw_scans, draw_reading}) {
            ImGui::TableNextColumn();
            draw(form);
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    if (form != *page.session.trial.form) {
        page.send([form](Session& s) {
            if (s.trial.form) s.trial.form = form;
        });
    }
    draw_buttons(page);
    if (!form.error.empty()) ui::warning(form.error, ui::palette().error);
    ui::end_panel();
}

}  // namespace ezmap
