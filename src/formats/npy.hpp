#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/byte_source.hpp"

// NumPy's .npy arrays.
namespace ezmap {

struct NpyArray {
    std::vector<std::int64_t> shape;
    std::vector<float> values;  ///< In C order: the last index runs fastest.
};

struct NpyHeader {
    std::vector<std::int64_t> shape;
    std::string type;  ///< As in "u1" or "f4".
    bool big_endian = false;
    bool fortran_order = false;
    std::uint64_t size = 0;  ///< The values follow it.
};

bool is_npy(const ByteSource& bytes);

/// Throws InputError.
NpyHeader read_npy_header(const ByteSource& bytes);

/// Reads booleans, integers, float32 and float64, in either byte order and in C or Fortran order.
/// Throws InputError.
NpyArray read_npy(const ByteSource& bytes);

std::vector<std::uint8_t> npy_bytes(const std::vector<std::int64_t>& shape,
                                    std::span<const std::uint8_t> values);
std::vector<std::uint8_t> npy_bytes(const std::vector<std::int64_t>& shape,
                                    std::span<const float> values);

}  // namespace ezmap
