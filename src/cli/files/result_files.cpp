#include "cli/files/result_files.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "cli/files/disk.hpp"
#include "formats/common/text.hpp"
#include "intake/intake.hpp"
#include "measure/quantities.hpp"
#include "report/scan/map_figure.hpp"
#include "study/grading_files.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

std::string own_name(const std::string& source) {
    std::error_code ignored;
    const fs::path path = fs::absolute(source.empty() ? "." : source).lexically_normal();
    const fs::path named = path.has_filename() ? path : path.parent_path();
    return fs::is_directory(named, ignored) ? named.filename() : named.stem();
}

}  // namespace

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
    paths.reserve(result_endings.size());
    for (const std::string_view ending : result_endings)
        paths.push_back(stem + std::string(ending));
    return paths;
}

void write_result_files(const std::string& stem, const ScanReport& report) {
    const std::vector<std::string> paths = result_paths(stem);
    write_file(paths[0], ez_npy(report.measurements.map));
    write_file(paths[1], lines_npy(report.grading));
    const std::string& name = report.record.name;
    write_file(paths[2],
               map_png({.info = report.info,
                        .fundus = report.fundus,
                        .measurements = report.measurements,
                        .grading = name.empty() ? origin_text(report.grading.origin) : name}));
    write_file(paths[3], scan_report_html(report));
}

}  // namespace ezmap
