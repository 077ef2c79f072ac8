#pragma once

#include <span>
#include <string>
#include <string_view>

#include "measure/quantities.hpp"

namespace ezmap {

/// One JSON object and a line end. Numbers are not rounded.
std::string json_line(const Record& record);

/// The inverse. Throws InputError for anything else.
Record record_from_json(std::string_view line);

/// A saved CSV begins with it, or Excel garbles µ and names. Streams and the clipboard do not.
inline constexpr std::string_view byte_order_mark = "\uFEFF";

bool looks_like_formula(std::string_view text);

/// Quoted where need be. Text that a spreadsheet would run as a formula gets an apostrophe first.
std::string csv_cell(std::string_view text);

/// A header of every key, in the order first seen, and a row per record. Null and missing values
/// are empty, and a list is joined by semicolons. With a tab it is what spreadsheets paste.
std::string csv_text(std::span<const Record> records, char separator = ',');

}  // namespace ezmap
