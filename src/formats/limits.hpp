#pragma once

#include <cstddef>
#include <cstdint>

// Each lies above what devices write. docs/formats.md states them.
namespace ezmap::limits {

inline constexpr int image_side = 8192;
inline constexpr std::int64_t image_pixels = 1 << 25;
inline constexpr int bscans = 2048;
inline constexpr std::int64_t scan_ascans = 1 << 22;
inline constexpr std::int64_t scan_voxels = std::int64_t{1} << 30;

inline constexpr std::uint64_t read_bytes = 1 << 30;  ///< Held in memory at once.
inline constexpr std::uint64_t image_bytes = 256 << 20;
inline constexpr std::uint64_t e2e_bytes = std::uint64_t{4} << 30;  ///< Its offsets have 32 bits.
inline constexpr std::uint64_t array_bytes = std::uint64_t{4} << 30;
inline constexpr std::uint64_t xml_bytes = 128 << 20;
inline constexpr std::ptrdiff_t xml_tags = 1'000'000;
inline constexpr std::uint64_t side_file_bytes = 1 << 20;

inline constexpr std::size_t records = 1'000'000;  ///< Records, chunks or elements in one file.
inline constexpr std::size_t series = 2000;        ///< In one file.
inline constexpr int nesting = 16;                 ///< Of DICOM sequences and MATLAB structures.

inline constexpr std::size_t zip_entries = 100'000;
inline constexpr int zip_nesting = 2;
inline constexpr std::uint64_t zip_entry_bytes = std::uint64_t{4} << 30;
inline constexpr std::uint64_t zip_unpacked_bytes = std::uint64_t{64} << 30;

}  // namespace ezmap::limits
