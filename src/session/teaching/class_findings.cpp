#include "session/teaching/class_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <tuple>

#include "measure/ez/overlap.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "report/tables/records.hpp"

namespace ezmap {
namespace {

constexpr std::size_t most_maps = 6;
constexpr std::uint32_t missed_colour = 0xcc79a7;
constexpr std::uint32_t extra_colour = 0xe69f00;

/// Sums over gradings.
struct Tally {
    int gradings = 0;
    double dice = 0;
    double difference_mm2 = 0;
    double missed_mm2 = 0;
    double extra_mm2 = 0;

    static Tally of(const Score& score);

    void add(const Tally& other) {
        gradings += other.gradings;
        dice += other.dice;
        difference_mm2 += other.difference_mm2;
        missed_mm2 += other.missed_mm2;
        extra_mm2 += other.extra_mm2;
    }
    [[nodiscard]] double mean_dice() const { return dice / gradings; }
    [[nodiscard]] std::string mean(double sum) const { return decimal_text(sum / gradings, 2); }
};

Tally Tally::of(const Score& score) {
    const auto differences = difference_map(score.map_of(score.marked), score.map_of(score.truth));
    const auto count = [&](Difference kind) {
        return static_cast<double>(std::ranges::count(differences.values, kind));
    };
    const double missed = count(Difference::missed);
    const double missed_mm2 = score.true_area_mm2 * missed / (missed + count(Difference::agreed));
    const double extra = count(Difference::extra);
    const double extra_mm2 = score.area_mm2 * extra / (extra + count(Difference::agreed));
    return {1, score.dice(), score.area_mm2 - score.true_area_mm2, missed_mm2, extra_mm2};
}

/// One practice eye, over all who graded it.
struct GradedEye {
    std::string name;
    const Score* any = nullptr;
    Tally tally;
    AScanMap<int> wrong;  ///< How many students had each A-scan wrong.

    [[nodiscard]] int worst_bscan() const {
        const auto errors = [&](int bscan) {
            const auto row = wrong.row(bscan);
            return std::accumulate(row.begin(), row.end(), 0);
        };
        return std::ranges::max(std::views::iota(0, wrong.bscans), {}, errors);
    }
};

bool has_several_sets(std::span<const Scores> students) {
    return std::ranges::any_of(students,
                               [&](const Scores& each) { return each.set != students[0].set; });
}

/// Namesakes are numbered.
std::string student_name(std::span<const Scores> students, std::size_t index) {
    const std::string& name = students[index].student;
    const auto before = std::ranges::count(students.first(index), name, &Scores::student);
    return before == 0 ? name : fmt::format("{} ({})", name, before + 1);
}

std::vector<GradedEye> eyes_of(std::span<const Scores> students) {
    const bool names_sets = has_several_sets(students);
    // By the truth too, which another version's simulator may draw differently.
    std::map<std::tuple<std::string, int, int, int, std::vector<int>>, GradedEye> found;
    for (const Scores& student : students) {
        for (const Score& score : student.cases) {
            GradedEye& eye =
                found[{student.set, score.number, score.bscans, score.width, score.truth}];
            if (!eye.any) {
                eye = {.name = fmt::format("Case {}{}", score.number,
                                           names_sets ? " of set " + student.set : ""),
                       .any = &score,
                       .wrong = AScanMap<int>(score.bscans, score.width)};
            }
            eye.tally.add(Tally::of(score));
            const EzMap marked = score.map_of(score.marked);
            const EzMap truth = score.map_of(score.truth);
            for (std::size_t index = 0; index < truth.values.size(); ++index)
                eye.wrong.values[index] += marked.values[index] != truth.values[index] ? 1 : 0;
        }
    }
    std::vector<GradedEye> eyes;
    eyes.reserve(found.size());
    for (auto& [key, eye] : found) eyes.push_back(std::move(eye));
    return eyes;
}

Axis counting_axis(std::string label, int count) {
    Axis axis = linear_axis(std::move(label), {1, count});
    axis.min = 0.5;
    axis.max = count + 0.5;
    std::erase_if(axis.ticks,
                  [&](const Tick& tick) { return tick.value < 1 || tick.value > count; });
    return axis;
}

Plot error_map(const GradedEye& eye, std::size_t place) {
    constexpr std::uint32_t island_colour = 0x3d4c57;
    constexpr std::uint32_t ground_colour = 0x101214;
    // Repeated, so that smoothing does not blur one B-scan into the next.
    constexpr int rows_per_bscan = 8;
    const EzMap truth = eye.any->map_of(eye.any->truth);
    Plot plot{
        .file_stem = fmt::format("errors-{}", place + 1),
        .title = "Where they erred: " + eye.name,
        .captions = {fmt::format("Graded by {}. The stronger the colour, the more erred there.",
                                 counted(eye.tally.gradings, "student"))},
        .x = counting_axis("A-scan", truth.width),
        .y = counting_axis("B-scan", truth.bscans),
        .square = true,
        .backdrop = {truth.width, truth.bscans * rows_per_bscan, {}}};
    for (int row = plot.backdrop.height - 1; row >= 0; --row) {
        const int bscan = row / rows_per_bscan;
        for (int column = 0; column < truth.width; ++column) {
            const bool has_ez = truth.row(bscan)[column] == EzState::present;
            const std::uint32_t right = has_ez ? island_colour : ground_colour;
            const std::uint32_t wrong = has_ez ? missed_colour : extra_colour;
            const double share = 1. * eye.wrong.row(bscan)[column] / eye.tally.gradings;
            for (const unsigned shift : {16U, 8U, 0U}) {
                plot.backdrop.rgba.push_back(static_cast<std::uint8_t>(
                    std::lerp(right >> shift & 255U, wrong >> shift & 255U, share)));
            }
            plot.backdrop.rgba.push_back(255);
        }
    }
    const auto key = [](std::uint32_t colour, const char* legend) {
        return Series{.kind = Series::Kind::key, .ink = {colour, colour}, .legend = legend};
    };
    plot.series = {key(island_colour, "found"), key(missed_colour, "missed"),
                   key(extra_colour, "extra")};
    return plot;
}

TextTable table_of_cases(const std::vector<GradedEye>& eyes) {
    TextTable table{.title = "Means by case",
                    .header = {"Case", "Students", "Truth, mm²", "Dice", "Missed, mm²",
                               "Extra, mm²", "Hardest B-scan"}};
    for (const GradedEye& eye : eyes) {
        const Tally& tally = eye.tally;
        const bool erred = tally.missed_mm2 + tally.extra_mm2 > 0;
        table.rows.push_back({eye.name, std::to_string(tally.gradings),
                              decimal_text(eye.any->true_area_mm2, 2), tally.mean(tally.dice),
                              tally.mean(tally.missed_mm2), tally.mean(tally.extra_mm2),
                              erred ? std::to_string(eye.worst_bscan() + 1) : "–"});
    }
    return table;
}

}  // namespace

Findings class_findings(std::span<const Scores> students) {
    Tally whole;
    ComparedMethod everyone{.name = "Student"};
    TextTable by_student{
        .title = "Means by student",
        .header = {"Student", "Cases", "Dice", "Found − truth, mm²", "Missed, mm²", "Extra, mm²"}};
    Findings findings{.title = "A class against the truth"};
    for (std::size_t index = 0; index < students.size(); ++index) {
        Tally own;
        for (const Score& score : students[index].cases) {
            own.add(Tally::of(score));
            everyone.items.push_back({.values = {score.area_mm2, score.true_area_mm2}});
        }
        whole.add(own);
        const std::string name = student_name(students, index);
        by_student.rows.push_back({name, std::to_string(own.gradings), own.mean(own.dice),
                                   own.mean(own.difference_mm2), own.mean(own.missed_mm2),
                                   own.mean(own.extra_mm2)});
        if (name == students[index].student) continue;
        findings.notes.push_back(
            name + " is a namesake, or started over and so had seen the truth. Both files count.");
    }
    std::vector<GradedEye> eyes = eyes_of(students);
    findings.lead = fmt::format(
        "{} graded {}, with a mean Dice of {}. On average they missed {} mm² of EZ and added {} "
        "mm², so their area less the truth is {} mm².",
        counted(students.size(), "student"), counted(eyes.size(), "eye"), whole.mean(whole.dice),
        whole.mean(whole.missed_mm2), whole.mean(whole.extra_mm2),
        whole.mean(whole.difference_mm2));
    if (has_several_sets(students))
        findings.notes.emplace_back("The files are of different sets, and so of different eyes.");
    findings.tables = {table_of_cases(eyes), std::move(by_student)};
    findings.footnotes = {
        "Each point is one student's grading of one simulated eye. The limits describe these "
        "gradings; as students and eyes recur among them, no intervals are drawn."};

    const Comparison comparison{
        .quantity = "EZ area", .unit = "mm²", .reference = "truth", .methods = {everyone}};
    Plot& agreement =
        findings.plots.emplace_back(agreement_plots(analyse_agreement(comparison), false).front());
    std::erase_if(agreement.series,
                  [](const Series& each) { return each.kind == Series::Kind::band; });
    agreement.captions.clear();

    std::ranges::stable_sort(eyes, {}, [](const GradedEye& eye) { return eye.tally.mean_dice(); });
    for (std::size_t place = 0; place < std::min(eyes.size(), most_maps); ++place)
        findings.plots.push_back(error_map(eyes[place], place));
    findings.footnotes.push_back(
        fmt::format("The maps are of the {} with the lowest Dice, the lowest first.",
                    counted(findings.plots.size() - 1, "eye")));
    return findings;
}

std::vector<std::string> class_points(std::span<const Scores> students) {
    std::vector<std::string> points;
    for (std::size_t index = 0; index < students.size(); ++index) {
        const std::string name = student_name(students, index);
        for (const Score& score : students[index].cases)
            points.push_back(fmt::format("{}, case {}", name, score.number));
    }
    return points;
}

std::string class_csv(std::span<const Scores> students) {
    std::vector<Record> rows;
    for (std::size_t index = 0; index < students.size(); ++index) {
        for (const Score& score : students[index].cases) {
            const Tally tally = Tally::of(score);
            rows.push_back({{"student", student_name(students, index)},
                            {"set", students[index].set},
                            {"case", std::int64_t{score.number}},
                            {"ez_area_mm2", score.area_mm2},
                            {"true_area_mm2", score.true_area_mm2},
                            {"dice", tally.dice},
                            {"missed_mm2", tally.missed_mm2},
                            {"extra_mm2", tally.extra_mm2}});
        }
    }
    return csv_text(rows);
}

}  // namespace ezmap
