#include <fmt/format.h>

#include <array>

#include "formats/scale_presets.hpp"
#include "measure/quantities.hpp"
#include "scan/error.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

constexpr int scale_field_count = 3;

void bring_up_to_date(DetailsForm& form, const StudyScan& scan) {
    if (form.scan == scan.id && form.basis == scan.entered) return;
    form = {.scan = scan.id, .basis = scan.entered, .typed = TypedValues::of(scan)};
}

void begin_row(const char* name) {
    ui::label(name, ui::palette().muted);
    ui::to_column_if_room(ui::em(10.5F), ui::em(7));
}

/// Returns whether Enter was pressed in it.
bool draw_number_field(TypedValues& typed, const StudyScan& scan, int index) {
    const NumberField& field = number_fields.at(index);
    const auto read = field.read ? scan.as_read.*field.read : std::nullopt;
    const std::string hint = read ? fmt::format("{:.5g}", *read) : "";
    begin_row(field.name);
    return ui::text_field(field.name, typed.numbers.at(index), ui::em(7), hint.c_str(),
                          ImGuiInputTextFlags_EnterReturnsTrue);
}

void draw_presets(TypedValues& typed, const ScanInfo& info) {
    std::vector<std::string> names{"Choose a device's usual scale…"};
    for (const ScalePreset& preset : scale_presets()) names.emplace_back(preset.name);
    int chosen = typed.preset ? static_cast<int>(*typed.preset) + 1 : 0;
    if (ui::combo("Preset", chosen, names, ui::em(17.5F)) && chosen > 0)
        typed.fill_from_preset(chosen - 1, info);
}

bool draw_scale_fields(TypedValues& typed, const StudyScan& scan) {
    if (!scan.as_read.um_across) draw_presets(typed, scan.as_read);
    bool entered = false;
    for (int index = 0; index < scale_field_count; ++index) {
        if (number_fields[index].read == &ScanInfo::um_between && scan.info.bscans == 1) continue;
        entered |= draw_number_field(typed, scan, index);
    }
    return entered;
}

void draw_apply(Page& page, DetailsForm& form, bool entered) {
    ui::same_line_if_room(ui::button_width("Apply"));
    if (ui::primary_button("Apply") || entered) {
        page.send([&form](Session& s) {
            try {
                if (s.selected() == form.scan) s.enter_values(form.typed);
                form.error.clear();
            } catch (const InputError& error) {
                form.error = error.what();
            }
        });
    }
    if (!form.error.empty()) ui::warning(form.error, ui::palette().error);
}

void draw_split_button(Page& page) {
    if (page.session.opening.can_split() && ImGui::Button("These images are separate scans")) {
        page.send([](Session& s) { s.opening.split_into_images(); });
    }
}

}  // namespace

void draw_scale_entry(Page& page, const StudyScan& scan, DetailsForm& form) {
    bring_up_to_date(form, scan);
    draw_apply(page, form, draw_scale_fields(form.typed, scan));
    draw_split_button(page);
}

void draw_scan_details(Page& page, const ScanView& view, ScanScreen& screen) {
    const StudyScan& scan = *view.whole;
    const ScanInfo& info = scan.info;
    DetailsForm& form = screen.form;
    bring_up_to_date(form, scan);
    ui::text("Scale: " + scale_text(info));
    if (scan.entered_disputed) {
        ui::warning("The opened files disagree on these values. Check them, and choose Apply.");
    }
    bool entered = draw_scale_fields(form.typed, scan);
    // An axial length is of no use without the scan's angle.
    if (scan.as_read.width_degrees || scan.entered.axial_length_mm)
        entered |= draw_number_field(form.typed, scan, scale_field_count);
    begin_row("Eye");
    const std::array<std::string, 3> eyes{"Unknown", "OD, right", "OS, left"};
    if (int eye = static_cast<int>(form.typed.eye); ui::combo("Eye", eye, eyes, ui::em(7)))
        form.typed.eye = static_cast<Eye>(eye);
    if (scan.entered.eye) {
        ImGui::SameLine();
        ui::label("entered", ui::palette().muted);
    }
    begin_row(scan.entered.date ? "Date (entered)" : "Date");
    const std::string hint = scan.as_read.date ? iso_text(*scan.as_read.date) : "YYYY-MM-DD";
    entered |= ui::text_field("Date", form.typed.date, ui::em(7), hint.c_str(),
                              ImGuiInputTextFlags_EnterReturnsTrue);
    draw_apply(page, form, entered);
    ui::muted("Grey values are the file's own, and apply while a field is empty.");

    ImGui::Separator();
    ui::text(page.session.source_title(info.source));
    ui::muted(fmt::format("{}{}{}, {} B-scans of {} × {}", info.format,
                          info.device.empty() ? "" : ", ", info.device, info.bscans, info.width,
                          info.height));
    if (const NamedGrading* shown = view.shown ? scan.find(view.shown->id) : nullptr;
        shown && !shown->origin.model_hash.empty()) {
        ui::muted(fmt::format("Model {} ({})", shown->origin.model_name, shown->origin.model_hash));
    }
    draw_split_button(page);
}

}  // namespace ezmap
