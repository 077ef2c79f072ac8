#pragma once

#include <string>
#include <string_view>

namespace ezmap::dicom {

/// From the encoding that a SpecificCharacterSet names. If it names none that is known, or the text
/// is not in it, as `to_utf8`.
std::string decode_text(std::string_view text, std::string_view character_set);

}  // namespace ezmap::dicom
