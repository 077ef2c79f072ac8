#include "formats/common/metadata.hpp"

#include <algorithm>
#include <cmath>

#include "formats/common/text.hpp"
#include "scan/calendar.hpp"

namespace ezmap {
namespace {

constexpr int ole_days_at_1970 = 25569;
constexpr double filetime_epoch_ole_days = -109205;
constexpr std::uint64_t ticks_per_day = 864'000'000'000;
constexpr std::string_view word_separators = " _-.,;()[]+/";

bool has_word(std::string_view text, std::initializer_list<std::string_view> words) {
    const std::string lower = lower_case(text);
    return std::ranges::any_of(split(lower, word_separators),
                               [words](std::string_view word) { return is_any_of(word, words); });
}

std::string joined(std::string_view first, std::string_view between, std::string_view second) {
    const bool both = !first.empty() && !second.empty();
    return std::string(first).append(both ? between : "").append(second);
}

}  // namespace

std::optional<Date> date_from(int year, int month, int day) {
    const Date date{year, month, day};
    if (year < 1900 || year >= 2200 || !is_valid(date)) return std::nullopt;
    return date;
}

std::optional<Date> date_from_ole(double days) {
    if (!(days > 0 && days < 200'000)) return std::nullopt;
    const Date date = date_from_days_since_1970(static_cast<int>(days) - ole_days_at_1970);
    return date_from(date.year, date.month, date.day);
}

double ole_days(Date date) { return days_since_1970(date) + ole_days_at_1970; }

std::optional<Date> date_from_filetime(std::uint64_t ticks) {
    const std::uint64_t days = ticks / ticks_per_day;
    return date_from_ole(static_cast<double>(days) + filetime_epoch_ole_days);
}

std::uint64_t filetime_ticks(Date date) {
    return static_cast<std::uint64_t>(ole_days(date) - filetime_epoch_ole_days) * ticks_per_day;
}

std::optional<Date> local_date(std::optional<Date> visit, std::optional<Date> scan_utc) {
    const bool same_day =
        visit && (!scan_utc || std::abs(ole_days(*visit) - ole_days(*scan_utc)) <= 1);
    return same_day ? visit : scan_utc;
}

Eye eye_from(std::string_view text) {
    const std::string word = lower_case(trimmed(text));
    if (is_any_of(word, {"r", "od", "right"})) return Eye::right;
    return is_any_of(word, {"l", "os", "left"}) ? Eye::left : Eye::unknown;
}

Eye eye_from_file_name(std::string_view path) {
    const std::string name = lower_case(file_name_of(path));
    const std::vector<std::string_view> words = split(name, word_separators);
    const bool right = std::ranges::count(words, "od") > 0;
    // IS/OS is the ellipsoid zone's older name.
    const bool left = std::ranges::count(words, "os") > std::ranges::count(words, "is");
    if (right == left) return Eye::unknown;
    return right ? Eye::right : Eye::left;
}

std::string person_name(std::string_view surname, std::string_view first_names) {
    return joined(surname, ", ", first_names);
}

std::string device_name(std::string_view maker, std::string_view model) {
    return joined(maker, " ", model);
}

bool names_front_of_eye(std::string_view protocol) {
    return contains(lower_case(protocol), "anteriorsegment") ||
           has_word(protocol, {"cornea", "corneal", "anterior", "pachymetry", "sclera"});
}

bool names_crossing_lines(std::string_view protocol) {
    const std::string lower = lower_case(protocol);
    return has_word(protocol, {"radial", "star", "crossline"}) ||
           (has_word(protocol, {"cross"}) && !contains(lower, "section"));
}

bool names_other_structure(std::string_view protocol) {
    return contains_any(lower_case(protocol), {"opticdisc", "optic nerve", "onhangio"}) ||
           has_word(protocol, {"onh", "disc", "disk", "rnfl"}) || names_front_of_eye(protocol);
}

}  // namespace ezmap
