#include "cli/analysis/cohort.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>

#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/result_files.hpp"
#include "cli/scan_text.hpp"
#include "measure/retina/sector_record.hpp"
#include "report/tables/records.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"

namespace ezmap {
namespace {

class Cohort {
public:
    Cohort(std::span<const CohortScan> scans, const CohortRun& run)
        : scans_(scans), run_(run), outcomes_(scans.size()) {
        std::vector<ScanToGrade> all;
        for (const CohortScan& each : scans) all.push_back(each.scan);
        names_ = result_names(all);
    }

    void analyze() {
        std::vector<ScanToGrade> waiting;
        std::vector<std::size_t> places;
        std::size_t bscans = 0;
        for (std::size_t i = 0; i < scans_.size(); ++i) {
            inputs_.push_back(inputs_of(scans_[i]));
            outcomes_[i].result = run_.journal.find(key_of(i));
            if (outcomes_[i].result) continue;
            waiting.push_back(scans_[i].scan);
            places.push_back(i);
            bscans += scans_[i].scan.info.bscans;
        }
        if (waiting.size() < scans_.size()) {
            print_note(fmt::format("{} of {} scans were finished by an earlier run",
                                   scans_.size() - waiting.size(), scans_.size()));
        }
        hand_over();

        ProgressBar bar(bscans);
        const auto on_progress = [&](int count) {
            const std::scoped_lock lock(output_);
            bar.advance(count);
        };
        const auto on_graded = [&](std::size_t index, const GradedScan& graded) {
            const std::size_t i = places[index];
            Outcome outcome = finish(i, graded);
            const std::scoped_lock lock(output_);
            if (outcome.result) run_.journal.add(key_of(i), *outcome.result);
            if (outcome.result && run_.on_grading) run_.on_grading(i, graded);
            outcomes_[i] = std::move(outcome);
            bar.erase();
            hand_over();
        };
        grade_scans(waiting,
                    {run_.segmenter, writes_files() || run_.on_grading, on_progress, on_graded});
    }

private:
    struct Outcome {
        std::optional<ScanResult> result;
        std::string error;
    };

    [[nodiscard]] bool writes_files() const { return !run_.out_folder.empty(); }
    [[nodiscard]] std::string stem_of(std::size_t i) const {
        return run_.out_folder + '/' + names_[i];
    }

    /// The program, the model, the scan's files and every entered value.
    [[nodiscard]] std::string inputs_of(const CohortScan& each) const {
        const ScanInfo& info = each.scan.info;
        std::string text = file_stamp(executable_path()) +
                           (run_.segmenter ? model_text(run_.segmenter->origin()) : "file") +
                           json_line(with_source(info, scan_record(info)));
        for (const std::string& path : each.paths) {
            text += std::filesystem::absolute(path).string() + file_stamp(path);
        }
        return text;
    }

    /// With its result files, so that a scan is done again if one has changed or gone.
    [[nodiscard]] std::string key_of(std::size_t i) const {
        std::string text = inputs_[i];
        if (writes_files()) {
            text += names_[i];
            for (const std::string& path : result_paths(stem_of(i))) text += file_stamp(path) + ',';
        }
        return sha256_hex(bytes_of(text));
    }

    [[nodiscard]] Outcome finish(std::size_t i, const GradedScan& graded) const try {
        if (!graded.error.empty()) return {.error = graded.error};
        const ScanToGrade& scan = scans_[i].scan;
        const GradingOrigin& origin = graded.grading.origin;
        const Measurements measurements = measure(scan.info, graded.grading);
        ScanResult result{result_record(scan.info, origin, measurements),
                          result_text(scan.info, origin, measurements)};
        add_sectors(result.record, measure_sectors(scan.info, graded.grading, measurements));
        if (writes_files()) {
            write_result_files(stem_of(i), scan, graded, measurements);
            result.record.push_back({"out_name", names_[i]});
        }
        return {.result = std::move(result)};
    } catch (const std::exception& error) {
        return {.error = error.what()};
    }

    /// Passes on every outcome that no earlier scan holds up.
    void hand_over() {
        for (; next_ < outcomes_.size(); ++next_) {
            const auto& [result, error] = outcomes_[next_];
            const ScanInfo& info = scans_[next_].scan.info;
            if (result) {
                run_.on_result(info, *result);
            } else if (!error.empty()) {
                run_.on_failure(info, error);
            } else {
                return;
            }
        }
    }

    std::span<const CohortScan> scans_;
    const CohortRun& run_;
    std::vector<std::string> names_;
    std::vector<std::string> inputs_;
    std::vector<Outcome> outcomes_;
    std::size_t next_ = 0;
    std::mutex output_;
};

}  // namespace

void analyze_cohort(std::span<const CohortScan> scans, const CohortRun& run) {
    Cohort(scans, run).analyze();
}

}  // namespace ezmap
