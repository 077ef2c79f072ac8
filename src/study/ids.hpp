#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace ezmap {

// Handles into one Study in memory. One is never reused, and 0 names nothing.
enum class PatientId : std::uint32_t {};
enum class ScanId : std::uint32_t {};
enum class GradingId : std::uint32_t {};

/// An id that survives renaming, saving and merging. 0 names nothing.
enum class Uid : std::uint64_t {};

/// 16 hexadecimal digits, as in files and exports.
std::string text_of(Uid uid);

Uid random_uid();

/// For what is the same thing wherever it is made. Files depend on its value.
Uid uid_from(std::initializer_list<std::string_view> parts);

}  // namespace ezmap
