#include <algorithm>
#include <atomic>
#include <cmath>

#include "cli/analysis/parallel.hpp"
#include "cli/developers/validation/alterations.hpp"
#include "cli/developers/validation/evidence.hpp"
#include "cli/files/inputs.hpp"
#include "measure/retina/likeness.hpp"
#include "scan/entered_values.hpp"
#include "scan/error.hpp"
#include "segment/no_data.hpp"

namespace ezmap {
namespace {

/// The number in CLASS-PATIENT-N.
int patient_of(const std::string& name) { return std::stoi(name.substr(name.find('-') + 1)); }

/// As in models/training/labels.py.
std::string_view split_of(const std::string& name) {
    const int remainder = patient_of(name) % 6;
    return remainder == 0 ? "test" : remainder == 1 ? "tune" : "train";
}

std::vector<LoadedScan> scans_of(const Catalog& catalog, std::string_view kind,
                                 std::string_view split) {
    std::vector<LoadedScan> scans;
    for (const CatalogEntry& entry : catalog.scans) {
        const std::string& path = entry.reader->info().source;
        const std::string name = path.substr(path.rfind('/') + 1);
        if (!name.starts_with(kind) || split_of(name) != split) continue;
        scans.push_back(load_scan(*entry.reader));
        scans.back().info.source = name;
    }
    return scans;
}

/// Shares of the columns that are neither the disc nor mostly a white border.
struct Shares {
    double present = 0;
    double absent = 0;
    double with_bm = 0;
    bool has_cysts = false;
    bool is_thickened = false;
    std::vector<std::int16_t> inner_layers;
};

Shares shares_of(const BScan& bscan, const GradedBScan& found) {
    const std::optional<BScan> cleaned = without_white_borders(bscan);
    Shares sums;
    double columns = 0;
    for (std::size_t x = 0; x < found.ez.size(); ++x) {
        const bool has_bm = !std::isnan(found.line(Line::bm)[x]);
        const bool disc = found.ez[x] == EzState::absent && !has_bm;
        const bool border =
            cleaned &&
            2 * (cleaned->valid_rows[x].end - cleaned->valid_rows[x].first) < bscan.image.height;
        if (disc || border) continue;
        ++columns;
        sums.present += found.ez[x] == EzState::present ? 1 : 0;
        sums.absent += found.ez[x] == EzState::absent ? 1 : 0;
        sums.with_bm += has_bm ? 1 : 0;
    }
    return {sums.present / columns, sums.absent / columns, sums.with_bm / columns};
}

std::vector<Shares> grade_all(const std::vector<LoadedScan>& scans, double Shares::* wanted,
                              Evidence& evidence) {
    std::vector<Shares> shares(scans.size());
    parallel_for(scans.size(), [&](std::size_t i) {
        const BScan& bscan = scans[i].bscans.front();
        const Grading grading = evidence.grade(scans[i]);
        const GradedBScan& found = grading.bscans.front();
        shares[i] = shares_of(bscan, found);
        // The pictures store no scale. These are the usual ones of their sizes.
        const ScanInfo& info = scans[i].info;
        const Measurements numbers =
            measure(with_entered_values(info, {info.width < 1024 ? 11.6 : 5.8, 3.87}), grading);
        shares[i].inner_layers = numbers.inner_layers;
        shares[i].has_cysts = numbers.has(Flag::oedema_cysts);
        shares[i].is_thickened = numbers.has(Flag::oedema_thickening);
        evidence.add_case({scans[i].info.source, 1 - shares[i].*wanted, bscan.image, found, {}});
    });
    evidence.add_figure("scans", static_cast<double>(scans.size()));
    const auto count = [&](auto is_flagged) {
        return static_cast<double>(std::ranges::count_if(shares, is_flagged));
    };
    evidence.add_figure("flagged for cysts", count(&Shares::has_cysts));
    evidence.add_figure("flagged for thickening", count(&Shares::is_thickened));
    evidence.add_figure("flagged for either",
                        count([](const Shares& one) { return one.has_cysts || one.is_thickened; }));
    return shares;
}

double percent_refused(const std::vector<LoadedScan>& scans, Image (*alter)(Image),
                       const Segmenter& segmenter) {
    std::atomic<int> refused = 0;
    parallel_for(scans.size(), [&](std::size_t i) {
        const BScan bscan{alter(scans[i].bscans.front().image), {}};
        try {
            static_cast<void>(segmenter.grade(scans[i].info, {&bscan, 1}));
        } catch (const InputError&) {
            ++refused;
        }
    });
    return 100.0 * refused / static_cast<double>(scans.size());
}

}  // namespace

void validate_on_clinic_scans(const std::string& data_folder, std::string_view split,
                              Evidence& evidence) {
    const Catalog catalog = find_scans({data_folder + "/clinic-bscans"}, {.each_image = true});
    std::vector<LoadedScan> scans = scans_of(catalog, "NORMAL", split);
    if (scans.empty()) throw InputError("There are no clinic-bscans in " + data_folder);

    evidence.begin_section("Real: normal clinic scans of patients outside training");
    const std::vector<Shares> normal = grade_all(scans, &Shares::present, evidence);
    const auto percent = [&](auto passes) {
        return 100.0 * static_cast<double>(std::ranges::count_if(normal, passes)) /
               static_cast<double>(normal.size());
    };
    evidence.add_figure("with EZ found in 98 % of columns, disc and borders aside",
                        percent([](const Shares& one) { return one.present >= 0.98; }), "%");
    evidence.add_figure("with false loss in at most 2 % of columns",
                        percent([](const Shares& one) { return one.absent <= 0.02; }), "%");

    double pairs = 0;
    double alike = 0;
    for (std::size_t i = 0; i < scans.size(); ++i) {
        for (std::size_t other = 0; other < i; ++other) {
            if (patient_of(scans[i].info.source) == patient_of(scans[other].info.source)) continue;
            ++pairs;
            alike += are_alike(normal[i].inner_layers, normal[other].inner_layers) ? 1 : 0;
        }
    }
    evidence.add_figure("pairs of two people's scans whose inner layers are alike",
                        100 * alike / pairs, "%");

    evidence.begin_section("Real: oedema in patients outside training");
    const std::vector<LoadedScan> oedema = scans_of(catalog, "DME", split);
    double with_bm = 0;
    for (const Shares& one : grade_all(oedema, &Shares::with_bm, evidence)) with_bm += one.with_bm;
    evidence.add_figure("columns with BM drawn", 100 * with_bm / static_cast<double>(oedema.size()),
                        "%");

    evidence.begin_section("Real: refusals, in clinic scans of all four classes outside training");
    scans = scans_of(catalog, "", split);
    const Segmenter& segmenter = evidence.segmenter();
    evidence.add_figure("scans", static_cast<double>(scans.size()));
    evidence.add_figure("refused as they are",
                        percent_refused(scans, [](Image image) { return image; }, segmenter), "%");
    evidence.add_figure("refused when upside down", percent_refused(scans, upside_down, segmenter),
                        "%");
}

}  // namespace ezmap
