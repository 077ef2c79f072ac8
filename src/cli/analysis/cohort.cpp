#include "cli/analysis/cohort.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <utility>

#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "cli/scan_text.hpp"
#include "measure/retina/sector_record.hpp"
#include "report/tables/records.hpp"
#include "segment/model_identity.hpp"
#include "study/grading_files.hpp"

namespace ezmap {
namespace {

/// Scans are measured and written on any thread, but named and handed over in their order, so that
/// neither a pseudonym nor which of two copies counts depends on the number of cores.
class Cohort {
public:
    Cohort(std::span<const CohortScan> scans, const CohortRun& run)
        : scans_(scans), run_(run), work_(scans.size()) {
        std::map<PatientId, std::size_t> first_of_patient;
        for (std::size_t i = 0; i < scans.size(); ++i) {
            // Entered values come with the grading, from `FinishedScans`.
            Arrival whose = scans[i].arrival;
            whose.entered = {};
            work_[i].id = admit(study(), scans[i].scan.reader->info(), whose);
            work_[i].inputs = inputs_of(scans[i]);
            work_[i].wish = run.out.reserve(result_name(scans[i].scan.info.source));
            const std::size_t first =
                first_of_patient.try_emplace(study().scan(work_[i].id).patient, i).first->second;
            work_[i].named_by = whose.patient.empty() ? work_[first].inputs : whose.patient;
        }
    }

    StudyWithImages analyze() {
        std::vector<ScanToGrade> waiting;
        std::vector<std::size_t> places;
        std::size_t bscans = 0;
        for (std::size_t i = 0; i < scans_.size(); ++i) {
            if (resume(i)) continue;
            waiting.push_back(scans_[i].scan);
            places.push_back(i);
            bscans += scans_[i].scan.info.bscans;
        }
        if (waiting.size() < scans_.size()) {
            print_note(fmt::format("{} of {} scans were finished by an earlier run",
                                   scans_.size() - waiting.size(), scans_.size()));
        }
        name_in_order();
        hand_over();

        ProgressBar bar(bscans);
        const auto on_progress = [&](int count) {
            const std::scoped_lock lock(mutex_);
            bar.advance(count);
        };
        const auto on_graded = [&](std::size_t index, GradedScan graded) {
            const std::size_t own = places[index];
            attempt(own, [&] { measure_scan(own, std::move(graded)); });
            std::unique_lock lock(mutex_);
            work_[own].stage = Stage::measured;
            for (const std::size_t i : name_in_order()) {
                lock.unlock();
                attempt(i, [&] { write(i); });
                lock.lock();
                if (work_[i].error.empty()) run_.journal.add(key_of(i), work_[i].result);
                work_[i].stage = Stage::done;
            }
            bar.erase();
            hand_over();
        };
        grade_scans(waiting, {run_.segmenter, true, on_progress, on_graded});
        if (run_.finished.wanted()) gather_gradings();
        return std::move(content_);
    }

private:
    enum class Stage : std::uint8_t { waiting, measured, named, done };

    struct Work {
        ScanId id{};
        std::string inputs;
        std::string named_by;  ///< What the patient's name depends on.
        ResultFolder::Wish wish;
        Stage stage = Stage::waiting;
        std::optional<std::pair<GradedScan, Measurements>> unwritten;
        ScanResult result;
        std::string patient;
        std::string error;
        std::optional<std::size_t> copy_of;
        bool other_lines = false;  ///< For the images of an earlier scan.
    };

    Study& study() { return content_.study; }

    /// Of the program, the model, the scan's files and every entered value.
    [[nodiscard]] std::string inputs_of(const CohortScan& each) const {
        const ScanInfo& info = each.scan.info;
        std::string text = file_stamp(executable_path()) +
                           (run_.segmenter ? model_text(run_.segmenter->origin()) : "file") +
                           json_line(with_source(info, scan_record(info)));
        for (const std::string& path : each.paths) {
            text += std::filesystem::absolute(path).string() + file_stamp(path);
        }
        return sha256_hex(bytes_of(text));
    }

    /// A scan is done again if its report would name the patient otherwise.
    [[nodiscard]] std::string key_of(std::size_t i) const {
        return sha256_hex(bytes_of(work_[i].inputs + (run_.out.wanted() ? work_[i].named_by : "")));
    }

    bool resume(std::size_t i) {
        const auto result = run_.journal.find(key_of(i));
        if (!result || (run_.finished.wanted() && !run_.finished.has(work_[i].inputs)) ||
            (run_.out.wanted() && run_.out.stamp(result->out_name) != result->files_stamp)) {
            return false;
        }
        work_[i].result = *result;
        work_[i].stage = Stage::measured;
        return true;
    }

    void attempt(std::size_t i, const std::function<void()>& step) {
        try {
            step();
        } catch (const std::exception& error) {
            work_[i].error = error.what();
        }
    }

    void measure_scan(std::size_t i, GradedScan graded) {
        work_[i].error = graded.error;
        if (!graded.error.empty()) return;
        const ScanInfo& info = scans_[i].scan.info;
        const Grading& grading = graded.grading;
        Measurements measurements = measure(info, grading);
        ScanResult& result = work_[i].result;
        result = {result_record(info, grading.origin, measurements),
                  result_text(info, grading.origin, measurements), graded.fingerprint,
                  run_.segmenter ? "" : sha256_hex(lines_npy(grading))};
        add_sectors(result.record, measure_sectors(info, grading, measurements));
        work_[i].unwritten.emplace(std::move(graded), std::move(measurements));
    }

    /// Names every scan that no earlier one holds up. Returns those that are now to be written.
    std::vector<std::size_t> name_in_order() {
        std::vector<std::size_t> unwritten;
        for (; next_named_ < work_.size() && work_[next_named_].stage == Stage::measured;
             ++next_named_) {
            Work& work = work_[next_named_];
            if (work.error.empty()) {
                name(next_named_);
            } else {
                study().remove_scan(work.id);
            }
            if (!work.error.empty() || work.copy_of) work.unwritten.reset();
            work.stage = work.unwritten ? Stage::named : Stage::done;
            if (work.unwritten) unwritten.push_back(next_named_);
        }
        return unwritten;
    }

    void name(std::size_t i) {
        Work& work = work_[i];
        const ScanResult& result = work.result;
        const auto [id, duplicate, error] = recognise(study(), work.id, result.fingerprint);
        const auto [first, is_new] =
            first_with_.try_emplace(result.fingerprint + result.lines_hash, i);
        work.id = id;
        work.patient = study().patient(study().scan(id).patient).name();
        work.other_lines = duplicate && is_new;
        work.error = error;
        if (is_new) return;
        work.copy_of = first->second;
        if (!error.empty())
            work.error += " That is " + display_name(scans_[first->second].scan.info) + '.';
    }

    void write(std::size_t i) {
        Work& work = work_[i];
        auto [graded, measurements] = *std::exchange(work.unwritten, std::nullopt);
        const ScanToGrade& scan = scans_[i].scan;
        if (run_.out.wanted()) {
            ScanResult& result = work.result;
            result.out_name =
                run_.out.write(work.wish, result.fingerprint + result.lines_hash,
                               {.info = scan.info,
                                .grading = graded.grading,
                                .measurements = measurements,
                                .fundus = scan.reader->read_fundus(),
                                .bscan = scan.reader->read_bscan(report_bscan(measurements)).image,
                                .label = work.patient});
            result.files_stamp = run_.out.stamp(result.out_name);
            result.record.push_back({"out_name", result.out_name});
        }
        if (run_.finished.wanted())
            run_.finished.add(work.inputs, *scan.reader, scans_[i].arrival.entered,
                              std::move(graded), !work.other_lines);
    }

    void hand_over() {
        for (; next_handed_ < work_.size() && work_[next_handed_].stage == Stage::done;
             ++next_handed_) {
            const Work& work = work_[next_handed_];
            const CohortScan& each = scans_[next_handed_];
            if (!work.error.empty()) {
                run_.on_failure(each, work.error);
            } else if (work.copy_of) {
                print_note(fmt::format("left out {}: It is the same scan as {}, and counts once.",
                                       display_name(each.scan.info),
                                       display_name(scans_[*work.copy_of].scan.info)));
            } else {
                run_.on_result(each, work.patient, work.result);
            }
        }
    }

    void gather_gradings() {
        for (std::size_t i = 0; i < work_.size(); ++i) {
            if (!work_[i].error.empty() || work_[i].copy_of) continue;
            study().merge_results(run_.finished.read(work_[i].inputs));
            content_.readers.emplace(work_[i].id, scans_[i].scan.reader);
        }
        // Those whose files could not be written.
        for (const Work& work : work_) {
            if (study().find(work.id) && !content_.readers.contains(work.id))
                study().remove_scan(work.id);
        }
    }

    std::span<const CohortScan> scans_;
    const CohortRun& run_;
    std::vector<Work> work_;

    std::mutex mutex_;  ///< For stages, the output, and what follows.
    StudyWithImages content_;
    std::map<std::string, std::size_t> first_with_;
    std::size_t next_named_ = 0;
    std::size_t next_handed_ = 0;
};

}  // namespace

StudyWithImages analyze_cohort(std::span<const CohortScan> scans, const CohortRun& run) {
    return Cohort(scans, run).analyze();
}

}  // namespace ezmap
