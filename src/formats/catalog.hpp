#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/byte_source.hpp"
#include "scan/grading.hpp"
#include "scan/scan.hpp"

namespace ezmap {

/// One indexed scan, decoded on demand. Its functions may be called from several threads at once,
/// and throw InputError.
class ScanReader {
public:
    virtual ~ScanReader() = default;

    [[nodiscard]] virtual const ScanInfo& info() const = 0;
    /// Empty if the file lacks this B-scan.
    [[nodiscard]] virtual BScan read_bscan(int index) const = 0;
    /// Passes on to `ByteSource::will_read` that these B-scans are read next.
    virtual void will_read(int /*first*/, int /*count*/) const {}
    /// Empty if there is none.
    [[nodiscard]] virtual Image read_fundus() const = 0;
    [[nodiscard]] virtual std::optional<Grading> read_stored_lines() const = 0;
};

struct CatalogEntry {
    std::shared_ptr<const ScanReader> reader;
    /// The paths that this scan is read from. Cataloguing only these, with its `source` and
    /// `series` as options, finds it again.
    std::vector<std::string> paths;
};

/// A file and a sentence about it.
struct FileNote {
    std::string source;
    std::string text;
};

struct Catalog {
    std::vector<CatalogEntry> scans;
    /// Study files. The images in them are among `scans`, under the file's path.
    std::vector<InputFile> studies;
    std::vector<FileNote> failures;  ///< Inputs that could not be opened, with the cause.
    std::vector<FileNote> left_out;  ///< Files beside a scan that are no part of it.
};

struct CatalogOptions {
    bool each_image = false;  ///< Every image is a scan of its own.
    /// To find one scan again: others in the same archive or container may then be passed over.
    std::string only_source;
    std::string only_series;
};

/// Finds the scans among the files by their content. Reads headers, and a sample of the pixels
/// where those do not say enough. Throws for no file.
Catalog catalog_scans(const std::vector<InputFile>& files, const CatalogOptions& options = {});

}  // namespace ezmap
