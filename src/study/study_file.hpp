#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/study_archive.hpp"
#include "study/study.hpp"

// docs/study-file.md describes the format.
namespace ezmap {

/// Without what could name the patient: identity, source and series.
ScanInfo without_identity(ScanInfo info);

/// Whether pixels with that fingerprint are the scan's. A package's scans have masked ones.
bool has_fingerprint(const std::optional<Package>& package, const StudyScan& scan,
                     const std::string& fingerprint);

/// So that whoever opens the file has its numbers at once. `StudyWriter` does it for every scan
/// together, which takes long unless it has been done.
void measure_for_saving(const Study& study, const StudyScan& scan);

/// Writes a study as it is at construction, piece by piece, so that it need not fit in memory.
/// Gradings that are not kept are left out, and so are scans that have no fingerprint yet, as
/// nothing could find them again. Each step throws InputError if a file that it reads has gone.
class StudyWriter {
public:
    /// Takes the file's next bytes.
    using Sink = std::function<void(const Bytes&)>;
    enum class Progress : std::uint8_t { more, waiting, done };

    /// Throws InputError, before it writes anything, for a study that could not be opened again.
    /// `with_pictures` keeps those that were laid on scans, for a file that has images.
    StudyWriter(const Study& study, bool with_identities, Sink sink, bool with_pictures = false);

    /// The scans in the file, in its order.
    [[nodiscard]] const std::vector<ScanId>& scans() const { return scans_; }
    /// Writes one more grading, unless that is still being fetched. Only the page needs it.
    Progress write_next();
    /// Of the gradings, 0 to 1.
    [[nodiscard]] double fraction_written() const;
    /// Throws InputError unless these are the pixels that the scan was graded on.
    void add_images(ScanId id, const ScanPixels& pixels);
    /// Writes the gradings that are left, and ends the file.
    void finish();

private:
    Sink sink_;
    ZipWriter zip_;
    std::vector<ScanId> scans_;
    std::vector<StudyScan> described_;
    std::vector<StudyData::File> files_;
    std::optional<Package> package_;
    std::vector<Part> parts_;
    std::size_t parts_written_ = 0;
};

/// A whole file, without images and identities.
Bytes study_bytes(const Study& study);

/// Of any format so far. Every scan in it `awaits_images`; `catalog_study` finds any that the file
/// holds. Gradings stay in the file until they are needed. Throws InputError for a damaged or newer
/// file.
Study read_study(const InputFile& file);

/// The same from `read_study_members`, which leaves a large file's gradings out: `rest` then gives
/// them, as `StudyArchive::read` does.
Study read_study(StudyMembers members, std::shared_ptr<const PartSource> rest = nullptr);

/// The scan that images from `catalog_study` belong to, given what `Study::merge` returned for
/// that file. None if they fit no scan.
ScanId scan_with_images(const Study& study, const std::vector<ScanId>& merged,
                        const ScanInfo& images);

/// For a file name: the one patient's label or pseudonym, a package's reader, or else "study".
std::string study_file_stem(const Study& study);
/// As in "P-7K3QXM_OS_2009-07-20".
std::string scan_file_stem(const Study& study, const StudyScan& scan);

}  // namespace ezmap
