#include "formats/dicom/character_set.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "formats/common/text.hpp"

namespace ezmap::dicom {
namespace {

constexpr std::string_view japanese = "ISO-2022-JP";

const char* encoding_of(std::string_view character_set) {
    static constexpr auto encodings =
        std::to_array<std::pair<std::string_view, const char*>>({{"IR 101", "ISO-8859-2"},
                                                                 {"IR 109", "ISO-8859-3"},
                                                                 {"IR 110", "ISO-8859-4"},
                                                                 {"IR 144", "ISO-8859-5"},
                                                                 {"IR 127", "ISO-8859-6"},
                                                                 {"IR 126", "ISO-8859-7"},
                                                                 {"IR 138", "ISO-8859-8"},
                                                                 {"IR 148", "ISO-8859-9"},
                                                                 {"IR 203", "ISO-8859-15"},
                                                                 {"IR 166", "TIS-620"},
                                                                 {"IR 13", "SHIFT_JIS"},
                                                                 {"IR 87", "ISO-2022-JP"},
                                                                 {"IR 159", "ISO-2022-JP"},
                                                                 {"IR 149", "EUC-KR"},
                                                                 {"IR 58", "GB18030"},
                                                                 {"GB18030", "GB18030"},
                                                                 {"GBK", "GB18030"}});
    for (const std::string_view term : split(character_set, "\\")) {
        for (const auto& [ending, encoding] : encodings) {
            if (trimmed(term).ends_with(ending)) return encoding;
        }
    }
    return nullptr;
}

/// Outside Japanese they only announce the set, whose bytes differ from ASCII's anyway.
std::string without_escapes(std::string_view text) {
    std::string kept;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\x1B') {
            kept += text[at];
        } else if (at = text.find_first_not_of("$()-", at + 1); at == std::string_view::npos) {
            break;
        }
    }
    return kept;
}

}  // namespace

std::string decode_text(std::string_view text, std::string_view character_set) {
    const bool plain =
        std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c < 128; });
    const char* encoding = plain ? nullptr : encoding_of(character_set);
    iconv_t converter = encoding ? iconv_open("UTF-8", encoding) : nullptr;
    if (!encoding || reinterpret_cast<std::intptr_t>(converter) == -1) return to_utf8(text);
    std::string encoded = encoding == japanese ? std::string(text) : without_escapes(text);
    std::string decoded(4 * encoded.size(), '\0');
    char* from = encoded.data();
    char* to = decoded.data();
    std::size_t unread = encoded.size();
    std::size_t room = decoded.size();
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    decoded.resize(decoded.size() - room);
    return to_utf8(unread == 0 ? decoded : text);
}

}  // namespace ezmap::dicom
