#include "cli/files/result_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "formats/common/text.hpp"
#include "formats/disk_files.hpp"
#include "intake/intake.hpp"
#include "measure/quantities.hpp"
#include "report/map_as_drawn.hpp"
#include "report/scan/map_figure.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"
#include "study/grading_files.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view report_ending = result_endings.back();

/// The last line of a report, by which a later run knows whose it is.
std::string mark_for(const std::string& owner) {
    return fmt::format("<!-- scan {:.16} -->\n", sha256_hex(bytes_of(owner)));
}

std::string mark_in(const std::string& report_path) try {
    static const std::size_t length = mark_for("").size();
    const auto file = file_source(report_path);
    return std::string(as_text(read_bytes(*file, file->size() - length, length)));
} catch (const InputError&) {
    return "";
}

}  // namespace

std::string result_name(const std::string& source) {
    std::error_code ignored;
    const fs::path path = fs::absolute(source.empty() ? "." : source).lexically_normal();
    fs::path named = path.has_filename() ? path : path.parent_path();
    if (equal_ignoring_case(named.extension().native(), ".gz")) named.replace_extension();
    std::string name =
        escaped_line((fs::is_directory(named, ignored) ? named.filename() : named.stem()).native());
    std::ranges::replace(name, '\\', '_');
    return shortened_name(name);
}

ResultFolder::ResultFolder(std::string path, char before_number)
    : path_(std::move(path)), before_number_(before_number) {
    if (wanted()) prepare_folder(path_);
}

std::string ResultFolder::path_of(const std::string& name, std::string_view ending) const {
    return fmt::format("{}/{}{}", path_, name, ending);
}

std::string ResultFolder::with_number(const std::string& name, int number) const {
    return number == 1 ? name : fmt::format("{}{}{}", name, before_number_, number);
}

ResultFolder::Wish ResultFolder::reserve(const std::string& name) {
    int& number = uses_[lower_case(name)];
    do {
        ++number;
    } while (!reserved_.insert(lower_case(with_number(name, number))).second);
    return {name, with_number(name, number)};
}

const std::string* ResultFolder::mark_of(const std::string& name) {
    if (const auto known = marks_.find(lower_case(name)); known != marks_.end()) {
        return &known->second;
    }
    const auto exists = [&](std::string_view ending) {
        std::error_code ignored;
        return fs::exists(fs::symlink_status(path_of(name, ending), ignored));
    };
    const bool taken =
        std::ranges::any_of(result_endings, exists) || std::ranges::any_of(page_endings, exists);
    return taken ? &(marks_[lower_case(name)] = mark_in(path_of(name, report_ending))) : nullptr;
}

std::string ResultFolder::choose_name(const Wish& wish, const std::string& mark) {
    const std::string* wished = mark_of(wish.numbered);
    if (wished && *wished == mark) return wish.numbered;
    for (int number = 1;; ++number) {
        std::string name = with_number(wish.name, number);
        const std::string* found = mark_of(name);
        if (found && *found == mark) return name;
        if (!found && !wished) return wish.numbered;
        if (!found && !reserved_.contains(lower_case(name))) return name;
    }
}

std::string ResultFolder::write(const Wish& wish, const std::string& owner,
                                const ScanReport& report) {
    const std::string mark = mark_for(owner);
    const std::string html = scan_report_html(report) + mark;
    const std::string& grading = report.record.name;
    const std::array files{
        ez_npy(report.measurements.map), lines_npy(report.grading),
        map_png({.info = report.info,
                 .fundus = report.fundus,
                 .measurements = with_map_as_drawn(report.grading, report.measurements),
                 .grading = grading.empty() ? origin_text(report.grading.origin) : grading})};

    const std::scoped_lock lock(mutex_);
    const FolderLock among_runs(path_, FolderLock::Busy::wait);
    std::string name = choose_name(wish, mark);
    // The report comes first, so that the name has its owner even if the run ends here.
    write_file(path_of(name, report_ending), html);
    marks_[lower_case(name)] = mark;
    for (std::size_t i = 0; i < files.size(); ++i) {
        write_file(path_of(name, result_endings[i]), files[i]);
    }
    return name;
}

std::string ResultFolder::stamp(const std::string& name) const {
    std::string text;
    for (const std::string_view ending : result_endings) {
        text += file_stamp(path_of(name, ending)) + ',';
    }
    return text;
}

}  // namespace ezmap
