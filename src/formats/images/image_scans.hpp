#pragma once

#include "formats/common/indexed_scan.hpp"
#include "formats/images/image_file.hpp"

namespace ezmap {

/// One file as a scan: a single B-scan, or a TIFF with a page for each.
ScanPointer open_image(const ImageFile& image);

/// Whether the file holds several B-scans.
bool is_stack(const ImageFile& image);

/// Adds a scan for each numbered sequence among the images of one folder. A sequence that is
/// `only_series` keeps that name, though the others that it was told from are not there.
void catalog_image_folder(const std::vector<ImageFile>& images, std::string_view only_series,
                          Catalog& catalog);

}  // namespace ezmap
