#include <fmt/format.h>

#include "report/patient/page_files.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/browser/browser_host.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Make = std::function<Download(const Session&)>;

void to_second_column() { ui::to_column_if_room(ui::em(13.5F), ui::em(18.8F)); }

/// A row of the dialog: one thing, and a button for each form in which it can go out.
class Row {
public:
    Row(Page& page, Shell& shell, std::string name, bool enabled)
        : page_(page), shell_(shell), name_(std::move(name)) {
        ImGui::PushID(name_.c_str());
        ImGui::BeginDisabled(!enabled);
        ui::label(name_);
    }
    Row(const Row&) = delete;
    Row& operator=(const Row&) = delete;
    ~Row() {
        ImGui::EndDisabled();
        ImGui::PopID();
    }

    bool button(const char* form, bool primary = false) {
        const ImVec2 size{ui::em(6), 0};
        if (buttons_++ == 0) {
            to_second_column();
        } else {
            ui::same_line_if_room(size.x);
        }
        // By its place, so that it keeps the keyboard's focus when its words change.
        const std::string id = fmt::format("{}###{}", form, buttons_);
        const bool pressed =
            primary ? ui::primary_button(id.c_str(), size) : ImGui::Button(id.c_str(), size);
        ui::announce_name(fmt::format("{}: {}", name_, form));
        if (primary) ui::prefer_focus();
        return pressed;
    }

    void save_button(const char* form, Make make) {
        if (button(form)) page_.download(std::move(make));
    }

    /// A figure is copied as a PNG, and anything else as text.
    void copy_button(Make make) {
        ExportDialog& dialog = shell_.exports;
        const char* outcome = dialog.copy_failed ? "Not copied" : "Copied";
        if (!button(dialog.copied == name_ ? outcome : "Copy")) return;
        dialog.copied.clear();
        const auto done = [&dialog, name = name_](const std::string& cause) {
            dialog.copied = name;
            dialog.copy_failed = !cause.empty();
        };
        page_.send([&host = shell_.host, make = std::move(make), done](const Session& s) {
            const Download file = make(s);
            if (file.name.ends_with(".svg")) {
                host.copy_svg_as_png(file.bytes, done);
            } else {
                done(browser::copy_text(file.bytes) ? "" : "refused");
            }
        });
    }

private:
    Page& page_;
    Shell& shell_;
    std::string name_;
    int buttons_ = 0;
};

void draw_report_row(Page& page, Shell& shell, bool ready) {
    Row row(page, shell, "One-page report", ready);
    if (row.button("Print", true)) {
        page.send([](const Session& s) { browser::print(s.exports.report().bytes); });
    }
    row.save_button("HTML", [](const Session& s) { return s.exports.report(); });
}

void draw_patient_row(Row&& row) {
    const auto as = [](PageForm form) {
        return [form](const Session& s) { return patient_file(s, form); };
    };
    row.save_button("PDF", as(PageForm::pdf));
    row.save_button("DICOM", as(PageForm::dicom));
    row.copy_button(as(PageForm::note));
}

void draw_numbers_row(Row&& row, Exports::Numbers which) {
    const auto as = [which](Exports::Form form) {
        return [which, form](const Session& s) { return s.exports.numbers(which, form); };
    };
    row.save_button("CSV", as(Exports::Form::csv));
    row.save_button("JSON", as(Exports::Form::json));
    row.copy_button(as(Exports::Form::cells));
}

void draw_figure_buttons(Row& row, const std::function<Download(const Session&, bool png)>& make) {
    row.save_button("PNG", [make](const Session& s) { return make(s, true); });
    row.save_button("SVG", [make](const Session& s) { return make(s, false); });
    row.copy_button([make](const Session& s) { return make(s, false); });
}

void draw_map_row(Page& page, Shell& shell, bool ready) {
    const MapPanel& map = shell.scan.map;
    Row row(page, shell, "Map, as shown", ready);
    if (!map.surface_box || page.session.screen() != Screen::scan) {
        draw_figure_buttons(row, [&map](const Session& s, bool png) {
            return s.exports.map(map.value_layer(), map.shows_grid, png, map.shows_overlay());
        });
    } else if (row.button("PNG")) {
        shell.exports.open = false;
        shell.exports.frames_until_capture = 3;
    }
}

void draw_bscan_row(Row&& row) {
    draw_figure_buttons(row, [](const Session& s, bool png) { return s.exports.bscan(png); });
}

void draw_arrays_row(Row&& row) {
    const auto array = [](Exports::Array which) {
        return [which](const Session& s) { return s.exports.array(which); };
    };
    row.save_button(".ez.npy", array(Exports::Array::ez));
    row.save_button(".lines.npy", array(Exports::Array::lines));
    row.save_button("Mask PNG", array(Exports::Array::mask));
}

void draw_label_field(Page& page, const Patient& patient, ExportDialog& dialog) {
    ui::label("Call the patient");
    to_second_column();
    dialog.label_edited |=
        ui::text_field("Patient's label", dialog.label, ui::em(18.8F), patient.pseudonym.c_str());
    if (ImGui::IsItemActive() && dialog.open) return;
    if (std::exchange(dialog.label_edited, false)) {
        page.send([id = patient.id, label = dialog.label](Session& s) { s.set_label(id, label); });
    } else {
        dialog.label = patient.label;
    }
}

void draw_dialog(Page& page, Shell& shell) {
    using Numbers = Exports::Numbers;
    const Session& session = page.session;
    if (!ui::begin_dialog("Report and export", shell.exports.open, ui::em(34))) return;
    const ScanView scan = *session.scan();
    const bool measured = scan.measured() != nullptr;
    const bool ready = measured && session.has_pixels(scan.id);
    draw_label_field(page, session.study().patient(scan.whole->patient), shell.exports);
    if (measured && !scan.shows_record()) {
        ui::warning(
            fmt::format("This scan's report, numbers and figures are of \"{}\", which is not its "
                        "grading of record.",
                        scan.shown->name));
    }
    draw_report_row(page, shell, ready);
    draw_patient_row({page, shell, "Patient's page, both eyes", session.patient.is_final()});
    ImGui::Separator();
    draw_numbers_row({page, shell, "This scan's numbers", measured}, Numbers::this_scan);
    draw_numbers_row(
        {page, shell, "All scans' numbers", !session.analysis() && session.list.is_complete()},
        Numbers::all_scans);
    draw_numbers_row({page, shell, "Record of changes", !session.study().audit().empty()},
                     Numbers::changes);
    ImGui::Separator();
    draw_map_row(page, shell, ready);
    draw_bscan_row({page, shell, "This B-scan", ready});
    draw_arrays_row({page, shell, "Grading, for other programs", measured});
    ImGui::Separator();
    if (bool on = session.exports.every_grading;
        ImGui::Checkbox("Give the numbers of every grading", &on)) {
        page.send([on](Session& s) { s.exports.every_grading = on; });
    }
    if (bool on = session.exports.with_identity; ui::checkbox(identities_choice, on)) {
        page.send([on](Session& s) { s.exports.with_identity = on; });
    }
    if (ImGui::Button("Close")) shell.exports.open = false;
    ImGui::EndPopup();
}

void capture_surface(Page& page, Shell& shell) {
    const bool is_due = shell.exports.frames_until_capture > 0;
    shell.scan.map.surface.is_being_saved = is_due;
    if (!is_due) return;
    browser::request_frame();
    const auto& box = shell.scan.map.surface_box;
    if (--shell.exports.frames_until_capture > 0 || !box) return;
    page.send([corner = box->first, size = box->second - box->first](const Session& s) {
        browser::save_canvas_part(s.exports.stem() + ".surface.png", corner.x, corner.y, size.x,
                                  size.y);
    });
}

}  // namespace

void draw_export_button(Page& page, Shell& shell) {
    const bool usable = page.session.study().find(page.session.selected()) != nullptr;
    ImGui::BeginDisabled(!usable);
    if (ui::toggle_button("Report", false)) {
        shell.exports.open = true;
        shell.exports.copied.clear();
    }
    ImGui::EndDisabled();
    ui::tooltip("Print the report, or export numbers and figures.");
    if (usable) draw_dialog(page, shell);
    if (const bool wanted = usable && shell.exports.open; wanted != page.session.patient.is_wanted)
        page.send([wanted](Session& s) { s.patient.is_wanted = wanted; });
    capture_surface(page, shell);
}

}  // namespace ezmap
