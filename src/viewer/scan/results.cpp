#include <fmt/format.h>

#include <algorithm>

#include "measure/quantities.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "study/follow_up/verdict.hpp"
#include "study/readers.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void draw_without_result(Page& page, const ScanView& scan) {
    if (scan.analysed_fraction || scan.is_fetching) {
        ui::muted("EZ area");
        ui::text(scan.is_fetching
                     ? "Reading…"
                     : fmt::format("Analysing… {:.0f} %", 100 * *scan.analysed_fraction),
                 ui::palette().muted, ui::fonts().large);
        return;
    }
    if (scan.error.empty()) {
        ui::text("This scan has not been analysed.");
    } else {
        ui::warning(scan.error, ui::palette().error);
    }
    if (scan.has_files && ui::primary_button("Analyse")) {
        page.send([](Session& s) { s.analyse_selected(); });
    }
}

void draw_area(const Measurements& measured, const std::string& grading) {
    ui::muted("EZ area · " + grading);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.25F));
    const Quantity& area = *find_quantity("ez_area_mm2");
    ui::text(value_text(area, measured), 0, ui::fonts().large);
    const std::string interval = interval_text(area, measured);
    if (interval.empty()) return;
    const std::string words = "interval " + interval;
    const float width = ImGui::GetItemRectSize().x + ImGui::CalcTextSize(words.c_str()).x;
    if (width + ui::em() < ImGui::GetContentRegionAvail().x) {
        ImGui::SameLine(0, ui::em(0.75F));
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() + ui::em(0.8F));
    }
    ui::muted(words);
}

/// A value that does not fit in its column goes to the right edge, or else below its name.
void draw_other_numbers(const Measurements& measured) {
    std::vector<ResultLine> lines = result_lines(measured);
    std::erase_if(lines, [](const ResultLine& line) { return line.key == "ez_area_mm2"; });
    const auto width_of = [](std::string_view text) {
        return ImGui::CalcTextSize(std::string(text).c_str()).x;
    };
    float column_x = 0;
    for (const ResultLine& line : lines)
        column_x = std::max(column_x, width_of(line.label) + ui::em());
    const float room = ImGui::GetContentRegionAvail().x;
    const float left = ImGui::GetCursorPosX();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ui::em(0.25F)});
    for (const ResultLine& line : lines) {
        ui::muted(line.label);
        ImGui::PushFont(ui::fonts().strong);
        const float x = std::min(column_x, room - width_of(line.text) - 2);
        if (x > width_of(line.label) + ui::em(0.5F)) ImGui::SameLine();
        ImGui::SetCursorPosX(left + std::max(0.F, x));
        ui::text(line.text);
        ImGui::PopFont();
    }
    ImGui::PopStyleVar();
}

}  // namespace

void draw_trend(Page& page, const ScanView& scan, ScanScreen& screen) {
    const auto trend = page.session.patient.trend();
    if (!trend) return;
    const Progression& fit = trend->series.fit;
    if (const std::string verdict = verdict_headline(trend->kind, fit); !verdict.empty())
        ui::heading(verdict);
    ui::text(rate_text(fit.slope_per_year(), fit.percent_per_year(), trend->kind.unit));
    if (!trend->left_out.items.empty() || !trend->series.warnings.empty())
        ui::warning("Follow-up has warnings about it.");
    screen.trend.draw(page, trend, {0, std::max(ui::em(14), ImGui::GetContentRegionAvail().y)},
                      scan.id);
}

void draw_results(Page& page, const ScanView& scan, ScanScreen& screen) {
    const Measurements* measured = scan.measured();
    if (!measured) {
        draw_without_result(page, scan);
        return;
    }
    if (measured->has(Flag::scale_unknown) || measured->has(Flag::spacing_unknown)) {
        ui::heading("What is the scale of these images?");
        draw_scale_entry(page, *scan.whole, screen.form);
    }
    if (measured->ez_area_mm2) draw_area(*measured, scan.shown->name);
    draw_record_choice(page, scan);
    if (scan.analysed_fraction) {
        ui::muted(fmt::format("Analysing again… {:.0f} %", 100 * *scan.analysed_fraction));
    }
    if (!scan.error.empty()) ui::warning(scan.error, ui::palette().error);
    // Flags come before the lesser numbers, so that they are never scrolled out of sight.
    for (const Flag flag : measured->flags) ui::warning(sentence_of(flag));
    for (const std::string& warning : scan.info.warnings) ui::warning(warning);
    draw_other_numbers(*measured);

    const GradingOrigin& origin = scan.shown->content->origin;
    ui::muted((scan.shows_record() ? "Grading of record: " : "Grading: ") + scan.shown->name +
              " · " +
              origin_text(origin_in_effect(origin, scan.whole->find(scan.shown->id)->record)) +
              (origin.backend.empty() ? "" : ", on " + origin.backend));
    ui::muted("Scale: " + scale_text(scan.info));
    if (screen.trend_stands_apart) return;
    const ImVec2 spare = ImGui::GetContentRegionAvail();
    if (page.session.patient.trend()) {
        ImGui::Separator();
        draw_trend(page, scan, screen);
    } else if (measured->ez_area_mm2 && spare.x > ui::em(45) && spare.y > ui::em(10)) {
        ImGui::Separator();
        draw_sector_table(page, scan, screen);
    }
}

}  // namespace ezmap
