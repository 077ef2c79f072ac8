#include "cli/developers/validation/inherited_disease.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/analysis/parallel.hpp"
#include "cli/developers/validation/alterations.hpp"
#include "cli/files/inputs.hpp"
#include "formats/codecs/zip.hpp"
#include "formats/disk_files.hpp"
#include "formats/npy.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr double um_across = 11.5;
constexpr double um_deep = 3.87;
constexpr double um_between = 120;
constexpr float nuclear_class = 2;
constexpr float outer_bands_class = 3;  ///< From the top of the EZ, or else of the RPE, to BM.

/// Averaged over 200 µm along the B-scan.
std::vector<double> thickness_um(const float* classes, float which, const ScanInfo& info) {
    constexpr int reach = static_cast<int>(100 / um_across);
    std::vector<int> rows(info.width);
    for (int i = 0; i < info.width * info.height; ++i) rows[i % info.width] += classes[i] == which;
    std::vector<double> mean_um(info.width);
    for (int x = 0; x < info.width; ++x) {
        for (int near = x - reach; near <= x + reach; ++near) {
            mean_um[x] += rows[std::clamp(near, 0, info.width - 1)] * um_deep / (2 * reach + 1);
        }
    }
    return mean_um;
}

LayeredEye read_eye(const std::string& data_folder, const char* name) {
    const std::string path = fmt::format("{}/inherited-disease/{}", data_folder, name);
    const Catalog catalog = find_scans({path});
    if (catalog.scans.empty()) throw InputError("There are no images in " + path);
    LayeredEye eye{load_scan(*catalog.scans.front().reader), {}};
    ScanInfo& info = eye.scan.info;
    info.source = name;
    info = with_entered_values(info, {um_across, um_deep, um_between});
    const NpyArray classes = read_npy(*list_zip(file_source(path + ".npz")).at(0).bytes);
    if (classes.shape != std::vector<std::int64_t>{info.bscans, info.height, info.width}) {
        throw InputError(fmt::format("The layers of {} do not fit its images.", name));
    }
    eye.sure = EzMap(info.bscans, info.width, EzState::ungradable);
    for (int bscan = 0; bscan < info.bscans; ++bscan) {
        const float* layers = &classes.values[std::size_t{1} * bscan * info.height * info.width];
        const std::vector<double> nuclear_um = thickness_um(layers, nuclear_class, info);
        const std::vector<double> bands_um = thickness_um(layers, outer_bands_class, info);
        for (int x = 0; x < info.width; ++x) {
            if (nuclear_um[x] < 20 && bands_um[x] < 40) eye.sure.row(bscan)[x] = EzState::absent;
            if (nuclear_um[x] > 25 && bands_um[x] > 52) eye.sure.row(bscan)[x] = EzState::present;
        }
    }
    return eye;
}

Image halved(const Image& image) { return resized(image, image.width / 2, image.height / 2); }

}  // namespace

std::vector<LayeredEye> read_inherited_disease(const std::string& data_folder) {
    return {read_eye(data_folder, "thin-onl"), read_eye(data_folder, "large-island")};
}

EzErrors ez_errors(const EzMap& found, const LayeredEye& eye) {
    constexpr double ascan_mm2 = um_across * um_between / 1e6;
    EzErrors errors;
    for (int bscan = 0; bscan < eye.sure.bscans; ++bscan) {
        for (int x = 0; x < eye.sure.width; ++x) {
            const EzState sure = eye.sure.row(bscan)[x];
            const bool ez = found.row(bscan)[x * found.width / eye.sure.width] == EzState::present;
            if (ez && sure == EzState::absent) errors.false_mm2 += ascan_mm2;
            if (!ez && sure == EzState::present) errors.missed_mm2 += ascan_mm2;
        }
    }
    return errors;
}

void validate_on_inherited_disease(const std::string& data_folder, Evidence& evidence) {
    for (const LayeredEye& eye : read_inherited_disease(data_folder)) {
        const std::array scans{eye.scan, altered(eye.scan, halved)};
        std::array<Grading, 2> found;
        parallel_for(scans.size(), [&](std::size_t i) { found[i] = evidence.grade(scans[i]); });
        const std::string& name = eye.scan.info.source;
        evidence.begin_section(fmt::format("Real: {}, an eye with inherited disease", name));
        for (std::size_t i = 0; i < scans.size(); ++i) {
            const Measurements ours = measure(scans[i].info, found[i]);
            const auto add = [&](std::string_view figure, std::optional<double> mm2) {
                if (!mm2) return;
                evidence.add_figure(fmt::format("{}{}: {}", name, i == 0 ? "" : " at half", figure),
                                    *mm2, "mm²");
            };
            const EzErrors errors = ez_errors(ours.map, eye);
            add("false EZ", errors.false_mm2);
            add("missed EZ", errors.missed_mm2);
            add("EZ area", ours.ez_area_mm2);
            add("its interval's lower end", ours.ez_area_low_mm2);
            add("its upper end", ours.ez_area_high_mm2);
            add("excluded by clean-up", ours.ez_area_excluded_mm2);
            add("ungradable or doubtful", ours.ungradable_area_mm2);
        }
        for (int bscan = 0; bscan < eye.sure.bscans; ++bscan) {
            const auto sure = eye.sure.row(bscan);
            const GradedBScan& ours = found[0].bscans[bscan];
            double wrong = 0;
            for (std::size_t x = 0; x < sure.size(); ++x) {
                wrong += sure[x] != EzState::ungradable && sure[x] != ours.ez[x] ? 1 : 0;
            }
            evidence.add_case({fmt::format("{}, B-scan {}", name, bscan + 1),
                               wrong / eye.sure.width,
                               eye.scan.bscans[bscan].image,
                               ours,
                               {sure.begin(), sure.end()}});
        }
    }
}

}  // namespace ezmap
