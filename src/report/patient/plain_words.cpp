#include "report/patient/plain_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "formats/table/cell_text.hpp"
#include "measure/quantities.hpp"
#include "report/drawing/markup.hpp"
#include "report/patient/page_drawing.hpp"
#include "scan/calendar.hpp"
#include "study/follow_up/verdict.hpp"

namespace ezmap {
namespace {

std::string spoken(Date date) {
    constexpr std::array months{"January",   "February", "March",    "April",
                                "May",       "June",     "July",     "August",
                                "September", "October",  "November", "December"};
    return fmt::format("{} {} {}", date.day, months.at(date.month - 1), date.year);
}

std::string spoken(double years_since_1970) {
    return spoken(
        date_from_days_since_1970(static_cast<int>(std::lround(years_since_1970 * days_per_year))));
}

/// Whether the size is so much in doubt that the patient should not take a number home.
bool is_in_doubt(const Measurements& measured) {
    constexpr std::array flags{Flag::device_lines, Flag::nothing_gradable, Flag::scale_implausible};
    return !main_quantity(measured).of(measured) ||
           std::ranges::any_of(flags, [&](Flag flag) { return measured.has(flag); });
}

std::string size_of(const EyeSummary& eye) {
    const Measurements& measured = eye.measured;
    const std::string scan = eye.date ? "The scan of " + spoken(*eye.date) : "The scan";
    if (is_in_doubt(measured)) return scan + " could not be measured.";
    const Quantity& main = main_quantity(measured);
    const double value = *main.of(measured);
    if (value == 0) {
        return scan + " shows no clear patch of this layer. An eye can still see without one.";
    }
    const bool is_area = measured.ez_area_mm2.has_value();
    const double size = is_area ? value : value / 1000;
    const bool at_least = main.is_lower_bound(measured);
    // "At least" is never rounded up.
    const std::string number = size < 0.1 ? (at_least ? "a little" : "less than 0.1")
                               : at_least
                                   ? fmt::format("at least {:.1f}", std::floor(10 * size) / 10)
                                   : fmt::format("about {:.1f}", size);
    if (at_least && size < 0.1) return scan + " shows only a small part of the patch.";
    return fmt::format(fmt::runtime(is_area ? "{} shows a patch of {} square millimetres."
                                            : "{} shows a patch {} millimetres wide."),
                       scan, number);
}

std::string change_of(const EyeSummary& eye) {
    if (!eye.has_trend()) {
        return eye.follow_up->visits.size() < 2 ? "There is no other scan to compare it with yet."
                                                : "It could not be compared with your other scans.";
    }
    const SeriesKind& kind = eye.follow_up->kind;
    const Progression& fit = eye.follow_up->series.fit;
    const std::string_view change = change_name(kind, fit);
    const bool is_area = kind.key.starts_with("ez_area");
    const bool is_width = kind.key.starts_with("ez_") && (kind.unit == "µm" || kind.unit == "°");
    if (change.empty() || !(is_area || is_width) || eye.follow_up->series.has_lower_bounds)
        return "Please ask your eye doctor how it compares with your other scans.";
    const VisitMean& first = fit.visits.front();
    const VisitMean& last = fit.visits.back();
    const std::string span = fmt::format("From {} to {}", spoken(first.years), spoken(last.years));
    const char* what = kind.key == "ez_area_mm2" || is_width ? "the patch" : "the patch's centre";
    if (change == "loss") {
        return fmt::format("{}, {} became {}, by about {:.0f} per cent.", span, what,
                           is_area ? "smaller" : "narrower", 100 * (1 - last.value / first.value));
    }
    if (change == "gain") {
        return fmt::format(
            "{}, {} measured larger. This usually comes from the scan, and not from the eye.", span,
            what);
    }
    return span +
           ", the difference is too small for the scan to be sure of. It is too early to tell "
           "whether the patch is changing.";
}

Passage passage_of(const EyeSummary& eye) {
    constexpr std::array headings{"Your eye", "Your right eye", "Your left eye"};
    Passage passage{headings.at(static_cast<std::size_t>(eye.eye))};
    if (!eye.has_result()) {
        passage.paragraphs = {"There is no result for this eye."};
        return passage;
    }
    if (eye.may_be_another_eye) {
        passage.paragraphs = {
            "Your eye doctor first needs to check that this scan is of this eye."};
        return passage;
    }
    passage.paragraphs = {size_of(eye)};
    if (!is_in_doubt(eye.measured)) passage.paragraphs.push_back(change_of(eye));
    if (eye.measured.has_oedema()) {
        passage.paragraphs.emplace_back(
            "The centre of the retina may be swollen. Swelling can often be treated, so please ask "
            "your eye doctor about it.");
    }
    if (!eye.checks.empty())
        passage.paragraphs.emplace_back("Your eye doctor needs to check this result.");
    return passage;
}

}  // namespace

std::vector<Passage> plain_words(const PatientPage& page, bool with_identity) {
    const bool named = with_identity && !page.identity.name.empty();
    std::vector<Passage> passages{
        {"Your eye scan",
         {"For " + shortened(named ? page.identity.name : page.name, 80),
          "The cells that sense light form a thin layer at the back of the eye. We measured the "
          "patch of this layer that shows in the centre."}}};
    if (page.simulated)
        passages.front().paragraphs.emplace_back("This is a made-up example, not a real person.");
    for (const EyeSummary& eye : page.eyes) passages.push_back(passage_of(eye));
    passages.push_back({"What this does not tell",
                        {"The scan does not measure how well you see, or how you will see in the "
                         "future. Your eye doctor can explain what it means for you.",
                         "It was measured with EZMap, which is research software."}});
    return passages;
}

std::vector<Drawing> large_print_pages(const std::vector<Passage>& passages) {
    constexpr double margin = 48;
    constexpr double width = a4_pt.x - 2 * margin;
    constexpr double letter_bottom = 792 - 30;
    constexpr Rgba black = rgb(0);
    std::vector<Drawing> pages;
    double y = letter_bottom;
    for (const Passage& passage : passages) {
        Drawing block{{width, 0}};
        const auto write = [&](const std::string& text, double size, bool bold) {
            block.size.y += 10 + block.add_paragraph({.at = {0, block.size.y},
                                                      .text = text,
                                                      .colour = black,
                                                      .size = size,
                                                      .bold = bold,
                                                      .room = width});
        };
        write(passage.heading, pages.empty() ? 32 : 26, true);
        for (const std::string& paragraph : passage.paragraphs) write(paragraph, 20, false);
        if (y + block.size.y > letter_bottom) {
            pages.push_back({a4_pt, passages.front().heading});
            y = margin;
        }
        y += 14 + pages.back().add_inset(std::move(block), {margin, y}, width);
    }
    return pages;
}

std::string large_print_html(const std::vector<Passage>& passages) {
    std::string html;
    for (const Passage& passage : passages) {
        if (!html.empty()) html += fmt::format("<h2>{}</h2>\n", escaped(passage.heading));
        for (const std::string& paragraph : passage.paragraphs)
            html += fmt::format("<p>{}</p>\n", escaped(paragraph));
    }
    return report_page(
        passages.front().heading, html,
        "body { width: auto; max-width: 186mm; padding: 0 4mm; }\n"
        "body, footer { color: #000; font-size: 20pt; line-height: 1.4; }\n"
        "h1 { font-size: 32pt; } h2 { margin-top: 8mm; font-size: 26pt; break-after: avoid; }\n"
        "p { margin: 4mm 0; }\n");
}

}  // namespace ezmap
