#include "cli/files/trial_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "formats/common/text.hpp"
#include "formats/disk_files.hpp"
#include "report/tables/records.hpp"
#include "report/trial/final_table.hpp"
#include "report/trial/quality_findings.hpp"
#include "report/trial/transfer.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"
#include "study/file/seal.hpp"
#include "study/study_file.hpp"
#include "study/trial/package.hpp"
#include "study/trial/protocol_file.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

Protocol protocol_in(const std::string& path) try {
    constexpr std::uint64_t most_bytes = 1 << 20;
    return read_protocol(as_text(read_all(*file_source(path), most_bytes)));
} catch (const InputError& error) {
    throw InputError(path + ": " + error.what());
}

ScanId scan_with_id(const Study& study, const std::string& id) {
    for (const StudyScan& scan : study.scans()) {
        if (text_of(scan.uid) == lower_case(id)) return scan.id;
    }
    throw UsageError("No scan has the id " + id + ". --status gives those that fail a check.");
}

void write_transfer(const Study& study, const fs::path& folder) {
    const std::vector<TransferFile> files = transfer_files(study);
    const bool is_earlier_transfer =
        fs::exists(folder / checksums_name) && fs::exists(folder / files[0].name);
    for (const TransferFile& file : files) {
        if (is_earlier_transfer || !fs::exists(folder / file.name)) continue;
        throw UsageError((folder / file.name).string() +
                         " exists, and is no part of a transfer. Choose another folder.");
    }
    for (const TransferFile& file : files) write_file(folder / file.name, file.text);
    if (!study.is_locked()) print_note("The study is not locked, and the transfer says so.");
}

Verification verify_transfer(const fs::path& folder) {
    if (!fs::is_regular_file(folder / checksums_name)) {
        throw InputError(
            fmt::format("The folder has no {}, so it is no transfer.", checksums_name));
    }
    const Bytes sums = read_file(folder / checksums_name);
    Verification result{.is_sealed = true, .seal = sha256_hex(sums)};
    bool has_table = false;
    for (const std::string_view line : split(as_text(sums), "\r\n")) {
        const auto parts = split(line, " *");
        const std::string name(parts.size() == 2 ? file_name_of(parts[1]) : line);
        has_table |= name == "final.csv";
        if (parts.size() != 2 || !fs::is_regular_file(folder / name)) {
            result.faults.push_back(name + " is missing.");
        } else if (sha256_hex(read_file(folder / name)) != parts[0]) {
            result.faults.push_back(name + " was edited.");
        }
    }
    if (!has_table) result.faults.emplace_back("The checksums do not cover final.csv.");
    return result;
}

Verification verify_path(const std::string& path) try {
    Verification result =
        fs::is_directory(path) ? verify_transfer(path) : verify_study({path, file_source(path)});
    if (!result.is_sealed) {
        result.faults.emplace_back(
            "It has no seal, so nothing can be checked: an older EZMap wrote it, or the seal was "
            "taken out.");
    }
    return result;
} catch (const InputError& error) {
    return {.faults = {error.what()}};
}

}  // namespace

std::vector<Option> TrialOptions::options() {
    return {
        {"--protocol", "FILE.json", "State or change the trial's protocol; needs --save",
         &protocol_path_},
        {"--status", "", "Print the table of eyes by visits, and what the checks found", &status_},
        {"--accept", "SCAN_ID", "Count a scan that failed a check; needs --reason", &accepted_},
        {"--leave-out", "SCAN_ID", "Leave a scan out; needs --reason", &left_out_},
        {"--reason", "TEXT", "For --accept, --leave-out and --unlock", &reason_},
        {"--package", "READER FILE", "Write a masked package of the scans that await this reader",
         &package_},
        {"--from",
         "START",
         "What its reader starts from; by default as the protocol says, or blank",
         &start_,
         false,
         {"blank", "model"}},
        {"--repeat",
         "PERCENT",
         "The share of its scans that come twice, unannounced",
         &repeat_percent_,
         false,
         {},
         Option::Range{0, 100}},
        {"--quality", "", "Print the agreement between and within readers, and their drift",
         &quality_},
        {"--lock", "", "Freeze the numbers; needs --reader and --save", &lock_},
        {"--unlock", "", "Allow changes again; needs --reason, --reader and --save", &unlock_},
        {"--final", "", "Write the final table, its dictionary, the record and checksums to --out",
         &final_},
        {"--verify", "", "Check that each study file, or transfer folder, was not edited",
         &verify_}};
}

bool TrialOptions::replaces_results() const {
    return status_ || quality_ || lock_ || unlock_ || final_ || !package_.second.empty() ||
           !protocol_path_.empty() || !accepted_.empty() || !left_out_.empty();
}

void TrialOptions::prepare(bool saves, const std::string& reader, const std::string& out_folder,
                           const std::string& csv_path) const {
    const auto require = [](bool holds, const char* message) {
        if (!holds) throw UsageError(message);
    };
    const bool excuses = unlock_ || !accepted_.empty() || !left_out_.empty();
    const bool packages = package_ != decltype(package_)();
    require(!verify_ || !(saves || packages || replaces_results() || !out_folder.empty() ||
                          !csv_path.empty()),
            "--verify only checks. Run it by itself.");
    require(saves || !(excuses || lock_ || !protocol_path_.empty()),
            "This changes the study, and needs --save so that the change is on record.");
    require(!(excuses || lock_) || !trimmed(reader).empty(),
            "Say who does this, with --reader NAME.");
    require(excuses == !trimmed(reason_).empty(),
            "--accept, --leave-out and --unlock need --reason, and nothing else takes one.");
    require(!final_ || !out_folder.empty(), "--final needs a folder: --out DIR.");
    require(out_folder.empty() || final_ || !replaces_results(),
            "Here --out goes only with --final.");
    require(int{status_} + int{quality_} + int{final_} <= 1,
            "Give one of --status, --quality and --final at a time.");
    require(csv_path.empty() || status_ || quality_ || final_ || !replaces_results(),
            "Here --csv goes only with --status, --quality or --final.");
    require(packages || (start_.empty() && !repeat_percent_),
            "--from and --repeat need --package.");
    if (!packages) return;
    require(!trimmed(package_.first).empty() && !package_.second.empty(),
            "--package takes a reader's name and a file to write.");
    require(!lock_, "A study that is being locked can take no package back.");
    require_new_study_file(package_.second);
}

void TrialOptions::require_intact(const std::string& path) const {
    if (!lock_ && !final_) return;
    const Verification result = verify_study({path, file_source(path)}, false);
    if (!result.faults.empty()) throw InputError(fmt::to_string(fmt::join(result.faults, " ")));
}

void TrialOptions::change(Study& study) const {
    if (!protocol_path_.empty()) study.set_protocol(protocol_in(protocol_path_));
    for (const std::string& id : left_out_) study.set_left_out(scan_with_id(study, id), reason_);
    bring_trial_up_to_date(study);
    for (const std::string& id : accepted_) accept_scan(study, scan_with_id(study, id), reason_);
    if (!accepted_.empty()) bring_trial_up_to_date(study);
}

void TrialOptions::unlock(Study& study) const {
    if (unlock_) study.unlock(reason_);
}

void TrialOptions::write_package(StudyWithImages& content) const {
    PackageChoices choices = package_choices(content.study, package_.first);
    if (!start_.empty()) {
        choices.start = start_ == "model" ? Protocol::Start::model : Protocol::Start::blank;
    }
    choices.repeat_percent = repeat_percent_.value_or(choices.repeat_percent);
    const MadePackage made = make_package(content.study, choices,
                                          [&](ScanId id) { return content.readers.contains(id); });
    OutputFile file(package_.second);
    StudyWriter writer(made.study, false, [&](const Bytes& piece) { file.write(piece); });
    for (const ScanId id : writer.scans()) {
        writer.add_images(id, read_pixels(*content.readers.at(made.originals.at(id))));
    }
    writer.finish();
    print_note(fmt::format("{}: {}", file.commit_as_new(), made.summary));
    content.study.note_package(made.summary);
    if (made.without_images > 0) {
        print_note(fmt::format("scans left out, as their images are not at hand: {}",
                               made.without_images));
    }
}

void TrialOptions::give(StudyWithImages& content, const std::string& out_folder,
                        const std::string& csv_path, bool json) const {
    Study& study = content.study;
    if (!package_.second.empty()) write_package(content);
    if (lock_) lock_study(study);
    if (!replaces_results() || (!package_.second.empty() && !status_ && !quality_ && !final_))
        return;
    if (final_) write_transfer(study, out_folder);
    const auto quality = quality_ ? std::optional(reader_quality(study)) : std::nullopt;
    const std::vector<Record> rows = quality ? quality_records(*quality) : final_rows(study);
    if (!csv_path.empty()) write_csv(csv_path, csv_text(rows));
    if (json) {
        for (const Record& row : rows) print(json_line(row));
    } else {
        print(findings_text(quality ? quality_findings(*quality)
                                    : status_findings(study, schedule_of(study))));
    }
}

int verify_paths(const std::vector<std::string>& paths, bool json) {
    bool all_intact = true;
    for (const std::string& path : paths) {
        const Verification result = verify_path(path);
        const bool intact = result.faults.empty();
        all_intact &= intact;
        if (json) {
            print(
                json_line({{"source", path},
                           {"status", std::string(intact ? "intact" : "failed")},
                           {"seal", text_value(intact ? result.seal : "")},
                           {"error", text_value(fmt::to_string(fmt::join(result.faults, " ")))}}));
        } else if (intact) {
            print(fmt::format("{}: intact. Its seal is {}\n", escaped_line(path), result.seal));
        } else {
            for (const std::string& fault : result.faults)
                print_note(fmt::format("{}: {}", path, fault));
        }
    }
    return all_intact ? exit_done : exit_input_failed;
}

}  // namespace ezmap
