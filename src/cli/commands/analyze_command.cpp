#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/analysis/cohort.hpp"
#include "cli/analysis/method_options.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "cli/files/study_files.hpp"
#include "cli/scan_text.hpp"
#include "measure/retina/sector_record.hpp"
#include "report/tables/records.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

/// Leaves out a container's other scans where it holds one of the macula.
void keep_macular(std::vector<CatalogEntry>& entries) {
    std::set<std::string> with_macula;
    for (const CatalogEntry& entry : entries) {
        if (entry.reader->info().macular) with_macula.insert(entry.reader->info().source);
    }
    const auto skipped = std::erase_if(entries, [&](const CatalogEntry& entry) {
        return !entry.reader->info().macular && with_macula.contains(entry.reader->info().source);
    });
    if (skipped > 0) {
        print_note(fmt::format("scans left out as no macular volumes: {}; --all analyses them too",
                               skipped));
    }
}

/// An axial length belongs to one eye, and would silently rescale another's scans.
void require_one_eye(const std::vector<CatalogEntry>& entries) {
    std::set<Eye> eyes;
    std::set<std::string> names;
    std::set<std::string> numbers;
    for (const CatalogEntry& entry : entries) {
        const ScanInfo& info = entry.reader->info();
        if (info.eye != Eye::unknown) eyes.insert(info.eye);
        if (!info.identity.name.empty()) names.insert(info.identity.name);
        if (!info.identity.patient_number.empty()) numbers.insert(info.identity.patient_number);
    }
    if (eyes.size() > 1 || names.size() > 1 || numbers.size() > 1) {
        throw UsageError(
            "An axial length belongs to one eye, but these scans are of several. Analyse each eye "
            "by itself; --series picks a scan from a file that holds several.");
    }
}

StudyWithImages study_of(std::span<const CohortScan> scans, std::vector<GradedScan> graded,
                         const EnteredValues& entered) {
    StudyWithImages content;
    for (std::size_t i = 0; i < scans.size(); ++i) {
        if (graded[i].grading.bscans.empty()) continue;
        const ScanId id = content.study.add_scan(scans[i].scan.reader->info());
        content.study.set_fingerprint(id, graded[i].fingerprint);
        content.study.set_entered_values(id, entered);
        content.study.add_grading(id, std::move(graded[i].grading));
        content.readers[id] = scans[i].scan.reader;
    }
    return content;
}

class AnalyzeCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"analyze",
                "Segment and measure scans",
                {"ezmap analyze scan.vol", "ezmap analyze cohort/ --csv results.csv --out reports/",
                 "ezmap analyze export/0005E7E0.xml --method file --json",
                 "ezmap analyze bscans/ --scale 11.3,3.87,240 --eye OS"}};
    }

    std::vector<Option> options() override {
        std::vector<Option> options = scans_.options();
        std::ranges::copy(method_.options("file", "; file measures the lines stored in the file"),
                          std::back_inserter(options));
        options.insert(
            options.end(),
            {{"--all", "", "Also a container's scans that are no macular volumes", &all_},
             {"--series", "NAME", "Only this scan of a container, as info names it", &series_},
             {"--json", "", "Print one JSON object a line", &json_},
             {"--csv", "FILE", "Write a row per scan", &csv_path_},
             {"--out", "DIR", "Write each scan's map, lines and report", &out_folder_}});
        const std::vector<Option> saving =
            study_.options("--study", "Save a study file, to correct in the viewer");
        options.insert(options.end(), saving.begin(), saving.end());
        return options;
    }

    int run() override {
        const EnteredValues entered = scans_.entered_values();
        const ChosenMethod method = method_.chosen();
        Catalog catalog = scans_.catalog();
        choose_scans(catalog.scans);
        if (entered.axial_length_mm) require_one_eye(catalog.scans);
        prepare_outputs();
        study_.prepare();

        std::vector<CohortScan> scans;
        for (const CatalogEntry& entry : catalog.scans) {
            try {
                scans.push_back({{entry.reader, with_entered_values(entry.reader->info(), entered)},
                                 entry.paths});
            } catch (const InputError& error) {
                catalog.failures.push_back({entry.reader->info().source, error.what()});
            }
        }
        std::optional<Segmenter> segmenter;
        if (method_.name() != "file" && !scans.empty()) segmenter.emplace(method);
        // A journal holds numbers only, and a study needs every grading.
        Journal journal(scans.size() > 1 && !study_.wanted() ? journal_path() : "");
        std::vector<GradedScan> graded(scans.size());
        decltype(CohortRun::on_grading) keep;
        if (study_.wanted())
            keep = [&](std::size_t i, const GradedScan& scan) { graded[i] = scan; };
        analyze_cohort(scans, {.segmenter = segmenter ? &*segmenter : nullptr,
                               .out_folder = out_folder_,
                               .journal = journal,
                               .on_result = std::bind_front(&AnalyzeCommand::add_result, this),
                               .on_failure = std::bind_front(&AnalyzeCommand::add_failure, this),
                               .on_grading = keep});
        for (const FileNote& note : catalog.failures)
            add_failure({.source = note.source}, note.text);
        print_left_out(catalog);

        if (!csv_path_.empty()) write_file(csv_path_, csv_text(rows_));
        study_.save(study_of(scans, std::move(graded), entered));
        if (out_folder_.empty()) journal.erase_file();
        if (failures_ > 0 && rows_.size() > 1) {
            print_note(fmt::format("{} analysed, {} failed", rows_.size() - failures_, failures_));
        }
        return failures_ > 0 ? exit_input_failed : exit_done;
    }

private:
    void choose_scans(std::vector<CatalogEntry>& entries) const {
        if (series_.empty()) {
            if (!all_) keep_macular(entries);
            return;
        }
        const auto others = std::erase_if(entries, [&](const CatalogEntry& entry) {
            return entry.reader->info().series != series_;
        });
        if (others > 0 && entries.empty()) {
            throw UsageError("No scan has the series " + series_ + ". `ezmap info` lists them.");
        }
    }

    /// Finds out now, not after hours of work, whether the results can be kept.
    void prepare_outputs() const {
        std::error_code error;
        if (!out_folder_.empty()) fs::create_directories(out_folder_, error);
        if (error) {
            throw std::runtime_error(out_folder_ + " cannot be created: " + error.message() + ".");
        }
        if (csv_path_.empty()) return;
        require_writable(csv_path_);
        if (!fs::is_regular_file(csv_path_, error)) return;
        const auto is_output = [&](const std::string& path) {
            return fs::equivalent(path, csv_path_, error);
        };
        const Catalog held = find_scans({csv_path_});
        if (std::ranges::any_of(scans_.paths(), is_output) || !held.scans.empty() ||
            !held.studies.empty()) {
            throw UsageError("--csv would overwrite " + csv_path_ +
                             ", which is an input, a scan or a study.");
        }
    }

    [[nodiscard]] std::string journal_path() const {
        if (!out_folder_.empty()) return out_folder_ + '/' + journal_ending;
        std::error_code ignored;
        const bool stream = fs::is_other(csv_path_, ignored) || fs::is_symlink(csv_path_, ignored);
        if (csv_path_.empty() || stream) return "";
        fs::path path = csv_path_;
        return path.replace_filename('.' + path.filename().string() + journal_ending);
    }

    void add_result(const ScanInfo& info, const ScanResult& result) {
        Record row = with_source(info, result.record);
        print(json_ ? json_line(row) : display_name(info) + '\n' + result.text);
        row.push_back({"error", {}});
        rows_.push_back(std::move(row));
    }

    void add_failure(const ScanInfo& info, const std::string& error) {
        const std::string text =
            info.series.empty() ? error : "Series " + info.series + ": " + error;
        print_failure(info.source, text, json_);
        // The table has the same columns whatever failed.
        Record blank = result_record({}, {}, {});
        add_sectors(blank, std::nullopt);
        if (!out_folder_.empty()) blank.push_back({"out_name", {}});
        for (Field& field : blank) field.value = {};
        blank.push_back({"error", error});
        rows_.push_back(with_source(info, blank));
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

    std::vector<Record> rows_;
    std::size_t failures_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_analyze_command() { return std::make_unique<AnalyzeCommand>(); }

}  // namespace ezmap
