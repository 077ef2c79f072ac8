#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "cli/analysis/parallel.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/developers/validation/evidence.hpp"
#include "cli/developers/validation/inherited_disease.hpp"
#include "cli/files/disk.hpp"
#include "measure/ez/overlap.hpp"
#include "measure/measurements.hpp"
#include "segment/model_identity.hpp"
#include "segment/working_image.hpp"

namespace ezmap {
namespace {

/// Where a line stops although the true one goes on, or its error jumps between working columns.
int count_breaks(const Grading& found, const KnownEye& eye) {
    constexpr double largest_step_um = 12;
    const ScanInfo& info = eye.scan.info;
    const int step =
        std::max(1, static_cast<int>(std::lround(working_um_across / *info.um_across)));
    int breaks = 0;
    for (int bscan = 0; bscan < info.bscans; ++bscan) {
        for (const Line line : {Line::ilm, Line::dinl, Line::prpe, Line::bm}) {
            const std::vector<float>& ours = found.bscans[bscan].line(line);
            const std::vector<float>& truth = eye.truth.bscans[bscan].line(line);
            bool in_break = false;
            for (int x = step; x < info.width; x += step) {
                const float true_step = truth[x] - truth[x - step];
                const double jump_um =
                    std::abs(ours[x] - ours[x - step] - true_step) * *info.um_deep;
                const bool broken = !std::isnan(true_step) && !(jump_um <= largest_step_um);
                breaks += broken && !in_break ? 1 : 0;
                in_break = broken;
            }
        }
    }
    return breaks;
}

/// The cells of one method's row.
std::string scores_text(const Evidence& evidence, const std::vector<KnownEye>& eyes) {
    std::vector<Grading> found(eyes.size());
    parallel_for(eyes.size(), [&](std::size_t i) { found[i] = evidence.grade(eyes[i].scan); });
    const auto count = static_cast<double>(eyes.size());
    double mean_dice = 0;
    double mean_mm2 = 0;
    double true_mm2 = 0;
    double breaks = 0;
    double bscans = 0;
    LineErrors errors;
    for (std::size_t i = 0; i < eyes.size(); ++i) {
        const ScanInfo& info = eyes[i].scan.info;
        const Measurements ours = measure(info, found[i]);
        const Measurements truth = measure(info, eyes[i].truth);
        mean_dice += dice(ours.map, truth.map).value_or(1) / count;
        mean_mm2 += ours.ez_area_mm2.value_or(0) / count;
        true_mm2 += truth.ez_area_mm2.value() / count;
        errors.add(found[i], eyes[i].truth, info.um_deep.value());
        breaks += count_breaks(found[i], eyes[i]);
        bscans += info.bscans;
    }
    return fmt::format("{:.3f} | {:.2f} ({:+.1f} %) | {}", mean_dice, mean_mm2,
                       100 * (mean_mm2 / true_mm2 - 1),
                       std::isnan(errors.mean_um())
                           ? "– | –"
                           : fmt::format("{:.2f} | {:.1f}", errors.mean_um(), breaks / bscans));
}

class CompareMethodsCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"compare-methods",
                "Recompute the tables in docs/methods.md",
                {"ezmap compare-methods --data DATA --held-out build/training/held-out-test"},
                true};
    }

    std::vector<Option> options() override {
        return {
            {"--data", "DIR", "The folder that holds the real scans", &data_},
            {"--held-out", "DIR", "Simulated eyes from ./run train", &held_out_},
            {"--every", "N", "Take every Nth of those", &every_, false, {}, Option::Range{1, 80}},
            {"--method", "NAME", "Only this one; may be repeated", &methods_, false,
             method_names()}};
    }

    int run() override {
        if (data_.empty() && held_out_.empty()) throw UsageError("Give --data or --held-out.");
        print(
            "| Eyes | Method | EZ Dice | Mean area, mm² | Line error, µm | Breaks a B-scan | Size, "
            "MB |\n"
            "|---|---|---|---|---|---|---|\n");
        if (!data_.empty()) print_rows("Real", {read_rp_volume(data_)});
        if (!held_out_.empty()) print_rows("Simulated", read_held_out_rp_eyes(held_out_, every_));
        if (!data_.empty()) print_ez_errors(read_inherited_disease(data_));
        return exit_done;
    }

private:
    void print_ez_errors(const std::vector<LayeredEye>& eyes) const {
        print("\n| Eye | Method | EZ area, mm² | False EZ | Missed EZ |\n|---|---|---|---|---|\n");
        for (const LayeredEye& eye : eyes) {
            for (const std::string& name : methods_.empty() ? method_names() : methods_) {
                const Segmenter segmenter(*find_method(name));
                const Measurements ours =
                    measure(eye.scan.info, Evidence(segmenter, false).grade(eye.scan));
                const EzErrors errors = ez_errors(ours.map, eye);
                print(fmt::format("| {} | `{}` | {:.2f} | {:.2f} | {:.2f} |\n",
                                  eye.scan.info.source, name, ours.ez_area_mm2.value_or(0),
                                  errors.false_mm2, errors.missed_mm2));
            }
        }
    }

    void print_rows(std::string_view title, const std::vector<KnownEye>& eyes) const {
        for (const std::string& name : methods_.empty() ? method_names() : methods_) {
            const Segmenter segmenter(*find_method(name));
            double bytes = 0;
            for (const std::string& file : installed_networks(segmenter.method())) {
                bytes += static_cast<double>(
                    std::filesystem::file_size(installed_path("models/" + file)));
            }
            print(fmt::format("| {}, {} | `{}` | {} | {:.1f} |\n", title, eyes.size(), name,
                              scores_text(Evidence(segmenter, false), eyes), bytes / 1e6));
        }
    }

    std::string data_;
    std::string held_out_;
    int every_ = 5;
    std::vector<std::string> methods_;
};

}  // namespace

std::unique_ptr<Command> make_compare_methods_command() {
    return std::make_unique<CompareMethodsCommand>();
}

}  // namespace ezmap
