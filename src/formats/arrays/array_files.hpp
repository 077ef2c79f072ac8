#pragma once

#include "formats/arrays/array_scan.hpp"
#include "formats/common/folder.hpp"

// Each throws as `open_array` does. A file of values that lies beside its header is claimed.
namespace ezmap {

/// From a file's first bytes, which may be gzipped.
bool is_nifti(std::span<const std::uint8_t> head);
CatalogEntry open_nifti(const InputFile& file, Folder& folder);

CatalogEntry open_nrrd(const InputFile& file, Folder& folder);
CatalogEntry open_metaimage(const InputFile& file, Folder& folder);
CatalogEntry open_npy(const InputFile& file);

/// Adds each variable that is a volume, or else each that is a B-scan.
void catalog_matlab(const InputFile& file, Catalog& catalog);

/// Claims the file that a header names as holding its values, and adds it to `paths`.
std::shared_ptr<const ByteSource> values_beside(std::string_view name, Folder& folder,
                                                std::vector<std::string>& paths);

}  // namespace ezmap
