#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/result_files.hpp"
#include "cli/files/study_files.hpp"
#include "cli/scan_text.hpp"
#include "formats/common/text.hpp"
#include "report/tables/records.hpp"
#include "report/tables/study_records.hpp"
#include "scan/error.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

std::string line_of(const Study& study, const AuditEntry& entry) {
    const StudyScan* scan = study.find(entry.scan);
    return fmt::format("{}\t{}\t{}\t{}\t{}\n", time_text(entry.by.time_s), entry.by.reader,
                       scan ? scan_file_stem(study, *scan) : "", entry.grading, entry.what);
}

class StudyCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"study",
                "Give the results in study files, or merge them",
                {"ezmap study trial.ezmap --csv results.csv",
                 "ezmap study reader-a.ezmap reader-b.ezmap --save both.ezmap"}};
    }

    std::vector<Option> options() override {
        std::vector<Option> options{
            {"files", "FILE.ezmap", "Study files, which are read as one", &paths_, true},
            {"--all-gradings", "", "Give every grading, not only each scan's shown one", &all_},
            {"--history", "", "Print who changed what when, instead of results", &history_},
            {"--json", "", "Print one JSON object a line", &json_},
            {"--csv", "FILE", "Write a row per grading", &csv_path_},
            {"--out", "DIR", "Write each grading's map, lines and report", &out_folder_}};
        const std::vector<Option> saving = saved_.options("--save", "Save them as one study file");
        options.insert(options.end(), saving.begin(), saving.end());
        return options;
    }

    int run() override {
        prepare_outputs();
        int status = exit_done;
        for (const std::string& path : paths_) {
            try {
                content_.open(path);
            } catch (const InputError& error) {
                print_failure(path, error.what(), json_);
                status = exit_input_failed;
            }
        }
        const Study& study = content_.study;
        if (history_) {
            for (const AuditEntry& entry : study.audit()) {
                print(json_ ? json_line(audit_record(study, entry)) : line_of(study, entry));
            }
        }
        for (const StudyScan& scan : study.scans()) {
            for (const NamedGrading& grading : scan.gradings) {
                if (all_ || grading.id == scan.shown) give(scan, grading);
            }
        }
        if (!csv_path_.empty() && !rows_.empty()) write_file(csv_path_, csv_text(rows_));
        saved_.save(content_);
        return status;
    }

private:
    void prepare_outputs() const {
        saved_.prepare();
        std::error_code ignored;
        const auto is_csv = [&](const std::string& path) {
            return fs::equivalent(path, csv_path_, ignored);
        };
        if (extension_of(csv_path_) == "ezmap" || std::ranges::any_of(paths_, is_csv)) {
            throw UsageError("--csv would overwrite " + csv_path_ + ", which is a study file.");
        }
        if (!out_folder_.empty()) fs::create_directories(out_folder_);
    }

    void give(const StudyScan& scan, const NamedGrading& named) {
        const Study& study = content_.study;
        rows_.push_back(study_record(study, scan.id, named.id, saved_.with_identities()));
        if (!out_folder_.empty()) write_files(scan, named);
        if (history_) return;
        const Measurements& measured = study.measurements(scan.id, named.id);
        print(json_
                  ? json_line(rows_.back())
                  : fmt::format("{}: {}\n{}", study.patient(scan.patient).name(), named.record.name,
                                result_text(scan.info, named.grading.origin, measured)));
    }

    void write_files(const StudyScan& scan, const NamedGrading& named) {
        const Study& study = content_.study;
        ScanPixels pixels;
        const int bscan = report_bscan(study.measurements(scan.id, named.id));
        if (const auto reader = content_.readers.find(scan.id); reader != content_.readers.end()) {
            pixels.fundus = reader->second->read_fundus();
            pixels.bscans.resize(scan.info.bscans);
            pixels.bscans[bscan] = reader->second->read_bscan(bscan);
        }
        std::string name = scan_file_stem(study, scan);
        // No stem holds a full stop, so a numbered name is no other's.
        if (const int uses = ++name_uses_[lower_case(name)]; uses > 1)
            name += fmt::format(".{}", uses);
        rows_.back().push_back({"out_name", name});
        write_result_files(out_folder_ + '/' + name,
                           report_of(study, scan.id, named.id, pixels, saved_.with_identities()));
    }

    std::vector<std::string> paths_;
    bool all_ = false;
    bool history_ = false;
    bool json_ = false;
    std::string csv_path_;
    std::string out_folder_;
    StudyOutput saved_;

    StudyWithImages content_;
    std::vector<Record> rows_;
    std::map<std::string, int> name_uses_;
};

}  // namespace

std::unique_ptr<Command> make_study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace ezmap
