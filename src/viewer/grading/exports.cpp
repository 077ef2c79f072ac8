#include "viewer/grading/exports.hpp"

#include <fmt/format.h>

#include "formats/common/text.hpp"
#include "report/scan/bscan_figure.hpp"
#include "report/scan/map_figure.hpp"
#include "report/tables/records.hpp"
#include "report/tables/study_records.hpp"
#include "study/grading_files.hpp"
#include "study/study_file.hpp"
#include "viewer/browser.hpp"
#include "viewer/grading/comparison.hpp"
#include "viewer/grading/work_host.hpp"
#include "viewer/scan/map_view.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

bool dialog_open = false;
bool with_identity = false;
bool every_grading = false;
std::string label;
/// The row that was last copied, or failed to be.
std::string copied;
bool copy_failed = false;
/// The 3D view is taken from the screen, once the dialog has left it.
int frames_until_capture = 0;

/// A row of the dialog: one thing, and a button for each form in which it can go out.
class Row {
public:
    Row(std::string name, bool enabled) : name_(std::move(name)) {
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
        ImGui::SameLine(ui::em(13.5F + 6.4F * static_cast<float>(buttons_++)));
        const ImVec2 size{ui::em(6), 0};
        // By its place, so that it keeps the keyboard's focus when its words change.
        const std::string id = fmt::format("{}###{}", form, buttons_);
        const bool pressed =
            primary ? ui::primary_button(id.c_str(), size) : ImGui::Button(id.c_str(), size);
        ui::announce_name(fmt::format("{}: {}", name_, form));
        return pressed;
    }

    /// `copy` is given a function to call with whether the browser took it.
    template <typename Copy>
    void copy_button(Copy copy) {
        const char* outcome = copy_failed ? "Not copied" : "Copied";
        if (!button(copied == name_ ? outcome : "Copy")) return;
        copied.clear();
        copy([name = name_](bool done) {
            copied = name;
            copy_failed = !done;
        });
    }

private:
    std::string name_;
    int buttons_ = 0;
};

std::string stem_of(const Workspace& workspace) {
    return scan_file_stem(workspace.study, *workspace.scan());
}

void draw_report_row(Workspace& workspace, bool ready) {
    const auto html = [&] {
        const ScanPixels& pixels = workspace.queue.pixels(workspace.selected);
        return scan_report_html(report_of(workspace.study, workspace.selected,
                                          workspace.scan()->shown, pixels, with_identity));
    };
    Row row("One-page report", ready);
    if (row.button("Print", true)) browser::print(html());
    if (row.button("HTML")) browser::save(stem_of(workspace) + ".report.html", "text/html", html());
}

template <typename MakeRecords>
void draw_records_row(const char* name, bool enabled, const std::string& stem,
                      MakeRecords make_records) {
    Row row(name, enabled);
    if (row.button("CSV")) browser::save(stem + ".csv", "text/csv", csv_text(make_records()));
    if (row.button("JSON")) {
        const std::vector<Record> records = make_records();
        std::string lines;
        for (const Record& record : records) lines += json_line(record);
        browser::save(stem + (records.size() == 1 ? ".json" : ".jsonl"), "application/json", lines);
    }
    row.copy_button(
        [&](const auto& done) { done(browser::copy_text(csv_text(make_records(), '\t'))); });
}

std::vector<Record> records_of(const Study& study, std::span<const StudyScan> scans) {
    std::vector<Record> records;
    for (const StudyScan& scan : scans) {
        for (const NamedGrading& named : scan.gradings) {
            if (named.partial || !(every_grading || named.id == scan.shown)) continue;
            records.push_back(study_record(study, scan.id, named.id, with_identity));
        }
    }
    return records;
}

/// A table that silently lacked the scans still being analysed would mislead.
bool can_export_all(const Workspace& workspace) { return !workspace.queue.analysing(); }

void draw_number_rows(const Workspace& workspace, bool measured) {
    const Study& study = workspace.study;
    draw_records_row("This scan's numbers", measured, stem_of(workspace),
                     [&] { return records_of(study, {workspace.scan(), 1}); });
    draw_records_row("All scans' numbers", can_export_all(workspace), study_file_stem(study),
                     [&] { return records_of(study, study.scans()); });
    draw_records_row("Record of changes", !study.audit().empty(),
                     study_file_stem(study) + ".changes", [&] {
                         std::vector<Record> records;
                         for (const AuditEntry& entry : study.audit())
                             records.push_back(audit_record(study, entry));
                         return records;
                     });
}

template <typename Result>
Result draw_map(Workspace& workspace, Result (*draw)(const MapFigure&)) {
    const StudyScan& scan = *workspace.scan();
    const ShownMap shown = shown_map(workspace);
    const auto difference = shown.values ? std::nullopt : compared_difference(workspace);
    return draw({.info = scan.info,
                 .fundus = workspace.queue.fundus(scan.id),
                 .measurements = *workspace.measurements(scan),
                 .values = shown.values ? &*shown.values : nullptr,
                 .bar = shown.bar,
                 .title = shown.title,
                 .difference = difference ? &*difference : nullptr,
                 .etdrs_grid = shown.etdrs_grid});
}

void draw_map_row(Workspace& workspace, bool ready) {
    Row row("Map, as shown", ready);
    const std::string stem = stem_of(workspace) + ".map";
    if (shown_surface_box() && workspace.screen == Screen::scan) {
        if (!row.button("PNG")) return;
        dialog_open = false;
        frames_until_capture = 3;
        return;
    }
    if (row.button("PNG")) browser::save(stem + ".png", "image/png", draw_map(workspace, map_png));
    if (row.button("SVG"))
        browser::save(stem + ".svg", "image/svg+xml", draw_map(workspace, map_svg));
    row.copy_button(
        [&](const auto& done) { browser::copy_svg_as_png(draw_map(workspace, map_svg), done); });
}

void draw_bscan_row(Workspace& workspace, bool ready) {
    const StudyScan& scan = *workspace.scan();
    const int bscan = workspace.bscan();
    const auto svg = [&] {
        return bscan_svg(scan.info, workspace.queue.pixels(scan.id).bscans[bscan].image,
                         scan.shown_grading()->grading.bscans[bscan],
                         workspace.measurements(scan)->map.row(bscan));
    };
    Row row("This B-scan", ready);
    const std::string stem = fmt::format("{}.bscan-{}", stem_of(workspace), bscan + 1);
    if (row.button("PNG")) browser::save_svg_as_png(stem + ".png", svg());
    if (row.button("SVG")) browser::save(stem + ".svg", "image/svg+xml", svg());
    row.copy_button([&](const auto& done) { browser::copy_svg_as_png(svg(), done); });
}

void draw_grading_row(const Workspace& workspace, const Measurements* measured) {
    const std::string stem = stem_of(workspace);
    const std::string type = "application/octet-stream";
    Row row("Grading, for other programs", measured != nullptr);
    if (row.button(".ez.npy")) browser::save(stem + ".ez.npy", type, ez_npy(measured->map));
    if (row.button(".lines.npy"))
        browser::save(stem + ".lines.npy", type,
                      lines_npy(workspace.scan()->shown_grading()->grading));
    if (row.button("Mask PNG"))
        browser::save(stem + ".mask.png", "image/png", mask_png(measured->map));
}

void draw_label_field(Workspace& workspace) {
    const Patient& patient = workspace.study.patient(workspace.scan()->patient);
    ui::label("Call the patient");
    ImGui::SameLine(ui::em(13.5F));
    static bool edited = false;
    edited |= ui::text_field("Patient's label", label, ui::em(18.8F), patient.pseudonym.c_str());
    if (ImGui::IsItemActive() && dialog_open) return;
    if (std::exchange(edited, false))
        workspace.study.set_label(patient.id, std::string(trimmed(label)));
    label = patient.label;
}

void draw_dialog(Workspace& workspace) {
    if (!ui::begin_dialog("Report and export", dialog_open, ui::em(34))) return;
    const Measurements* measured = workspace.measurements(*workspace.scan());
    const bool ready = measured && workspace.queue.has_pixels(workspace.selected);
    draw_label_field(workspace);
    draw_report_row(workspace, ready);
    ImGui::Separator();
    draw_number_rows(workspace, measured != nullptr);
    ImGui::Separator();
    draw_map_row(workspace, ready);
    draw_bscan_row(workspace, ready);
    draw_grading_row(workspace, measured);
    ImGui::Separator();
    ImGui::Checkbox("Give the numbers of every grading, not only the shown one", &every_grading);
    ImGui::Checkbox("Include names, patient numbers, birth dates and file names", &with_identity);
    if (ImGui::Button("Close")) dialog_open = false;
    ImGui::EndPopup();
}

void capture_surface(Workspace& workspace) {
    if (frames_until_capture == 0) return;
    browser::request_frame();
    const auto box = shown_surface_box();
    if (--frames_until_capture > 0 || !box || !workspace.scan()) return;
    workspace.after_frame.emplace_back([name = stem_of(workspace) + ".surface.png", box] {
        browser::save_canvas_part(name, box->first, box->second);
    });
}

}  // namespace

void draw_cohort_csv_button(const Workspace& workspace) {
    const Study& study = workspace.study;
    ImGui::BeginDisabled(!can_export_all(workspace));
    if (ui::primary_button("Save CSV")) {
        browser::save(study_file_stem(study) + ".csv", "text/csv",
                      csv_text(records_of(study, study.scans())));
    }
    ImGui::EndDisabled();
    ui::tooltip(with_identity ? "With names and file names, as chosen under Report."
                              : "Under pseudonyms. Report has the other choices.");
}

void draw_report_button(Workspace& workspace) {
    const bool usable = workspace.scan() && !workspace.masked;
    ImGui::BeginDisabled(!usable);
    if (ui::toggle_button("Report", false)) {
        dialog_open = true;
        copied.clear();
    }
    ImGui::EndDisabled();
    ui::tooltip("Print the report, or export numbers and figures.");
    if (usable) draw_dialog(workspace);
    capture_surface(workspace);
}

}  // namespace ezmap
