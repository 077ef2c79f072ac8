#include "viewer/patient/patient_screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/follow_up/follow_up_plots.hpp"
#include "report/patient/page_files.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/ui/borrowed_letters.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

/// One eye's part of a row of the screen.
struct Cell {
    Page& page;
    const EyeSummary& eye;
    EyeColumn& column;
    float figure_height;
};

void open_bscan(Page& page, ScanId scan, std::optional<int> bscan) {
    page.send([=](Session& s) {
        s.open_scan(scan);
        if (s.selected() != scan) return;
        if (const NamedGrading* counted = s.study().scan(scan).grading_of_record())
            s.show_grading(counted->id);
        if (bscan) s.move_cursor({1. * *bscan, s.cursor().column});
    });
}

void draw_answer(const Cell& cell) {
    const EyeSummary& eye = cell.eye;
    ui::text(eye.heading, ui::palette().accent, ui::fonts().strong);
    if (eye.has_result()) {
        const float top = ImGui::GetCursorPosY() - ui::em(0.25F);
        const std::string beside =
            eye.main.label + (eye.interval.empty() ? "" : ", interval " + eye.interval);
        ImGui::SetCursorPosY(top);
        ui::text(eye.main.text, 0, ui::fonts().large);
        ui::same_line_if_room(ImGui::CalcTextSize(beside.c_str()).x);
        ImGui::SetCursorPosY(std::max(ImGui::GetCursorPosY(), top + ui::em(0.7F)));
        ui::muted(beside);
    }
    ui::heading(eye.verdict);
    if (!eye.has_trend()) return;
    const SeriesKind& kind = eye.follow_up->kind;
    const Progression& fit = eye.follow_up->series.fit;
    ui::text(fmt::format("{}: {}. {}", kind.quantity,
                         rate_text(fit.slope_per_year(), fit.percent_per_year(), kind.unit),
                         outlook_text(kind, fit)));
}

void draw_checks(const Cell& cell) {
    for (const Check& check : cell.eye.checks) {
        ImGui::PushID(&check - cell.eye.checks.data());
        const std::string name = check.bscan ? fmt::format("B-scan {}", *check.bscan + 1)
                                 : check.scan == ScanId{} ? "Visits"
                                                          : "Show scan";
        const float top = ImGui::GetCursorPosY();
        if (ImGui::Button(name.c_str(), {ui::em(6), 0})) {
            if (check.scan != ScanId{}) {
                open_bscan(cell.page, check.scan, check.bscan);
            } else {
                cell.page.send([scan = cell.eye.scan](Session& s) {
                    s.select(scan);
                    s.follow_up.follow(s.follow_up.selected_eye());
                    s.show(Screen::follow_up);
                });
            }
        }
        ui::announce_name(fmt::format("{}, {}: {}", cell.eye.heading, name, check.in_short));
        ImGui::SameLine();
        ImGui::SetCursorPosY(top);
        ImGui::BeginGroup();
        ui::warning(check.text);
        ImGui::EndGroup();
        ImGui::PopID();
    }
}

/// A pane keeps the wheel to itself, which here has only the page to move.
void end_scrolling_pane(const ui::Pane& pane) {
    ui::end_pane();
    if (pane.wheel_steps != 0)
        ImGui::SetScrollY(ImGui::GetScrollY() - ui::em(4) * static_cast<float>(pane.wheel_steps));
}

void draw_map(const Cell& cell, const ScanView& scan, ImVec2 size) {
    const Measurements& measured = *scan.measured();
    const ScanGeometry geometry(scan.info);
    const ui::Pane pane = begin_map_pane(cell.page.session, scan, geometry, cell.column.map,
                                         (cell.eye.heading + ": map").c_str(), size, true);
    if (geometry.has_map()) {
        draw_ez_regions(pane, geometry, cell.column.regions, scan.shown->revision,
                        [&]() -> const EzMap& { return measured.map; });
    } else {
        draw_ez_paths(pane, geometry, measured.map);
    }
    draw_path(pane, geometry, cell.eye.bscan, 0, geometry.width(), ui::image_cursor, ui::em() / 14);
    if (measured.fovea) draw_fovea(pane, geometry.position_mm(*measured.fovea), false);
    if (size.x > ui::em(14)) draw_map_frame(pane, scan.info, geometry);
    end_scrolling_pane(pane);
    if (pane.clicked) {
        open_bscan(cell.page, scan.id,
                   static_cast<int>(std::lround(geometry.scan_point(pane.pointer).bscan)));
    }
}

void draw_bscan(const Cell& cell, const ScanView& scan, ImVec2 size) {
    const Session& session = cell.page.session;
    const int bscan = cell.eye.bscan;
    const Image* image = session.patient.bscan(scan.id);
    if (!image) {
        ui::muted("Reading…");
        return;
    }
    const ui::Pane pane =
        begin_bscan_pane(session, scan, bscan, cell.column.bscan,
                         (cell.eye.heading + ": B-scan").c_str(), size, true, image);
    const auto states = scan.measured()->map.row(bscan);
    draw_lines(pane, scan.shown->content->bscans[bscan], states);
    draw_ez_bar(pane, states);
    ui::caption(pane.min + ImVec2(ui::em(0.375F), ui::em(0.375F)), {0, 0}, cell.eye.bscan_caption);
    end_scrolling_pane(pane);
    if (pane.clicked) open_bscan(cell.page, scan.id, bscan);
}

void draw_images(const Cell& cell) {
    if (!cell.eye.has_result()) return;
    const ScanView scan = cell.page.session.visit(cell.eye.scan);
    if (!scan.measured()) return;
    const float width = ImGui::GetContentRegionAvail().x;
    const float gap = ui::em(0.25F);
    const float side = std::floor(std::min(cell.figure_height, 0.4F * width));
    draw_map(cell, scan, {side, side});
    ImGui::SameLine(0, gap);
    draw_bscan(cell, scan, {width - side - gap, side});
}

void draw_plots(const Cell& cell) {
    if (!cell.eye.has_trend()) return;
    const Session& session = cell.page.session;
    const auto& follow_up = cell.eye.follow_up;
    EyeColumn& column = cell.column;
    const std::pair made_of(follow_up,
                            follow_up->baseline && session.has_fundus(*follow_up->baseline));
    if (std::exchange(column.loss_of, made_of) != made_of) {
        column.loss.show(loss_plot(*follow_up, session.follow_up.placed_fundus(follow_up->baseline))
                             .value_or(Plot{}));
    }
    const bool has_loss = !column.loss.plot().series.empty();
    const float width = ImGui::GetContentRegionAvail().x;
    const bool side_by_side = has_loss && width > ui::em(28);
    const ImVec2 size{side_by_side ? std::floor(width / 2) - ui::em(0.25F) : width,
                      std::max(ui::em(16), 1.15F * cell.figure_height)};
    column.trend.draw(cell.page, follow_up, size);
    if (side_by_side) ImGui::SameLine(0, ui::em(0.5F));
    const auto draw_title = [] {
        ImGui::AlignTextToFramePadding();
        ui::heading("What was lost");
    };
    if (has_loss) column.loss.draw(size, {.captions = false, .draw_title = draw_title});
}

void draw_change(const Cell& cell) {
    if (!cell.eye.change.empty()) ui::text(cell.eye.change);
}

void draw_numbers(const Cell& cell) {
    const int pairs = ImGui::GetContentRegionAvail().x > ui::em(46) ? 2 : 1;
    if (!cell.eye.numbers.empty() &&
        ImGui::BeginTable("numbers", 2 * pairs, ImGuiTableFlags_SizingStretchSame)) {
        for (int index = 0; index < 2 * pairs; ++index)
            ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, index % 2 == 0 ? 5 : 3);
        for (const auto& [label, text] : cell.eye.numbers) {
            ImGui::TableNextColumn();
            ui::muted(label);
            ImGui::TableNextColumn();
            ui::heading(text);
        }
        ImGui::EndTable();
    }
    if (cell.eye.has_result()) ui::muted(cell.eye.method);
}

void draw_eyes(Page& page, const PatientPage& shown, PatientScreen& screen) {
    constexpr std::array rows{draw_answer, draw_checks, draw_images,
                              draw_plots,  draw_change, draw_numbers};
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool has_trend = std::ranges::any_of(shown.eyes, &EyeSummary::has_trend);
    const float figure_height =
        std::max(ui::em(10.5F), has_trend ? (room.y - ui::em(29)) / 2.15F : room.y - ui::em(22));
    const int eyes = static_cast<int>(shown.eyes.size());
    const int across = room.x > ui::em(44) ? eyes : 1;
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {ui::em(0.5F), ui::em(0.0625F)});
    if (ImGui::BeginTable("eyes", across,
                          ImGuiTableFlags_SizingStretchSame | ImGuiTableFlags_BordersInnerV)) {
        for (int first = 0; first < eyes; first += across) {
            for (const auto draw_row : rows) {
                for (int index = first; index < first + across; ++index) {
                    ImGui::TableNextColumn();
                    ImGui::PushID(index);
                    draw_row({page, shown.eyes[index], screen.columns.at(index), figure_height});
                    ImGui::PopID();
                }
            }
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
}

void draw_save_buttons(Page& page, PatientScreen& screen) {
    const Session& session = page.session;
    const auto save = [&](PageForm form) {
        page.download([form](const Session& s) { return patient_file(s, form); });
    };
    const auto make_room = [](const char* name) {
        ui::same_line_if_room(ui::button_width(name));
        return name;
    };
    const auto shown = session.patient.page();
    ImGui::BeginDisabled(!session.patient.is_final() || !shown->has_result());
    if (ui::primary_button(make_room("Save PDF"))) save(PageForm::pdf);
    if (ImGui::Button(make_room("Save DICOM"))) save(PageForm::dicom);
    ui::tooltip("The same PDF, for a PACS. It is filed under the patient only with identities.");
    const char* outcome = screen.copied.second ? "Note copied###note" : "Not copied###note";
    make_room("Note copied");
    if (ImGui::Button(shown && screen.copied.first == shown ? outcome : "Copy note###note")) {
        page.send([&screen, shown](const Session& s) {
            screen.copied = {shown, browser::copy_text(patient_file(s, PageForm::note).bytes)};
        });
    }
    make_room("Large print");
    if (ui::begin_menu_button("Large print")) {
        ImGui::SeparatorText("In plain words, for the patient");
        if (ImGui::MenuItem("Print")) {
            page.send([](const Session& s) {
                browser::print(patient_file(s, PageForm::large_print_html).bytes);
            });
        }
        if (ImGui::MenuItem("Save as PDF")) save(PageForm::large_print);
        if (ImGui::MenuItem("Save for a screen reader")) save(PageForm::large_print_html);
        ImGui::EndPopup();
    }
    ImGui::EndDisabled();
    ui::same_line_if_room(ui::button_width("With identities") + ImGui::GetFrameHeight());
    if (bool on = session.exports.with_identity; ui::checkbox("With identities", on))
        page.send([on](Session& s) { s.exports.with_identity = on; });
    ui::tooltip(identities_choice);
}

}  // namespace

Download patient_file(const Session& session, PageForm form) {
    return session.patient.file(form, session.exports.with_identity, ui::borrowed_lettering);
}

void draw_patient_screen(Page& page, PatientScreen& screen) {
    const Session& session = page.session;
    const auto shown = session.patient.page();
    ui::begin_panel("patient");
    ImGui::AlignTextToFramePadding();
    ui::heading(session.list.patient_title(session.study().scan(session.selected()).patient) +
                (shown && shown->simulated ? " (simulated)" : ""));
    draw_save_buttons(page, screen);
    ImGui::BeginChild("eyes");
    if (shown) {
        draw_eyes(page, *shown, screen);
    } else if (const std::size_t scans = session.patient.scans_in_analysis(); scans > 0) {
        ui::muted(fmt::format("Analysing: {} to go…", counted(scans, "scan")));
    } else if (!session.patient.problem().empty()) {
        ui::warning(session.patient.problem(), ui::palette().error);
    } else {
        ui::muted("Comparing the visits…");
    }
    ImGui::EndChild();
    ui::end_panel();
}

}  // namespace ezmap
