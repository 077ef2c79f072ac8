#include "cli/files/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "cli/console.hpp"
#include "formats/common/metadata.hpp"
#include "formats/common/text.hpp"
#include "formats/disk_files.hpp"
#include "formats/file_kind.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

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

Manifest manifest_at(const std::string& path) try {
    return read_manifest(read_tables({path, file_source(path)}), path);
} catch (const InputError& error) {
    throw InputError(path + ": " + error.what());
}

/// A row's path starts at the table's folder, unless only the working folder has it.
std::vector<std::string> paths_on_disk(Manifest& manifest) {
    std::vector<std::string> paths;
    for (ManifestRow& row : manifest.rows) {
        const fs::path from_table = fs::path(folder_of(manifest.path)) / row.path;
        std::error_code ignored;
        if (fs::exists(from_table, ignored) || !fs::exists(row.path, ignored))
            row.path = plain_path(from_table);
        paths.push_back(row.path);
    }
    return paths;
}

/// A row that leads to a file from the table's folder means that one, and no other that ends alike.
void locate_rows_on_disk(Manifest& manifest, std::span<const std::string> files) {
    std::error_code ignored;
    std::map<fs::path, std::string> as_named;
    for (const std::string& file : files) {
        for (fs::path path = plain_path(file); path.has_relative_path(); path = path.parent_path())
            as_named.emplace(fs::absolute(path).lexically_normal(), path);
    }
    for (const auto& [path, name] : std::map(as_named))
        as_named.emplace(fs::weakly_canonical(path, ignored), name);

    const std::vector<ManifestRow> as_written = manifest.rows;
    locate_rows(manifest, files);
    for (std::size_t i = 0; i < as_written.size(); ++i) {
        const fs::path path = fs::absolute(fs::path(folder_of(manifest.path)) / as_written[i].path);
        if (!fs::exists(path, ignored)) continue;
        auto named = as_named.find(path.lexically_normal());
        if (named == as_named.end()) named = as_named.find(fs::weakly_canonical(path, ignored));
        ManifestRow& row = manifest.rows[i];
        row.place =
            named == as_named.end() ? ManifestRow::Place::absent : ManifestRow::Place::found;
        if (named != as_named.end()) row.path = named->second;
    }
}

}  // namespace

Catalog find_scans(const std::vector<std::string>& paths, const CatalogOptions& options) {
    std::vector<InputFile> files = list_files(paths);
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

bool has_scan_format(const std::string& path) try {
    const FileKind kind = kind_of({path, file_source(path)});
    return kind != FileKind::unknown && kind != FileKind::empty && kind != FileKind::clutter;
} catch (const InputError&) {
    return false;
}

std::vector<FoundScan> found_in(const Catalog& catalog) {
    std::vector<FoundScan> found;
    found.reserve(catalog.scans.size());
    for (const CatalogEntry& entry : catalog.scans)
        found.push_back({entry.reader->info(), entry.paths});
    return found;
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
    return escaped_line(info.series.empty() ? info.source
                                            : fmt::format("{} [{}]", info.source, info.series));
}

std::vector<Option> ScanOptions::options(bool takes_manifest) {
    std::vector<Option> options{
        {"paths", "PATH", "Scan files, or folders to search for scans", &paths_, !takes_manifest},
        {"--each-image", "", "Take every image as a scan of its own", &each_image_},
        {"--scale", "ACROSS,DEEP[,BETWEEN]", "µm per pixel and between B-scans; overrides the file",
         &scale_},
        {"--eye", "EYE", "Overrides the file; never mirrors the image", &eye_, false, {"OD", "OS"}},
        {"--axial-length", "MM", "Replaces the lateral scale; for scans of one eye",
         &axial_length_mm_},
    };
    if (takes_manifest) {
        options.push_back(
            {"--manifest", "TABLE",
             "Has path, and any of patient, eye, visit, date, axial_length_mm and arm",
             &manifest_path_});
    }
    return options;
}

Catalog ScanOptions::catalog(IntakeOptions& intake) const {
    const CatalogOptions options{.each_image = each_image_};
    if (manifest_path_.empty()) {
        if (paths_.empty()) throw UsageError("Name the scans' files or folders, or a --manifest.");
        return find_scans(paths_, options);
    }
    Manifest& manifest = intake.manifest.emplace(manifest_at(manifest_path_));
    Catalog catalog = find_scans(paths_.empty() ? paths_on_disk(manifest) : paths_, options);
    std::erase_if(catalog.left_out, [&](const FileNote& note) {
        return plain_path(note.source) == plain_path(manifest_path_);
    });
    if (paths_.empty()) return catalog;

    std::vector<std::string> files;
    for (const CatalogEntry& entry : catalog.scans)
        files.insert(files.end(), entry.paths.begin(), entry.paths.end());
    for (const FileNote& note : catalog.failures) files.push_back(note.source);
    locate_rows_on_disk(manifest, files);
    return catalog;
}

bool ScanOptions::is_input(const std::string& path) const {
    const auto is_it = [&](const std::string& named) {
        std::error_code ignored;
        return fs::equivalent(named, path, ignored);
    };
    return is_it(manifest_path_) || std::ranges::any_of(paths_, is_it);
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
