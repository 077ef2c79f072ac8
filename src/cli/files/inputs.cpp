#include "cli/files/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "cli/console.hpp"
#include "cli/files/result_files.hpp"
#include "formats/common/metadata.hpp"
#include "formats/disk_files.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

std::vector<double> parse_scale(std::string_view text) {
    std::vector<double> values;
    for (std::string_view rest = text;; rest.remove_prefix(1)) {
        rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
        const auto [end, error] =
            std::from_chars(rest.data(), rest.data() + rest.size(), values.emplace_back());
        rest.remove_prefix(end - rest.data());
        if (error != std::errc()) break;
        if (rest.empty() && (values.size() == 2 || values.size() == 3)) return values;
        if (!rest.starts_with(',')) break;
    }
    throw UsageError(fmt::format(
        "--scale takes ACROSS,DEEP or ACROSS,DEEP,BETWEEN in µm, such as 11.3,3.87,240, not {}.",
        text));
}

}  // namespace

Catalog find_scans(const std::vector<std::string>& paths, const CatalogOptions& options) {
    std::vector<InputFile> files = list_files(paths);
    // The results of an earlier run may lie among the scans, and a map is no B-scan.
    std::erase_if(files, [](const InputFile& file) {
        return file.role != InputFile::Role::named &&
               (is_result_file(file.path) || file.path.ends_with(".ezmap"));
    });
    Catalog catalog = catalog_scans(files, options);
    for (const InputFile& study : catalog.studies) {
        const auto is_in_it = [&](const CatalogEntry& scan) {
            return scan.paths.front() == study.path;
        };
        if (std::ranges::any_of(catalog.scans, is_in_it)) continue;
        catalog.failures.push_back(
            {study.path, "This study file has no images. `ezmap study` gives its results."});
    }
    if (catalog.scans.empty() && catalog.failures.empty()) {
        for (const std::string& path : paths) {
            catalog.failures.push_back({path, "No OCT scan was found here."});
        }
    }
    return catalog;
}

void print_left_out(const Catalog& catalog) {
    constexpr std::size_t most_shown = 10;
    const std::size_t shown = std::min(most_shown, catalog.left_out.size());
    for (const FileNote& note : std::span(catalog.left_out).first(shown)) {
        print_note(fmt::format("left out {}: {}", note.source, note.text));
    }
    if (shown < catalog.left_out.size()) {
        print_note(fmt::format("left out {} more files", catalog.left_out.size() - shown));
    }
}

std::string display_name(const ScanInfo& info) {
    return info.series.empty() ? info.source : fmt::format("{} [{}]", info.source, info.series);
}

std::vector<Option> ScanOptions::options() {
    return {
        {"paths", "PATH", "Scan files, or folders to search for scans", &paths_, true},
        {"--each-image", "", "Take every image as a scan of its own", &each_image_},
        {"--scale", "ACROSS,DEEP[,BETWEEN]", "µm per pixel and between B-scans; overrides the file",
         &scale_},
        {"--eye", "EYE", "Overrides the file; never mirrors the image", &eye_, false, {"OD", "OS"}},
        {"--axial-length", "MM", "Replaces the lateral scale; for scans of one eye",
         &axial_length_mm_},
    };
}

EnteredValues ScanOptions::entered_values() const {
    EnteredValues entered{.axial_length_mm = axial_length_mm_};
    if (!eye_.empty()) entered.eye = eye_from(eye_);
    if (!scale_.empty()) {
        const std::vector<double> um = parse_scale(scale_);
        entered.um_across = um[0];
        entered.um_deep = um[1];
        if (um.size() > 2) entered.um_between = um[2];
    }
    try {
        // What fails on a scan that lacks nothing would fail on any.
        with_entered_values({.width = 1, .um_across = 1, .width_degrees = 1}, entered);
    } catch (const InputError& error) {
        throw UsageError(error.what());
    }
    return entered;
}

}  // namespace ezmap
