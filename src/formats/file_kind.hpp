#pragma once

#include <cstdint>
#include <string>

#include "formats/byte_source.hpp"

namespace ezmap {

enum class FileKind : std::uint8_t {
    unknown,
    empty,
    clutter,  ///< What an operating system leaves in folders.
    heidelberg_vol,
    heidelberg_e2e,
    heidelberg_xml,
    dicom,
    topcon,
    cirrus,
    optovue,
    bioptigen,
    tiff,
    picture,  ///< PNG, JPEG or BMP.
    nifti,
    nrrd,
    metaimage,
    npy,
    matlab,
    zip,
    study
};

/// By content; by name only for the formats that have no signature. Throws InputError if the file
/// cannot be read.
FileKind kind_of(const InputFile& file);

/// Where other files of the scan in this one may lie.
enum class Neighbours : std::uint8_t { none, beside, beside_or_below };
Neighbours neighbours_of(const InputFile& file);

/// Whether the name promises a scan, so that failing to read it is a failure even in a folder.
bool has_scan_extension(std::string_view path);

/// What a file that is no scan is, and what to do.
std::string refusal_for(const InputFile& file, FileKind kind);

}  // namespace ezmap
