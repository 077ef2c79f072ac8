#include <algorithm>
#include <filesystem>

#include "cli/analysis/parallel.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/developers/validation/alterations.hpp"
#include "cli/developers/validation/evidence.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "formats/npy.hpp"
#include "measure/retina/maps.hpp"
#include "scan/error.hpp"
#include "segment/working_image.hpp"
#include "study/grading_files.hpp"

namespace ezmap {
namespace {

void write_images(const std::string& prefix, const LoadedScan& scan) {
    const WorkingGrid grid(scan.info);
    const std::vector<float> top_rows(grid.columns, 0);
    std::vector<float> values;
    for (const BScan& bscan : scan.bscans) {
        if (bscan.image.empty()) throw InputError("A B-scan is missing.");
        WorkingImage(bscan, grid).append_band(top_rows, grid.rows, values);
    }
    write_file(prefix + "image.npy",
               npy_bytes({scan.info.bscans, grid.rows, grid.columns}, values));
}

/// Without clean-up, and with depths in working rows.
void write_labels(const std::string& prefix, const ScanInfo& info, Grading grading) {
    const auto rows_per_row = static_cast<float>(WorkingGrid(info).rows_per_row);
    for (GradedBScan& bscan : grading.bscans) {
        for (std::vector<float>& line : bscan.lines) {
            for (float& row : line) row /= rows_per_row;
        }
    }
    write_file(prefix + "lines.npy", lines_npy(grading));
    write_file(prefix + "ez.npy", ez_npy(states_of(grading)));
}

/// A second opinion: the grading of the scan's mirror image, mirrored back.
Grading grade_in_mirror(LoadedScan scan, const Segmenter& segmenter) {
    for (BScan& bscan : scan.bscans) {
        bscan.image = mirrored(std::move(bscan.image));
        std::ranges::reverse(bscan.valid_rows);
    }
    Grading grading = segmenter.grade(scan.info, scan.bscans);
    for (GradedBScan& bscan : grading.bscans) {
        std::ranges::reverse(bscan.ez);
        for (std::vector<float>& line : bscan.lines) std::ranges::reverse(line);
    }
    return grading;
}

class TensorsCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"tensors",
                "Write scans as the networks see them, with labels, for training",
                {"ezmap tensors scans/ --each-image --models candidate/ --out tensors/"},
                true};
    }

    std::vector<Option> options() override {
        std::vector<Option> options = scans_.options();
        options.push_back(
            {"--out", "DIR", "Where to write NAME.image.npy and the labels", &out_, true});
        options.push_back(
            {"--models", "DIR", "Label with these networks instead of the stored lines", &models_});
        return options;
    }

    int run() override {
        const EnteredValues entered = scans_.entered_values();
        IntakeOptions intake;
        Catalog catalog = scans_.catalog(intake);
        std::optional<Segmenter> segmenter;
        if (!models_.empty()) segmenter.emplace(*find_method("default"), models_);
        std::filesystem::create_directories(out_);
        std::mutex mutex;
        parallel_for(catalog.scans.size(), [&](std::size_t i) {
            const ScanReader& reader = *catalog.scans[i].reader;
            try {
                write_scan(reader, entered, segmenter);
            } catch (const InputError& error) {
                const std::scoped_lock lock(mutex);
                catalog.failures.push_back({reader.info().source, error.what()});
            }
        });
        for (const FileNote& note : catalog.failures) print_failure(note.source, note.text, false);
        return catalog.failures.empty() ? exit_done : exit_input_failed;
    }

private:
    void write_scan(const ScanReader& reader, const EnteredValues& entered,
                    const std::optional<Segmenter>& segmenter) const {
        LoadedScan scan = load_scan(reader);
        scan.info = with_entered_values(scan.info, entered);
        const std::string prefix = out_ + '/' +
                                   std::filesystem::path(scan.info.source).stem().string() +
                                   scan.info.series + '.';
        write_images(prefix, scan);
        if (segmenter) {
            write_labels(prefix + "mirrored_", scan.info, grade_in_mirror(scan, *segmenter));
            write_labels(prefix, scan.info, segmenter->grade(scan.info, scan.bscans));
        } else if (const std::optional<Grading> stored = reader.read_stored_lines()) {
            write_labels(prefix, scan.info, *stored);
        }
    }

    ScanOptions scans_;
    std::string out_;
    std::string models_;
};

}  // namespace

std::unique_ptr<Command> make_tensors_command() { return std::make_unique<TensorsCommand>(); }

}  // namespace ezmap
