#include "report/patient/page_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "formats/table/cell_text.hpp"
#include "report/drawing/fonts.hpp"
#include "report/drawing/plot_drawing.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "report/map_as_drawn.hpp"
#include "report/scan/bscan_figure.hpp"
#include "report/scan/map_figure.hpp"
#include "report/scan/scan_report.hpp"
#include "study/follow_up/verdict.hpp"

namespace ezmap {
namespace {

using Anchor = Label::Anchor;
using Figure = std::shared_ptr<const Drawing>;

// In points.
constexpr double margin = 30;
constexpr double content_width = a4_pt.x - 2 * margin;
constexpr double letter_height = 792;
constexpr double gutter = 15;
constexpr double column_width = (content_width - gutter) / 2;
constexpr double map_width = 140;
constexpr double loss_width = 104;
constexpr double body_font = 8;
constexpr double small_font = 6.5;
/// Points for each unit of a figure, whose text is then as large as the small print.
constexpr double figure_scale = 0.52;
constexpr Paint hairline{rgb(0xd5d9de), 0.5};

struct Column {
    const EyeSummary& eye;
    Figure map;
    Figure bscan;
    Figure trend;
    Figure loss;
};

Figure kept(Drawing drawing) { return std::make_shared<const Drawing>(std::move(drawing)); }

void add_plots(Column& column, const Study& study, const PageImages& images) {
    const FollowUp& follow_up = *column.eye.follow_up;
    PlacedImage fundus;
    if (follow_up.baseline) {
        const Image image = images.fundus(*follow_up.baseline);
        if (const auto place = map_from_fundus_pixel(study.scan(*follow_up.baseline).info, image))
            fundus = {image, *place};
    }
    if (auto loss = loss_plot(follow_up, fundus)) {
        loss->title = "What was lost";
        loss->captions = {fmt::format("{:.1f} mm across", loss->x.max - loss->x.min)};
        column.loss =
            kept(plot_drawing(*loss, {.width = loss_width / figure_scale, .axes = false}));
    }
    Plot trend = time_plot(follow_up.kind, follow_up.series);
    trend.title = follow_up.kind.quantity + " over time";
    trend.captions.clear();
    const double width = column_width - (column.loss ? loss_width : 0);
    column.trend = kept(plot_drawing(trend, {.width = width / figure_scale, .frame_height = 170}));
}

Column column_of(const Study& study, const EyeSummary& eye, const PageImages& images) {
    Column column{eye};
    if (!eye.has_result()) return column;
    const StudyScan& scan = study.scan(eye.scan);
    const Image fundus = images.fundus(eye.scan);
    const Image bscan = images.bscan(eye.scan, eye.bscan);
    const Grading& grading = study.content(eye.scan, scan.of_record);
    const Measurements measured =
        with_map_as_drawn(grading, study.measurements(eye.scan, scan.of_record));
    column.map = kept(map_drawing({.info = scan.info,
                                   .fundus = fundus,
                                   .measurements = measured,
                                   .etdrs_grid = true,
                                   .marked_bscan = eye.bscan,
                                   .side_px = 512}));
    column.bscan =
        kept(bscan_drawing(scan.info, bscan, grading.bscans[eye.bscan], measured.map.row(eye.bscan),
                           eye.bscan_caption, {column_width / figure_scale + 30, 170}));
    if (eye.has_trend()) add_plots(column, study, images);
    return column;
}

/// Lays the two columns out in rows that begin level. Each row's function returns its height.
class Sheet {
public:
    Sheet(double width, std::size_t most_checks)
        : room_((width - gutter) / 2), most_checks_(most_checks) {
        drawing_.size.x = width;
    }

    Drawing lay_out(const std::vector<Column>& columns) {
        constexpr double gap = 6;
        for (const auto row : {&Sheet::heading, &Sheet::change, &Sheet::checks, &Sheet::map,
                               &Sheet::bscan, &Sheet::plots, &Sheet::method}) {
            double height = 0;
            at_ = {0, drawing_.size.y};
            for (const Column& column : columns) {
                height = std::max(height, (this->*row)(column));
                at_.x += room_ + gutter;
            }
            if (height > 0) drawing_.size.y += height + gap;
        }
        return std::move(drawing_);
    }

private:
    double paragraph(double down, Label words) {
        words.at = words.at + at_ + Point{0, down};
        if (words.room == 0) words.room = room_;
        return drawing_.add_paragraph(words);
    }

    double place(const Figure& figure, double right, double width) {
        if (!figure) return 0;
        const double scale = width / figure->size.x;
        drawing_.add(Inset{at_ + Point{right, 0}, scale, figure});
        return scale * figure->size.y;
    }

    double heading(const Column& column) {
        constexpr double number_font = 19;
        const EyeSummary& eye = column.eye;
        drawing_.add_box(at_, at_ + Point{room_, 17}, {.fill = rgb(0xe8ebef)});
        paragraph(1.5, {.at = {4, 0}, .text = eye.heading, .size = 11, .bold = true});
        if (!eye.has_result()) return 17;
        paragraph(21, {.text = eye.main.label, .colour = paper_grey, .size = body_font});
        paragraph(30, {.text = eye.main.text, .size = number_font, .bold = true});
        if (!eye.interval.empty()) {
            paragraph(41, {.at = {number_font * width_in_ems(eye.main.text, true) + 8, 0},
                           .text = "interval " + eye.interval,
                           .colour = paper_grey,
                           .size = body_font});
        }
        return 50;
    }

    double change(const Column& column) {
        const double height = paragraph(0, {.text = column.eye.verdict, .size = 10, .bold = true});
        return height + paragraph(height, {.text = column.eye.change, .size = body_font});
    }

    double checks(const Column& column) {
        const std::vector<Check>& all = column.eye.checks;
        if (all.empty()) return 0;
        // The ground is drawn first, and sized last.
        const std::size_t ground = drawing_.shapes.size();
        double height = 3;
        const auto line = [&](const std::string& text, bool bold) {
            height +=
                1 +
                paragraph(
                    height,
                    {.at = {6, 0}, .text = text, .size = 7.5, .bold = bold, .room = room_ - 10});
        };
        line("To check", true);
        for (const Check& check : all | std::views::take(most_checks_)) {
            line(fmt::format("• {}{}", shortened(check.text, 400),
                             check.bscan ? fmt::format(" (B-scan {})", *check.bscan + 1) : ""),
                 false);
        }
        if (all.size() > most_checks_)
            line(fmt::format("And {} more, on the Patient screen.", all.size() - most_checks_),
                 true);
        height += 2;
        drawing_.add_box(at_, at_ + Point{room_, height}, {.fill = rgb(0xfff5dc)});
        std::rotate(drawing_.shapes.begin() + static_cast<std::ptrdiff_t>(ground),
                    drawing_.shapes.end() - 1, drawing_.shapes.end());
        drawing_.add_box(at_, at_ + Point{2, height}, {.fill = rgb(0xb87700)});
        return height;
    }

    double map(const Column& column) {
        const double left = map_width + 6;
        double height = 0;
        for (const auto& [label, text] : column.eye.numbers) {
            const double label_room = room_ - left - 4 - 7.5 * width_in_ems(text, true);
            drawing_.add(
                Label{at_ + Point{room_, height + 8}, text, paper_black, Anchor::end, 7.5, true});
            height += 4 + paragraph(height + 1.5, {.at = {left, 0},
                                                   .text = label,
                                                   .colour = paper_grey,
                                                   .size = small_font,
                                                   .room = std::max(label_room, 30.)});
            drawing_.add_line(at_ + Point{left, height}, at_ + Point{room_, height}, hairline);
        }
        return std::max(height, place(column.map, 0, map_width));
    }

    double bscan(const Column& column) { return place(column.bscan, 0, room_); }

    double plots(const Column& column) {
        return std::max(place(column.trend, 0, column_width - (column.loss ? loss_width : 0)),
                        place(column.loss, room_ - loss_width, loss_width));
    }

    double method(const Column& column) {
        const EyeSummary& eye = column.eye;
        std::string text = shortened(eye.method, 600);
        if (eye.has_trend()) text += " " + noise_text(eye.follow_up->kind);
        return paragraph(0, {.text = text, .colour = paper_grey, .size = small_font});
    }

    Drawing drawing_;
    double room_;
    std::size_t most_checks_;
    Point at_;
};

/// Where there is much to say, it is laid out wider and then made smaller, down to a size that can
/// still be read. Only then are the last checks counted instead of listed.
Drawing fitted_columns(const std::vector<Column>& columns, double height) {
    constexpr double widest = 1.35;
    double stretch = 1;
    for (std::size_t most_checks = 30;;) {
        Drawing sheet = Sheet(stretch * content_width, most_checks).lay_out(columns);
        if (sheet.size.y <= stretch * height) return sheet;
        if (stretch < widest || most_checks <= 3) {
            stretch += 0.025;
        } else {
            --most_checks;
        }
    }
}

}  // namespace

Drawing page_drawing(const Study& study, const PatientPage& page, const PageImages& images,
                     bool with_identity) {
    Drawing paper{a4_pt, "Ellipsoid zone report"};
    const auto write = [&](double y, Label line) {
        line.at = {margin, y};
        line.room = content_width;
        paper.add(std::move(line));
    };
    const auto rule = [&](double y, double width) {
        paper.add_line({margin, y}, {margin + content_width, y}, {paper_black, width});
    };
    double y = margin + 12;
    write(y, {.text = fmt::format("{}: {}{}", paper.title, shortened(page.name, 80),
                                  page.simulated ? " (simulated)" : ""),
              .size = 15,
              .bold = true});
    if (const std::string identity = identity_text(page.identity);
        with_identity && !identity.empty())
        write(y += 16, {.text = shortened(identity, 200), .size = 11});
    rule(y += 6, 1.2);

    std::vector<Column> columns;
    columns.reserve(page.eyes.size());
    for (const EyeSummary& eye : page.eyes) columns.push_back(column_of(study, eye, images));
    const double foot = letter_height - margin;
    paper.add_inset(fitted_columns(columns, foot - y - 6), {margin, y + 6}, content_width);
    rule(foot, 0.5);
    write(foot + 9, {.text = "Intervals are 95 %. ≥: the EZ leaves the scan. EZMap " EZMAP_VERSION
                             ". Research software, not a medical device.",
                     .colour = paper_grey,
                     .size = 7});
    return paper;
}

}  // namespace ezmap
