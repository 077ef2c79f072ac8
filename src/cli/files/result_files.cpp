#include "cli/files/result_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "cli/analysis/journal.hpp"
#include "cli/files/disk.hpp"
#include "formats/common/text.hpp"
#include "report/scan/map_figure.hpp"
#include "study/fingerprint.hpp"
#include "study/grading_files.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

constexpr std::array endings{".ez.npy", ".lines.npy", ".map.png", ".report.html"};

std::string own_name(const std::string& source) {
    std::error_code ignored;
    const fs::path path = fs::absolute(source.empty() ? "." : source).lexically_normal();
    const fs::path named = path.has_filename() ? path : path.parent_path();
    return fs::is_directory(named, ignored) ? named.filename() : named.stem();
}

}  // namespace

bool is_result_file(std::string_view file_name) {
    if (file_name.ends_with(journal_ending)) return true;
    return std::ranges::any_of(endings, [&](const char* end) { return file_name.ends_with(end); });
}

std::vector<std::string> result_names(std::span<const ScanToGrade> scans) {
    std::vector<std::string> names;
    // The files may be copied to a disk that ignores letter case.
    std::set<std::string> taken;
    for (const ScanToGrade& scan : scans) {
        names.push_back(own_name(scan.info.source));
        taken.insert(lower_case(names.back()));
    }
    std::map<std::string, int> uses;
    for (std::string& name : names) {
        int& number = uses[lower_case(name)];
        if (++number == 1) continue;
        while (!taken.insert(lower_case(fmt::format("{}-{}", name, number))).second) ++number;
        name += fmt::format("-{}", number);
    }
    return names;
}

std::vector<std::string> result_paths(const std::string& stem) {
    std::vector<std::string> paths;
    paths.reserve(endings.size());
    for (const char* ending : endings) paths.push_back(stem + ending);
    return paths;
}

void write_result_files(const std::string& stem, const ScanReport& report) {
    const std::vector<std::string> paths = result_paths(stem);
    write_file(paths[0], ez_npy(report.measurements.map));
    write_file(paths[1], lines_npy(report.grading));
    write_file(paths[2], map_png({report.info, report.fundus, report.measurements}));
    write_file(paths[3], scan_report_html(report));
}

void write_result_files(const std::string& stem, const ScanToGrade& scan, const GradedScan& graded,
                        const Measurements& measurements) {
    const Image fundus = scan.reader->read_fundus();
    const BScan bscan = scan.reader->read_bscan(report_bscan(measurements));
    write_result_files(stem, {.info = scan.info,
                              .grading = graded.grading,
                              .measurements = measurements,
                              .fundus = fundus,
                              .bscan = bscan.image,
                              .label = pseudonym_for(graded.fingerprint)});
}

}  // namespace ezmap
