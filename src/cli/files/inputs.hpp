#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "intake/intake.hpp"

namespace ezmap {

/// The scans in the files and folders that the user named. It throws for no path.
Catalog find_scans(const std::vector<std::string>& paths, const CatalogOptions& options = {});

/// Whether the file is a scan, an image or a study, even one that is refused. No output may replace
/// it.
bool has_scan_format(const std::string& path);

std::vector<FoundScan> found_in(const Catalog& catalog);

/// Says on standard error which files were no part of any scan.
void print_left_out(const Catalog& catalog);

/// The source, and the series if it has several.
std::string display_name(const ScanInfo& info);

/// What every command that reads scans takes: PATH..., --each-image, and the entered values.
class ScanOptions {
public:
    /// With `--manifest`, the paths may be left out.
    std::vector<Option> options(bool takes_manifest = false);

    /// Throws UsageError for a value that no scan could have.
    [[nodiscard]] EnteredValues entered_values() const;
    /// Also reads any manifest into `intake`, and finds its rows' scans.
    [[nodiscard]] Catalog catalog(IntakeOptions& intake) const;
    /// Whether the user named this file.
    [[nodiscard]] bool is_input(const std::string& path) const;

private:
    std::vector<std::string> paths_;
    std::string manifest_path_;
    bool each_image_ = false;
    std::string scale_;
    std::string eye_;
    std::optional<double> axial_length_mm_;
};

}  // namespace ezmap
