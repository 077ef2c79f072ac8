#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/analysis/parallel.hpp"
#include "cli/developers/validation/alterations.hpp"
#include "cli/developers/validation/inherited_disease.hpp"
#include "cli/files/inputs.hpp"
#include "measure/retina/likeness.hpp"
#include "scan/error.hpp"
#include "study/follow_up/yardsticks.hpp"

// We have no eye that was scanned twice, so each real volume is made into pairs of scans.
namespace ezmap {
namespace {

/// Every second B-scan.
LoadedScan half_of(const LoadedScan& scan, int first) {
    LoadedScan half{scan.info, {}};
    half.info.paths.clear();
    for (int bscan = first; bscan < scan.info.bscans; bscan += 2) {
        half.bscans.push_back(scan.bscans[bscan]);
        if (!scan.info.paths.empty()) half.info.paths.push_back(scan.info.paths[bscan]);
    }
    half.info.bscans = static_cast<int>(half.bscans.size());
    *half.info.um_between *= 2;
    return half;
}

/// With its own noise, and its pixels falling on other tissue.
LoadedScan copy_of(const LoadedScan& scan, std::uint32_t number) {
    std::uint32_t seed = 1000 * number;
    return altered(scan, [&](const Image& image) {
        const double share = number == 0 ? 0.9 : 1.1;
        return with_noise(resized(tilted(image, number == 0 ? 0.01 : -0.01),
                                  static_cast<int>(share * image.width), image.height),
                          0.04, ++seed);
    });
}

struct Analysed {
    Measurements numbers;
    std::vector<std::int16_t> inner_layers;
};

/// Two halves, and then two copies.
using Rescans = std::array<Analysed, 4>;

Rescans analyse_rescans(const LoadedScan& scan, const Evidence& evidence) {
    Rescans rescans;
    parallel_for(rescans.size(), [&](std::size_t i) {
        const LoadedScan rescan = i < 2 ? half_of(scan, i) : copy_of(scan, i - 2);
        const Grading grading = evidence.grade(rescan);
        const Measurements numbers = measure(rescan.info, grading);
        rescans[i] = {numbers, sample_inner_layers(rescan.info, ScanGeometry(rescan.info), grading,
                                                   *numbers.fovea)};
    });
    return rescans;
}

void add_differences(const std::vector<Rescans>& eyes, std::size_t first,
                     const Evidence& evidence) {
    for (const Quantity& quantity : all_quantities()) {
        if (!quantity.is_measure() || quantity.role == Quantity::Role::angle) continue;
        const Yardstick* yardstick = find_yardstick(quantity.key);
        const bool on_root = yardstick && yardstick->band.on_root;
        double squares = 0;
        int pairs = 0;
        for (const Rescans& eye : eyes) {
            const Measurements& a = eye[first].numbers;
            const Measurements& b = eye[first + 1].numbers;
            if (!quantity.of(a) || !quantity.of(b) || quantity.is_lower_bound(a) ||
                quantity.is_lower_bound(b))
                continue;
            squares += std::pow(on_root ? std::sqrt(*quantity.of(a)) - std::sqrt(*quantity.of(b))
                                        : *quantity.of(a) - *quantity.of(b),
                                2);
            ++pairs;
        }
        if (pairs == 0) continue;
        evidence.add_figure(
            fmt::format("{}{}, {} eyes", quantity.key, on_root ? ", its root" : "", pairs),
            1.96 * std::sqrt(squares / pairs), on_root ? "" : quantity.unit);
    }
}

void add_likeness(const std::vector<Rescans>& eyes, const Evidence& evidence) {
    std::map<std::string, std::pair<int, int>> matches_of_pairs;
    const auto compare = [&](const char* kind, const Analysed& a, const Analysed& b) {
        auto& [matches, pairs] = matches_of_pairs[kind];
        matches += are_alike(a.inner_layers, b.inner_layers) ? 1 : 0;
        ++pairs;
    };
    for (std::size_t eye = 0; eye < eyes.size(); ++eye) {
        compare("copies of one eye", eyes[eye][2], eyes[eye][3]);
        compare("halves of one eye", eyes[eye][0], eyes[eye][1]);
        for (std::size_t other = 0; other < eye; ++other) {
            compare("different eyes", eyes[eye][0], eyes[other][1]);
            compare("different eyes", eyes[eye][2], eyes[other][3]);
        }
    }
    for (const auto& [kind, count] : matches_of_pairs)
        evidence.add_figure(fmt::format("{}, of {} pairs", kind, count.second), count.first);
}

}  // namespace

void validate_repeatability(const std::string& data_folder, Evidence& evidence) {
    std::vector<Rescans> eyes{analyse_rescans(read_rp_volume(data_folder).scan, evidence)};
    for (const LayeredEye& eye : read_inherited_disease(data_folder))
        eyes.push_back(analyse_rescans(eye.scan, evidence));
    for (const char* name : {"healthy", "atrophy-1", "atrophy-2"}) {
        const std::string path = fmt::format("{}/structure-function/{}/oct", data_folder, name);
        const Catalog catalog = find_scans({path});
        if (catalog.scans.empty()) throw InputError("There is no scan in " + path);
        eyes.push_back(analyse_rescans(load_scan(*catalog.scans.front().reader), evidence));
    }
    evidence.begin_section(
        "Real: 1.96 RMS of the difference between a volume's interleaved halves");
    add_differences(eyes, 0, evidence);
    evidence.begin_section("Real: the same between two resampled, tilted and re-noised copies");
    add_differences(eyes, 2, evidence);
    evidence.begin_section("Real: pairs whose inner layers are alike");
    add_likeness(eyes, evidence);
}

}  // namespace ezmap
