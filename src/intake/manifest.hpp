#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/table/table.hpp"
#include "study/record.hpp"

// A user's table that says whose each scan is. docs/command.md describes it.
namespace ezmap {

struct ManifestRow {
    /// Of `path`, among the files that came with the table.
    enum class Place : std::uint8_t { found, absent, ambiguous };

    int number = 0;    ///< As a spreadsheet shows it.
    std::string path;  ///< A file, or a folder for all that is in it.
    std::string series;
    std::string patient;
    TrialVisit visit;
    EnteredValues entered;
    Place place = Place::found;
};

struct Manifest {
    std::string path;  ///< Of the table itself.
    std::vector<ManifestRow> rows;
    std::vector<std::string> unused_columns;
};

/// Whether it has a column of paths.
bool is_manifest(const Tables& tables);

/// Throws InputError, naming the row, for any cell that cannot be read.
Manifest read_manifest(const Tables& tables, std::string path);

/// Makes each row's path that of one of these files or their folders. A browser knows no absolute
/// paths, so a row that does not lead there from the table's folder is found by its last parts.
void locate_rows(Manifest& manifest, std::span<const std::string> files);

/// With forward slashes, and without "." and "..".
std::string plain_path(std::string path);

}  // namespace ezmap
