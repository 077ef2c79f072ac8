#include <fmt/format.h>

#include <functional>

#include "cli/analysis/parallel.hpp"
#include "cli/developers/validation/alterations.hpp"
#include "cli/developers/validation/evidence.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "measure/ez/overlap.hpp"
#include "measure/measurements.hpp"
#include "scan/error.hpp"
#include "scan/json_fields.hpp"

namespace ezmap {
namespace {

struct Alteration {
    std::string name;
    std::function<Image(const Image&)> apply;
};

std::vector<Alteration> alterations() {
    std::vector<Alteration> all{
        {"mirrored", mirrored},
        {"darkened (gamma 1.6)", [](const Image& image) { return with_gamma(image, 1.6); }},
        {"tilted 1 in 8", [](const Image& image) { return tilted(image, 1.0 / 8); }},
        {"with noise (SD 0.05)", [](const Image& image) { return with_noise(image, 0.05, 1); }},
        {"with white wedges", with_white_wedges}};
    // The last four have 2, 5, 6 and 8 µm a row.
    for (const auto& size : {std::pair{512, 496},
                             {1024, 496},
                             {1536, 496},
                             {768, 984},
                             {768, 384},
                             {768, 320},
                             {768, 240}}) {
        all.push_back(
            {fmt::format("resampled to {} x {}", size.first, size.second),
             [size](const Image& image) { return resized(image, size.first, size.second); }});
    }
    return all;
}

/// Counts the pixels that the networks are really given, so that a band's second pass counts too.
double multiply_adds_per_bscan(const LoadedScan& scan, const std::string& models_folder,
                               const Segmenter& segmenter) {
    const auto per_pixel = nlohmann::json::parse(read_file(models_folder + "/default.json"))
                               .at("multiply_adds_per_pixel");
    double total = 0;
    for (const BScan& bscan : scan.bscans) {
        const auto job = segmenter.method().prepare(scan.info, {&bscan, 1});
        while (const Inference* next = job->pending()) {
            total += per_pixel.at(next->network).get<double>() *
                     static_cast<double>(next->input.values.size());
            job->accept(segmenter.run(*next));
        }
    }
    return total / scan.info.bscans;
}

}  // namespace

KnownEye read_rp_volume(const std::string& data_folder) {
    const Catalog catalog = find_scans({data_folder + "/rp-volume/export/0005E7E0.xml"});
    if (catalog.scans.empty()) throw InputError("There is no rp-volume in " + data_folder);
    const ScanReader& reader = *catalog.scans.front().reader;
    LoadedScan scan = load_scan(reader);
    scan.info.source = "rp-volume";
    return {std::move(scan), reader.read_stored_lines().value()};
}

void validate_on_rp_volume(const std::string& data_folder, const std::string& models_folder,
                           Evidence& evidence) {
    const KnownEye eye = read_rp_volume(data_folder);
    const LoadedScan& scan = eye.scan;
    const Grading& truth = eye.truth;
    const Grading found = evidence.grade(scan);
    const Measurements expert = measure(scan.info, truth);
    const Measurements ours = measure(scan.info, found);

    evidence.begin_section("Real: rp-volume against its expert");
    evidence.add_figure("EZ Dice", dice(ours.map, expert.map).value());
    evidence.add_figure("EZ area", ours.ez_area_mm2.value(), "mm²");
    evidence.add_figure("its interval's lower end", ours.ez_area_low_mm2.value(), "mm²");
    if (ours.ez_area_high_mm2) evidence.add_figure("its upper end", *ours.ez_area_high_mm2, "mm²");
    evidence.add_figure("the expert's area", expert.ez_area_mm2.value(), "mm²");
    for (const char* key : keys_with_intervals) {
        const Quantity& quantity = *find_quantity(key);
        const double expected = quantity.of(expert).value();
        evidence.add_figure(fmt::format("{}, against the expert's", quantity.label),
                            100 * (quantity.of(ours).value_or(0) / expected - 1), "%");
        evidence.add_figure(fmt::format("{}: interval holds the expert's", quantity.label),
                            interval_holds(quantity, ours, expected) ? 100 : 0, "%");
    }
    LineErrors errors;
    errors.add(found, truth, scan.info.um_deep.value());
    evidence.add_line_errors(errors);
    const double mm_across = scan.info.width * scan.info.um_across.value() / 1000;
    evidence.add_figure(
        "cost for 9 mm of B-scan, finding the retina included",
        multiply_adds_per_bscan(scan, models_folder, evidence.segmenter()) / 1e9 * 9 / mm_across,
        "GMAC");
    evidence.add_worst_bscan(scan, found, truth);

    evidence.begin_section("Real: change in rp-volume's area when its images are altered");
    const std::vector<Alteration> all = alterations();
    std::vector<double> areas_mm2(all.size());
    parallel_for(all.size(), [&](std::size_t i) {
        const LoadedScan other = altered(scan, all[i].apply);
        areas_mm2[i] = measure(other.info, evidence.grade(other)).ez_area_mm2.value_or(0);
    });
    for (std::size_t i = 0; i < all.size(); ++i) {
        evidence.add_figure(all[i].name, 100 * (areas_mm2[i] / *ours.ez_area_mm2 - 1), "%");
    }
}

}  // namespace ezmap
