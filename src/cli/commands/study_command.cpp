#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "cli/files/patient_pages.hpp"
#include "cli/files/result_files.hpp"
#include "cli/files/study_files.hpp"
#include "cli/files/trial_options.hpp"
#include "cli/scan_text.hpp"
#include "formats/common/text.hpp"
#include "report/tables/records.hpp"
#include "report/tables/study_records.hpp"
#include "scan/error.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"
#include "study/trial/schedule.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

std::string line_of(const Study& study, const AuditEntry& entry) {
    const StudyScan* scan = study.find(entry.scan);
    return fmt::format("{}\t{}\t{}\t{}\t{}\n", time_text(entry.by.time_s),
                       escaped_line(entry.by.reader), scan ? scan_file_stem(study, *scan) : "",
                       escaped_line(entry.grading), escaped_line(change_text(entry)));
}

class StudyCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"study",
                "Give the results in study files, merge them, or run a masked trial",
                {"ezmap study trial.ezmap --csv results.csv",
                 "ezmap study reader-a.ezmap reader-b.ezmap --save both.ezmap",
                 "ezmap study trial.ezmap --package \"Reader A\" for-a.ezmap",
                 "ezmap study locked.ezmap --final --out transfer/"}};
    }

    std::vector<Option> options() override {
        std::vector<Option> options{
            {"files", "FILE.ezmap", "Study files, which are read as one", &paths_, true},
            {"--all-gradings", "", "Give every grading, not only each scan's grading of record",
             &all_},
            {"--history", "", "Print who changed what when, instead of results", &history_},
            {"--json", "", "Print one JSON object a line", &json_},
            {"--csv", "FILE", "Write a row per grading", &csv_path_},
            {"--out", "DIR", "Write each grading's map, lines and reports", &out_folder_},
            pages_.option(),
            {"--choose", "GRADING", "Make the gradings so named the ones of record; needs --save",
             &chosen_},
            {"--reader", "NAME", "Who makes the change, for the record", &reader_}};
        const std::vector<Option> saving = saved_.options("--save", "Save them as one study file");
        options.insert(options.end(), saving.begin(), saving.end());
        std::ranges::copy(trial_.options(), std::back_inserter(options));
        return options;
    }

    int run() override {
        trial_.prepare(saved_.wanted(), reader_, out_folder_, csv_path_);
        if (trial_.verifies()) return verify_paths(paths_, json_);
        prepare_outputs();
        open_files();
        if (failed_ && trial_.replaces_results()) return exit_input_failed;
        trial_.change(content_.study);
        if (!chosen_.empty()) choose_records();
        const Study& study = content_.study;
        print_disputes(study);
        if (trial_.replaces_results()) {
            trial_.give(content_, out_folder_, csv_path_, json_);
            return saved_.save(content_) && !failed_ ? exit_done : exit_input_failed;
        }
        if (history_) {
            for (const AuditEntry& entry : study.audit()) {
                print(json_ ? json_line(audit_record(study, entry)) : line_of(study, entry));
            }
        }
        if (!history_ || !csv_path_.empty() || !out_folder_.empty()) {
            for (const ScanId id : scans_in_order(study)) give(study.scan(id));
        }
        if (!csv_path_.empty() && !rows_.empty()) write_csv(csv_path_, csv_text(rows_));
        failed_ |= !saved_.save(content_);
        if (!out_names_.empty())
            failed_ |= !pages_.write(content_, out_names_, out_folder_, saved_.with_identities());
        return failed_ ? exit_input_failed : exit_done;
    }

private:
    /// Packages come last, so as to find their study, and find it unlocked.
    void open_files() {
        const auto attempt = [&](const std::string& path, const auto& step) {
            try {
                step();
            } catch (const InputError& error) {
                print_failure(path, error.what(), json_);
                failed_ = true;
            }
        };
        content_.study.set_reader(reader_);
        std::vector<std::pair<std::string, StudyFile>> packages;
        for (const std::string& path : paths_) {
            attempt(path, [&] {
                trial_.require_intact(path);
                StudyFile file(path);
                if (file.study.package()) {
                    packages.emplace_back(path, std::move(file));
                } else {
                    content_.add(std::move(file));
                }
            });
        }
        if (!failed_) trial_.unlock(content_.study);
        for (auto& package : packages) {
            attempt(package.first, [&] { content_.add(std::move(package.second)); });
        }
    }

    void prepare_outputs() {
        if (!chosen_.empty() && !saved_.wanted())
            throw UsageError("--choose needs --save, so that the choice is on record.");
        pages_.prepare(out_folder_);
        saved_.prepare();
        std::error_code ignored;
        const auto is_csv = [&](const std::string& path) {
            return fs::equivalent(path, csv_path_, ignored);
        };
        if (extension_of(csv_path_) == "ezmap" || std::ranges::any_of(paths_, is_csv)) {
            throw UsageError("--csv would overwrite " + csv_path_ + ", which is a study file.");
        }
        // No stem holds a full stop, so a numbered name is no other's.
        out_.emplace(out_folder_, '.');
        if (csv_path_.empty()) return;
        if (has_scan_format(csv_path_))
            throw UsageError("--csv would overwrite " + csv_path_ +
                             ", which is a scan or a study.");
        require_writable(csv_path_);
        saved_.require_other_than(csv_path_);
    }

    void choose_records() {
        Study& study = content_.study;
        std::vector<ScanId> scans = scans_in_order(study);
        if (study.protocol()) {
            scans.clear();
            for (const Slot& slot : schedule_of(study).slots) {
                if (slot.status == VisitStatus::to_adjudicate) scans.push_back(slot.scans[0].id);
            }
            if (scans.empty()) throw UsageError("No scan awaits adjudication.");
        }
        bool found = false;
        for (const ScanId id : scans) {
            const NamedGrading* grading = study.scan(id).find(chosen_);
            if (!grading) continue;
            found = true;
            if (study.protocol()) {
                study.adjudicate(id, grading->id, "");
            } else if (const std::string why = obstacle_to_record(study, *grading); why.empty()) {
                study.choose_record(id, grading->id);
            } else {
                print_note(scan_title(study, study.scan(id)) + ": " + why);
                failed_ = true;
            }
        }
        if (!found)
            throw UsageError("No grading is named " + chosen_ + ". --all-gradings lists them.");
    }

    void give(const StudyScan& scan) {
        bool any = false;
        for (const NamedGrading& grading : scan.gradings) {
            if (!all_ && grading.id != scan.of_record) continue;
            any = true;
            try {
                give(scan, grading);
            } catch (const InputError& error) {
                failed_ = true;
                give_no_result(scan, error.what());
            }
        }
        if (!any) give_no_result(scan, why_no_record(scan));
    }

    void give_no_result(const StudyScan& scan, const std::string& why) {
        const Study& study = content_.study;
        rows_.push_back(row_without_result(study, scan.id, saved_.with_identities(), why));
        if (history_) return;
        print(json_ ? json_line(rows_.back())
                    : fmt::format("{}\n  ! {}\n", escaped_line(scan_title(study, scan)),
                                  escaped_line(why)));
    }

    void give(const StudyScan& scan, const NamedGrading& named) {
        const Study& study = content_.study;
        Record row = study_record(study, scan.id, named.id, saved_.with_identities());
        if (!out_folder_.empty()) {
            const std::string name = write_files(scan, named);
            row.push_back({"out_name", name});
            if (named.id == scan.of_record) out_names_[scan.id] = name;
        }
        rows_.push_back(std::move(row));
        if (history_) return;
        print(json_ ? json_line(rows_.back())
                    : fmt::format("{}: {}{}\n{}", escaped_line(study.patient(scan.patient).name()),
                                  escaped_line(named.record.name),
                                  named.id == scan.of_record ? "" : " (not of record)",
                                  result_text(study.info_of(scan.id, named.id),
                                              origin_in_effect(named.origin, named.record),
                                              study.numbers(scan.id, named.id))));
    }

    /// Returns their name.
    std::string write_files(const StudyScan& scan, const NamedGrading& named) {
        const Study& study = content_.study;
        ScanPixels pixels;
        const int bscan = report_bscan(study.measurements(scan.id, named.id));
        if (const auto reader = content_.readers.find(scan.id); reader != content_.readers.end()) {
            pixels.fundus = reader->second->read_fundus();
            pixels.bscans.resize(scan.info.bscans);
            pixels.bscans[bscan] = reader->second->read_bscan(bscan);
        }
        const std::string grading = named.id == scan.of_record ? "" : named.record.name;
        return out_->write(out_->reserve(shortened_name(scan_file_stem(study, scan))),
                           text_of(scan.uid) + grading,
                           report_of(study, scan.id, named.id, pixels, saved_.with_identities()));
    }

    std::vector<std::string> paths_;
    bool all_ = false;
    bool history_ = false;
    bool json_ = false;
    std::string csv_path_;
    std::string out_folder_;
    std::string chosen_;
    std::string reader_;
    StudyOutput saved_;
    TrialOptions trial_;
    PatientPages pages_;

    bool failed_ = false;
    StudyWithImages content_;
    std::vector<Record> rows_;
    std::optional<ResultFolder> out_;
    std::map<ScanId, std::string> out_names_;  ///< Of the gradings of record.
};

}  // namespace

std::unique_ptr<Command> make_study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace ezmap
