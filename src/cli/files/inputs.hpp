#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "formats/catalog.hpp"
#include "scan/entered_values.hpp"

namespace ezmap {

/// The scans in the files and folders that the user named. It throws for no path.
Catalog find_scans(const std::vector<std::string>& paths, const CatalogOptions& options = {});

/// Says on standard error which files were no part of any scan.
void print_left_out(const Catalog& catalog);

/// The source, and the series if it has several.
std::string display_name(const ScanInfo& info);

/// What every command that reads scans takes: PATH..., --each-image, and the entered values.
class ScanOptions {
public:
    std::vector<Option> options();

    /// Throws UsageError for a value that no scan could have.
    [[nodiscard]] EnteredValues entered_values() const;
    [[nodiscard]] Catalog catalog() const {
        return find_scans(paths_, {.each_image = each_image_});
    }
    [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

private:
    std::vector<std::string> paths_;
    bool each_image_ = false;
    std::string scale_;
    std::string eye_;
    std::optional<double> axial_length_mm_;
};

}  // namespace ezmap
