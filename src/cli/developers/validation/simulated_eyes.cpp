#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "cli/analysis/parallel.hpp"
#include "cli/developers/validation/evidence.hpp"
#include "cli/files/disk.hpp"
#include "formats/disk_files.hpp"
#include "formats/npy.hpp"
#include "measure/ez/overlap.hpp"
#include "measure/measurements.hpp"
#include "scan/geometry.hpp"
#include "scan/json_fields.hpp"
#include "simulate/noise.hpp"
#include "simulate/simulated_eye.hpp"
#include "simulate/teaching_cases.hpp"
#include "stats/agreement.hpp"

namespace ezmap {
namespace {

constexpr double any_size_mm2 = 1e9;

struct Score {
    Measured areas_mm2;
    double dice = 0;
    bool interval_holds = false;
    double fovea_error_um = 0;
    double interval_share = 0;  ///< The interval's length, as a share of the true area.
    std::array<bool, keys_with_intervals.size()> other_intervals_hold{};
};

struct Scores {
    std::vector<Score> eyes;
    LineErrors line_errors;
};

Scores score_eyes(std::size_t count, const std::function<KnownEye(std::size_t)>& make,
                  Evidence& evidence) {
    Scores scores{std::vector<Score>(count), {}};
    std::mutex mutex;
    parallel_for(count, [&](std::size_t i) {
        const KnownEye eye = make(i);
        const ScanInfo& info = eye.scan.info;
        const Grading found = evidence.grade(eye.scan);
        const Measurements ours = measure(info, found);
        const ScanGeometry geometry(info);
        const Point fovea_error_mm = geometry.position_mm(ours.fovea.value()) -
                                     geometry.position_mm(eye.truth.fovea.value());
        const Measurements truth = measure(info, eye.truth);
        Score& score = scores.eyes[i];
        score = {{ours.ez_area_mm2.value_or(0), eye.area_mm2, {}},
                 dice(ours.map, truth.map).value_or(1),
                 interval_holds(*find_quantity("ez_area_mm2"), ours, eye.area_mm2),
                 1000 * length(fovea_error_mm),
                 (ours.ez_area_high_mm2.value_or(any_size_mm2) - ours.ez_area_low_mm2.value_or(0)) /
                     eye.area_mm2};
        for (std::size_t k = 0; k < keys_with_intervals.size(); ++k) {
            const Quantity& quantity = *find_quantity(keys_with_intervals[k]);
            score.other_intervals_hold[k] =
                interval_holds(quantity, ours, quantity.of(truth).value_or(0));
        }
        evidence.add_worst_bscan(eye.scan, found, eye.truth);
        const std::scoped_lock lock(mutex);
        scores.line_errors.add(found, eye.truth, info.um_deep.value());
    });
    return scores;
}

void add_area_figures(const std::vector<Score>& all, std::string_view group, double from_mm2,
                      double below_mm2, const Evidence& evidence) {
    std::vector<Measured> areas;
    double dice_sum = 0;
    double true_sum_mm2 = 0;
    double held = 0;
    std::vector<double> interval_shares;
    for (const Score& score : all) {
        if (score.areas_mm2.b < from_mm2 || score.areas_mm2.b >= below_mm2) continue;
        areas.push_back(score.areas_mm2);
        dice_sum += score.dice;
        true_sum_mm2 += score.areas_mm2.b;
        held += score.interval_holds ? 1 : 0;
        interval_shares.push_back(score.interval_share);
    }
    const std::optional<Differences> differences = analyse_differences(areas);
    if (!differences) return;
    const double n = differences->n;
    const auto add = [&](std::string_view name, double value, std::string_view unit) {
        evidence.add_figure(fmt::format("{}: {}", group, name), value, unit);
    };
    add("eyes", n, "");
    add("mean Dice", dice_sum / n, "");
    add("bias", 100 * differences->bias.value * n / true_sum_mm2, "%");
    add("CoR", differences->cor, "mm²");
    add("interval holds the truth", 100 * held / n, "%");
    std::ranges::sort(interval_shares);
    add("median length of the interval", 100 * interval_shares[interval_shares.size() / 2], "%");
}

void add_fovea_errors(std::vector<Score> eyes, const Evidence& evidence) {
    std::ranges::sort(eyes, {}, &Score::fovea_error_um);
    evidence.add_figure("fovea's error, median", eyes.at(eyes.size() / 2).fovea_error_um, "µm");
    evidence.add_figure("fovea's error, largest", eyes.back().fovea_error_um, "µm");
}

void add_size_groups(const Scores& scores, const Evidence& evidence) {
    add_area_figures(scores.eyes, "all sizes", 0, any_size_mm2, evidence);
    add_area_figures(scores.eyes, "under 1 mm²", 0, 1, evidence);
    add_area_figures(scores.eyes, "1 to 7 mm²", 1, 7, evidence);
    add_area_figures(scores.eyes, "7 to 30 mm²", 7, 30, evidence);
    add_area_figures(scores.eyes, "30 mm² and over", 30, any_size_mm2, evidence);
    for (std::size_t k = 0; k < keys_with_intervals.size(); ++k) {
        const auto held = std::ranges::count_if(
            scores.eyes, [k](const Score& score) { return score.other_intervals_hold[k]; });
        evidence.add_figure(
            fmt::format("{}: interval holds the truth",
                        find_quantity(keys_with_intervals[k])->label),
            100.0 * static_cast<double>(held) / static_cast<double>(scores.eyes.size()), "%");
    }
    evidence.add_figure("mean line error", scores.line_errors.mean_um(), "µm");
    add_fovea_errors(scores.eyes, evidence);
}

/// As models/training/held_out.py writes it. The area is the island's own, wherever the B-scans
/// fall.
KnownEye read_eye(const std::string& folder, const nlohmann::json& entry) {
    const std::string name = entry.at("name");
    const NpyArray images = read_npy(*file_source(fmt::format("{}/{}.image.npy", folder, name)));
    const NpyArray lines = read_npy(*file_source(fmt::format("{}/{}.lines.npy", folder, name)));
    KnownEye eye;
    eye.area_mm2 = entry.at("ez_area_mm2");
    ScanInfo& info = eye.scan.info;
    info.source = name;
    info.bscans = static_cast<int>(images.shape.at(0));
    info.height = static_cast<int>(images.shape.at(1));
    info.width = static_cast<int>(images.shape.at(2));
    info.pattern = Pattern::raster;
    info.um_across = entry.at("um_across").get<double>();
    info.um_deep = entry.at("um_deep").get<double>();
    info.um_between = entry.at("um_between").get<double>();
    if (lines.shape != std::vector<std::int64_t>{info.bscans, all_lines.size(), info.width}) {
        throw std::runtime_error("The lines of " + name + " do not fit its images.");
    }
    eye.truth = Grading(info.bscans, info.width, EzState::absent);
    eye.truth.origin.kind = GradingOrigin::Kind::simulation;
    eye.truth.fovea =
        ScanPoint{entry.at("fovea_bscan").get<double>(), entry.at("fovea_column").get<double>()};
    auto grey = images.values.begin();
    auto row = lines.values.begin();
    for (GradedBScan& truth : eye.truth.bscans) {
        Image image(info.width, info.height);
        for (std::uint8_t& pixel : image.pixels) pixel = static_cast<std::uint8_t>(*grey++);
        eye.scan.bscans.push_back({std::move(image), {}});
        for (std::vector<float>& line : truth.lines) {
            for (float& depth : line) depth = *row++;
        }
        derive_presence_from_lines(truth);
    }
    return eye;
}

KnownEye synthetic_eye(const EyeRecipe& recipe, std::string name) {
    const SimulatedEye simulated(recipe);
    KnownEye eye{{simulated.info(), {}}, simulated.truth()};
    eye.scan.info.source = std::move(name);
    for (int i = 0; i < recipe.bscans; ++i) eye.scan.bscans.push_back(simulated.bscan(i));
    eye.truth.fovea = simulated.fovea();
    eye.area_mm2 = measure(eye.scan.info, eye.truth).ez_area_mm2.value();
    return eye;
}

/// Every third eye has oedema, and every fourth a weak signal and blinks.
EyeRecipe varied_recipe(std::uint32_t seed, double area_mm2) {
    simulation::Random random(seed, 0);
    EyeRecipe recipe{.seed = seed, .ez_area_mm2 = area_mm2};
    recipe.oedema = seed % 3 == 0 ? random.between(0.3, 1) : 0;
    recipe.shift_mm = {random.around(1), random.around(0.5)};
    if (area_mm2 < 7) recipe.span_mm = 4.8;
    if (seed % 4 == 0) {
        recipe.signal = random.between(0.3, 0.7);
        recipe.blinks = 2;
    }
    return recipe;
}

}  // namespace

void validate_on_synthetic_eyes(std::string_view split, Evidence& evidence) {
    constexpr std::size_t count = 32;
    constexpr double least_mm2 = 0.3;
    constexpr double largest_mm2 = 28;
    const std::size_t first_seed = split == "test" ? 700'000 : 800'000;
    const auto varied_eye = [&](std::size_t i) {
        const auto seed = static_cast<std::uint32_t>(first_seed + i);
        const double area_mm2 =
            least_mm2 * std::pow(largest_mm2 / least_mm2, static_cast<double>(i) / (count - 1));
        return synthetic_eye(varied_recipe(seed, area_mm2), fmt::format("seed-{}", seed));
    };
    evidence.begin_section("Simulated throughout, as by ezmap simulate: RP of all sizes");
    add_size_groups(score_eyes(count, varied_eye, evidence), evidence);

    const auto cases = teaching_cases();
    const auto teaching_eye = [&](std::size_t i) {
        return synthetic_eye(cases[i].visits.front(), std::string(cases[i].name));
    };
    evidence.begin_section("Simulated throughout: error in the teaching cases' areas");
    const Scores scores = score_eyes(cases.size(), teaching_eye, evidence);
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const Measured& areas_mm2 = scores.eyes[i].areas_mm2;
        evidence.add_figure(cases[i].name, 100 * (areas_mm2.a / areas_mm2.b - 1), "%");
    }
}

std::vector<KnownEye> read_held_out_rp_eyes(const std::string& folder, std::size_t every) {
    const auto entries = nlohmann::json::parse(read_file(folder + "/eyes.json")).at("rp");
    std::vector<KnownEye> eyes;
    for (std::size_t i = 0; i < entries.size(); i += every)
        eyes.push_back(read_eye(folder, entries[i]));
    return eyes;
}

void validate_on_held_out_eyes(const std::string& folder, Evidence& evidence) {
    const auto entries = nlohmann::json::parse(read_file(folder + "/eyes.json"));
    const auto score_group = [&](const std::string& group) {
        const nlohmann::json& eyes = entries.at(group);
        return score_eyes(
            eyes.size(), [&](std::size_t i) { return read_eye(folder, eyes[i]); }, evidence);
    };
    evidence.begin_section("Simulated in held-out eyes: faint islands of 0.2 to 1 mm²");
    add_area_figures(score_group("faint").eyes, "faint", 0, any_size_mm2, evidence);
    evidence.begin_section("Simulated in held-out eyes: RP of all sizes");
    add_size_groups(score_group("rp"), evidence);
    evidence.begin_section("Simulated in held-out eyes: oedema");
    evidence.add_line_errors(score_group("oedema").line_errors);
}

}  // namespace ezmap
