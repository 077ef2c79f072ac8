// What models/training/train_site.py asks of the command: tensors to learn from, and scores.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <tuple>

#include "cli/analysis/grade_scans.hpp"
#include "cli/analysis/method_options.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "cli/files/study_files.hpp"
#include "formats/npy.hpp"
#include "measure/ez/overlap.hpp"
#include "measure/measurements.hpp"
#include "report/tables/records.hpp"
#include "scan/error.hpp"
#include "segment/default_method.hpp"
#include "segment/published/located_job.hpp"
#include "study/fingerprint.hpp"

namespace ezmap {
namespace {

/// models/training/site_samples.py holds the same numbers.
constexpr int band_rows = 320;
constexpr int band_bm_row = 232;
constexpr float greys_per_unit = 204;

/// Never a model's or a device's own, nor one that its reviewer returned. Null if there is none.
const NamedGrading* reference_of(const StudyScan& scan) {
    const NamedGrading* best = nullptr;
    const auto rank = [&](const NamedGrading& each) {
        return std::tuple(each.record.status == GradingStatus::approved,
                          each.record.signed_off.has_value(), each.id == scan.of_record,
                          each.record.made.time_s);
    };
    for (const NamedGrading& each : scan.gradings) {
        const GradingOrigin::Kind kind = each.origin.kind;
        if (kind == GradingOrigin::Kind::model || kind == GradingOrigin::Kind::device) continue;
        if (!each.record.reviews.empty() && !each.record.reviews.back().approved) continue;
        if (best == nullptr || rank(each) > rank(*best)) best = &each;
    }
    return best;
}

struct GradedAtSite {
    const StudyScan* scan;
    const NamedGrading* reference;
    std::shared_ptr<const ScanReader> reader;
};

/// The scans of some study files that have both a person's grading and their images.
class SiteScans {
public:
    std::vector<Option> options() {
        return {{"files", "FILE.ezmap", "Study files, which are read as one", &studies_, true},
                {"--scans", "PATH", "Where the scans are, if the study files lack the images",
                 &scan_paths_}};
    }

    std::vector<GradedAtSite> open() {
        for (const std::string& path : studies_) {
            try {
                content_.open(path);
            } catch (const InputError& error) {
                throw InputError(path + ": " + error.what());
            }
        }
        if (!scan_paths_.empty()) find_images();
        std::vector<GradedAtSite> found;
        for (const StudyScan& scan : study().scans()) {
            const NamedGrading* reference = reference_of(scan);
            const auto reader = content_.readers.find(scan.id);
            if (reference != nullptr && reader != content_.readers.end()) {
                found.push_back({&scan, reference, reader->second});
            }
        }
        return found;
    }

    [[nodiscard]] const Study& study() const { return content_.study; }

    [[nodiscard]] Record record_of(const StudyScan& scan) const {
        return {{"scan", scan.fingerprint}, {"participant", study().patient(scan.patient).name()}};
    }

private:
    void find_images() {
        const Catalog catalog = find_scans(scan_paths_);
        for (const FileNote& note : catalog.failures) print_failure(note.source, note.text, false);
        for (const CatalogEntry& entry : catalog.scans) {
            try {
                std::vector<std::uint64_t> hashes(entry.reader->info().bscans);
                for (int i = 0; i < std::ssize(hashes); ++i)
                    hashes[i] = hash_of(entry.reader->read_bscan(i));
                const std::string fingerprint = fingerprint_of(hashes);
                const auto scan =
                    std::ranges::find(study().scans(), fingerprint, &StudyScan::fingerprint);
                if (scan != study().scans().end()) content_.readers.emplace(scan->id, entry.reader);
            } catch (const InputError& error) {
                print_failure(entry.reader->info().source, error.what(), false);
            }
        }
    }

    std::vector<std::string> studies_;
    std::vector<std::string> scan_paths_;
    StudyWithImages content_;
};

/// One scan as the networks see it, flattened by the locator, with its grading on the same grid.
class TrainingBands {
public:
    TrainingBands(const ScanInfo& info, const Segmenter& segmenter)
        : grid_(info), segmenter_(segmenter) {}

    /// Where no retina is found, the band is blank and ungradable.
    void add(const BScan& bscan, const GradedBScan& graded, std::span<const EzState> states) {
        Curve band;
        const Curve tops = bscan.image.empty() ? Curve() : cut_band(bscan, band);
        band.resize(static_cast<std::size_t>(band_rows) * grid_.columns);
        for (const float value : band) {
            greys_.push_back(static_cast<std::uint8_t>(std::lround(value * greys_per_unit)));
        }
        const auto scan_column = [&](int x) {
            return (2 * x + 1) * std::ssize(states) / (2 * std::int64_t{grid_.columns});
        };
        for (const Curve& line : graded.lines) {
            for (int x = 0; x < grid_.columns; ++x) {
                const auto row = static_cast<float>(line[scan_column(x)] / grid_.rows_per_row);
                lines_.push_back(tops.empty() ? std::nanf("") : row - tops[x]);
            }
        }
        for (int x = 0; x < grid_.columns; ++x) {
            states_.push_back(static_cast<std::uint8_t>(tops.empty() ? EzState::ungradable
                                                                     : states[scan_column(x)]));
        }
        ++bscans_;
    }

    void write(const std::string& prefix) const {
        write_file(prefix + ".image.npy", npy_bytes({bscans_, band_rows, grid_.columns}, greys_));
        write_file(prefix + ".lines.npy",
                   npy_bytes({bscans_, all_lines.size(), grid_.columns}, lines_));
        write_file(prefix + ".ez.npy", npy_bytes({bscans_, grid_.columns}, states_));
    }

private:
    /// Returns its top rows, or nothing.
    Curve cut_band(const BScan& bscan, Curve& band) const {
        LocatedBScan located{&bscan, WorkingImage(bscan, grid_), {}, {}};
        const Inference locating{
            locator_file,
            {{1, 1, grid_.overview_rows, grid_.overview_columns}, located.image.overview()}};
        const Location location =
            locate_retina({locating, segmenter_.run(locating), locator_lines}, 0, grid_);
        if (!location.band) return {};
        located.band = *location.band;
        Curve tops = located.tile_tops(band_bm_row);
        located.image.append_band(tops, band_rows, band);
        return tops;
    }

    WorkingGrid grid_;
    const Segmenter& segmenter_;
    int bscans_ = 0;
    std::vector<std::uint8_t> greys_;
    std::vector<float> lines_;
    std::vector<std::uint8_t> states_;
};

class SiteTensorsCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"site-tensors",
                "Write a site's graded scans for training; see ./run train-site",
                {"ezmap site-tensors trial.ezmap --scans scans/ --out tensors/"},
                true};
    }

    std::vector<Option> options() override {
        std::vector<Option> options = site_.options();
        options.push_back({"--out", "DIR", "A folder for each scan's three arrays", &out_, true});
        return options;
    }

    int run() override {
        const Segmenter segmenter(*find_method("default"));
        const std::vector<GradedAtSite> scans = site_.open();
        std::filesystem::create_directories(out_);
        ProgressBar bar(scans.size());
        for (const auto& [scan, reference, reader] : scans) {
            const Measurements& measured = site_.study().measurements(scan->id, reference->id);
            const Grading& grading = site_.study().content(scan->id, reference->id);
            TrainingBands bands(scan->info, segmenter);
            for (int i = 0; i < scan->info.bscans; ++i) {
                bands.add(reader->read_bscan(i), grading.bscans[i], measured.map.row(i));
            }
            bands.write(out_ + '/' + scan->fingerprint);
            Record record = site_.record_of(*scan);
            record.push_back({"pattern", text_value(name_of(scan->info.pattern))});
            record.push_back({"ez_area_mm2", number_value(measured.ez_area_mm2)});
            bar.erase();
            print(json_line(record));
            bar.advance(1);
        }
        bar.erase();
        const auto& all = site_.study().scans();
        const auto graded = std::ranges::count_if(all, reference_of);
        if (graded < std::ssize(all)) {
            print_note(fmt::format("scans left out, as no reader has graded them: {}",
                                   std::ssize(all) - graded));
        }
        if (std::ssize(scans) < graded) {
            print_note(
                fmt::format("scans left out, as their images were not found: {}; --scans "
                            "says where they are",
                            graded - std::ssize(scans)));
        }
        return exit_done;
    }

private:
    SiteScans site_;
    std::string out_;
};

class SiteScoreCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"site-score",
                "Compare a method with a site's gradings, as one JSON object a scan",
                {"ezmap site-score trial.ezmap --scans scans/ --model site_tracer.onnx"},
                true};
    }

    std::vector<Option> options() override {
        std::vector<Option> options = site_.options();
        std::ranges::copy(method_.options(), std::back_inserter(options));
        options.push_back({"--participant", "NAME", "Only these participants' scans", &wanted_});
        return options;
    }

    int run() override {
        const Segmenter segmenter(method_.chosen());
        for (const auto& [scan, reference, reader] : site_.open()) {
            const std::string& name = site_.study().patient(scan->patient).name();
            if (!wanted_.empty() && std::ranges::count(wanted_, name) == 0) continue;
            // A refused scan counts as one in which no EZ was found.
            Grading found(scan->info.bscans, scan->info.width, EzState::absent);
            try {
                found = grade_scan({reader, scan->info}, segmenter);
            } catch (const InputError& error) {
                print_failure(scan->fingerprint, error.what(), false);
            }
            const Measurements ours = measure(scan->info, found);
            const Measurements& theirs = site_.study().measurements(scan->id, reference->id);
            Record record = site_.record_of(*scan);
            record.push_back({"reader_mm2", number_value(theirs.ez_area_mm2)});
            record.push_back({"model_mm2", number_value(ours.ez_area_mm2)});
            record.push_back({"dice", number_value(dice(ours.map, theirs.map))});
            print(json_line(record));
        }
        return exit_done;
    }

private:
    SiteScans site_;
    MethodOptions method_;
    std::vector<std::string> wanted_;
};

}  // namespace

std::unique_ptr<Command> make_site_tensors_command() {
    return std::make_unique<SiteTensorsCommand>();
}

std::unique_ptr<Command> make_site_score_command() { return std::make_unique<SiteScoreCommand>(); }

}  // namespace ezmap
