#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/analysis/cohort.hpp"
#include "cli/analysis/method_options.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "cli/files/patient_pages.hpp"
#include "cli/files/study_files.hpp"
#include "cli/scan_text.hpp"
#include "intake/copies.hpp"
#include "measure/retina/sector_record.hpp"
#include "report/tables/records.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

/// What comes before a scan's results in its row.
Record row_of(const CohortScan& each, const std::string& patient, const Record& results) {
    Record row{{"patient", text_value(patient)},
               {"visit", text_value(each.arrival.visit.name)},
               {"arm", text_value(each.arrival.visit.arm)}};
    row.insert(row.end(), results.begin(), results.end());
    return with_source(each.scan.info, row);
}

std::vector<CohortScan> scans_to_analyse(const Catalog& catalog, const Intake& intake) {
    std::vector<CohortScan> scans;
    for (const Arrival& arrival : intake.arrivals) {
        if (arrival.unasked) continue;
        const auto& [reader, paths] = catalog.scans[arrival.index];
        scans.push_back(
            {{reader, with_entered_values(reader->info(), arrival.entered)}, paths, arrival});
    }
    if (const std::size_t skipped = intake.arrivals.size() - scans.size()) {
        print_note(fmt::format("scans left out as no macular volumes: {}; --all analyses them too",
                               skipped));
    }
    return scans;
}

/// An input that never became a scan still has the patient and visit of its one row.
CohortScan failed_input(const std::string& source, const std::optional<Manifest>& manifest) {
    CohortScan input{.scan = {.info = {.source = source}}};
    const std::string path = plain_path(source);
    if (!manifest || std::ranges::count(manifest->rows, path, &ManifestRow::path) != 1)
        return input;
    const ManifestRow& row = *std::ranges::find(manifest->rows, path, &ManifestRow::path);
    input.arrival = {.patient = row.patient, .visit = row.visit};
    return input;
}

/// An axial length belongs to one eye, and would silently rescale another's scans.
void require_one_eye(std::span<const FoundScan> found, const IntakeOptions& options) {
    std::vector<FoundScan> wanted;
    for (const Arrival& arrival : plan_intake(found, {}, {.others = options.others}).arrivals) {
        if (!arrival.unasked) wanted.push_back(found[arrival.index]);
    }
    if (are_of_one_eye(wanted)) return;
    throw UsageError(
        "An axial length belongs to one eye, but these scans are of several. Give each eye's in a "
        "--manifest, or analyse each by itself; --series picks a scan from a file that holds "
        "several.");
}

class AnalyzeCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"analyze",
                "Segment and measure scans",
                {"ezmap analyze scan.vol", "ezmap analyze cohort/ --csv results.csv --out reports/",
                 "ezmap analyze --manifest visits.csv --study trial.ezmap",
                 "ezmap analyze export/0005E7E0.xml --method file --json",
                 "ezmap analyze bscans/ --scale 11.3,3.87,240 --eye OS"}};
    }

    std::vector<Option> options() override {
        std::vector<Option> options = scans_.options(true);
        std::ranges::copy(method_.options("file", "; file measures the lines stored in the file"),
                          std::back_inserter(options));
        options.insert(
            options.end(),
            {{"--all", "", "Also a container's scans that are no macular volumes", &all_},
             {"--series", "NAME", "Only this scan of a container, as info names it", &series_},
             {"--json", "", "Print one JSON object a line", &json_},
             {"--csv", "FILE", "Write a row per scan", &csv_path_},
             {"--out", "DIR", "Write each scan's map, lines and reports", &out_folder_},
             pages_.option()});
        const std::vector<Option> saving =
            study_.options("--study", "Save a study file, to correct in the viewer");
        options.insert(options.end(), saving.begin(), saving.end());
        return options;
    }

    int run() override {
        using Others = IntakeOptions::Others;
        IntakeOptions options{
            .entered = scans_.entered_values(),
            .others = all_ || !series_.empty() ? Others::always : Others::if_file_has_no_macula};
        pages_.prepare(out_folder_);
        const ChosenMethod method = method_.chosen();
        Catalog catalog = scans_.catalog(options);
        if (!series_.empty()) keep_series(catalog.scans);
        put_scaled_copies_first(catalog.scans);
        const std::vector<FoundScan> found = found_in(catalog);
        if (options.entered.axial_length_mm) require_one_eye(found, options);
        ResultFolder out(out_folder_, '-');
        prepare_table();
        study_.prepare();

        const Intake intake = plan_intake(found, catalog.failures, options);
        for (const FileNote& note : intake.notes) print_note(note.source + ": " + note.text);
        const std::vector<CohortScan> scans = scans_to_analyse(catalog, intake);
        std::optional<Segmenter> segmenter;
        if (method_.name() != "file" && !scans.empty()) segmenter.emplace(method);
        const FinishedScans finished(study_.path(), out_folder_, scans.size());
        Journal journal(scans.size() > 1 ? journal_path(finished) : "");
        StudyWithImages content = analyze_cohort(
            scans, {.segmenter = segmenter ? &*segmenter : nullptr,
                    .out = out,
                    .journal = journal,
                    .finished = finished,
                    .on_result = std::bind_front(&AnalyzeCommand::add_result, this),
                    .on_failure = std::bind_front(&AnalyzeCommand::add_failure, this)});
        for (const FileNote& note : intake.failures)
            add_failure(failed_input(note.source, options.manifest), note.text);
        print_left_out(catalog);

        write_table();
        bool saved_whole = study_.save(content);
        saved_whole &= write_pages(content);
        if (out_folder_.empty()) journal.erase_file();
        finished.erase_folder();
        if (failures_ > 0 && rows_.size() > 1) {
            print_note(fmt::format("{} analysed, {} failed", rows_.size() - failures_, failures_));
        }
        return failures_ > 0 || !saved_whole ? exit_input_failed : exit_done;
    }

private:
    void keep_series(std::vector<CatalogEntry>& entries) const {
        const auto others = std::erase_if(entries, [&](const CatalogEntry& entry) {
            return entry.reader->info().series != series_;
        });
        if (others > 0 && entries.empty()) {
            throw UsageError("No scan has the series " + series_ + ". `ezmap info` lists them.");
        }
    }

    /// Finds out now, not after hours of work, whether the results can be kept.
    void prepare_table() const {
        if (csv_path_.empty()) return;
        require_writable(csv_path_);
        study_.require_other_than(csv_path_);
        std::error_code error;
        if (!fs::is_regular_file(csv_path_, error)) return;
        if (scans_.is_input(csv_path_) || has_scan_format(csv_path_)) {
            throw UsageError("--csv would overwrite " + csv_path_ +
                             ", which is an input, a scan or a study.");
        }
    }

    void write_table() const {
        if (csv_path_.empty()) return;
        if (failures_ == rows_.size() && !file_stamp(csv_path_).empty()) {
            print_note(csv_path_ + " is left as it was, since nothing was measured");
        } else {
            write_csv(csv_path_, csv_text(rows_));
        }
    }

    bool write_pages(StudyWithImages& content) const {
        std::map<ScanId, std::string> names;
        for (const StudyScan& scan : content.study.scans()) {
            const auto name = out_names_.find(scan.fingerprint);
            if (name != out_names_.end()) names.emplace(scan.id, name->second);
        }
        return names.empty() || pages_.write(content, names, out_folder_, study_.with_identities());
    }

    [[nodiscard]] std::string journal_path(const FinishedScans& finished) const {
        if (!out_folder_.empty()) return fmt::format("{}/{}", out_folder_, journal_ending);
        if (finished.wanted()) return finished.journal_path();
        std::error_code ignored;
        const bool stream = fs::is_other(csv_path_, ignored) || fs::is_symlink(csv_path_, ignored);
        return csv_path_.empty() || stream ? "" : hidden_beside(csv_path_, journal_ending);
    }

    void add_result(const CohortScan& each, const std::string& patient, const ScanResult& result) {
        Record row = row_of(each, patient, result.record);
        print(json_ ? json_line(row)
                    : display_name(each.scan.info) + '\n' +
                          patient_line(patient, each.arrival.visit.name) + result.text);
        if (!out_folder_.empty()) out_names_.try_emplace(result.fingerprint, result.out_name);
        row.push_back({"error", {}});
        rows_.push_back(std::move(row));
    }

    void add_failure(const CohortScan& each, const std::string& error) {
        const ScanInfo& info = each.scan.info;
        const std::string text =
            info.series.empty() ? error : "Series " + info.series + ": " + error;
        print_failure(info.source, text, json_);
        // The table has the same columns whatever failed.
        Record blank = result_record({}, {}, {});
        add_sectors(blank, std::nullopt);
        if (!out_folder_.empty()) blank.push_back({"out_name", {}});
        for (Field& field : blank) field.value = {};
        blank.push_back({"error", error});
        rows_.push_back(row_of(each, each.arrival.patient, blank));
        ++failures_;
    }

    ScanOptions scans_;
    MethodOptions method_;
    bool all_ = false;
    std::string series_;
    bool json_ = false;
    std::string csv_path_;
    std::string out_folder_;
    StudyOutput study_;
    PatientPages pages_;

    std::map<std::string, std::string> out_names_;  ///< Of the first scan with each fingerprint.
    std::vector<Record> rows_;
    std::size_t failures_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_analyze_command() { return std::make_unique<AnalyzeCommand>(); }

}  // namespace ezmap
