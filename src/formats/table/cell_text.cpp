#include "formats/table/cell_text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "formats/common/text.hpp"
#include "scan/calendar.hpp"

namespace ezmap {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool take(std::string_view& text, Spellings prefixes) {
    for (const std::string_view prefix : prefixes) {
        if (text.starts_with(prefix)) {
            text.remove_prefix(prefix.size());
            return true;
        }
    }
    return false;
}

std::string_view take_while(std::string_view& text, bool (*belongs)(char)) {
    const auto run = text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
    text.remove_prefix(run.size());
    return run;
}

// Takes a number from the front of the text.
std::optional<double> take_number(std::string_view& text, char decimal_mark, bool& grouped) {
    std::string plain(take_while(text, is_digit));
    const bool may_group = !plain.empty() && plain.size() <= 3 && plain[0] != '0';
    const std::string_view other_mark = decimal_mark == '.' ? "," : ".";
    for (std::string_view rest = text;
         may_group && take(rest, {other_mark, " ", "'", "’", "\u00A0", "\u202F"});) {
        const std::string_view group = take_while(rest, is_digit);
        if (group.size() != 3) break;
        plain += group;
        text = rest;
        grouped = true;
    }
    if (take(text, {std::string_view(&decimal_mark, 1)})) {
        plain += '.';
        plain += take_while(text, is_digit);
    } else {
        grouped = false;
    }
    if (take(text, {"e", "E"})) {
        plain += take(text, {"-"}) ? "e-" : "e";
        take(text, {"+"});
        plain += take_while(text, is_digit);
    }
    return parse_plain_number(plain);
}

int month_named(std::string_view word) {
    constexpr std::array<std::string_view, 12> months{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    const std::string key = name_key(word);
    for (int month = 0; key.size() >= 3 && month < 12; ++month) {
        if (months[month].starts_with(key)) return month + 1;
    }
    return 0;
}

struct DatePart {
    int value = 0;
    std::size_t digits = 0;  ///< 0 for a month's name.
};

std::optional<DatePart> take_date_part(std::string_view& text) {
    take_while(text,
               [](char c) { return std::string_view(" -/.,").find(c) != std::string_view::npos; });
    const std::string_view digits = take_while(text, is_digit);
    if (digits.size() > 4) return std::nullopt;
    if (digits.empty()) {
        const int month = month_named(take_while(text, is_letter));
        return month > 0 ? std::optional(DatePart{month, 0}) : std::nullopt;
    }
    take(text, {"st", "nd", "rd", "th"});
    return DatePart{static_cast<int>(*parse_plain_number(digits)), digits.size()};
}

std::optional<Date> date_of(DatePart year, DatePart month, DatePart day) {
    if (day.digits == 0 || (year.digits != 2 && year.digits != 4)) return std::nullopt;
    // Two digits are read as POSIX does; OCT is younger than 1969.
    if (year.digits == 2) year.value += year.value < 69 ? 2000 : 1900;
    const Date date{year.value, month.value, day.value};
    return date.year >= 1800 && is_valid(date) ? std::optional(date) : std::nullopt;
}

std::string_view unit_of_visit(std::string_view word) {
    for (const std::string_view unit : {"years", "months", "weeks", "days"}) {
        if (word == unit.substr(0, 1) || known_unit(word) == unit) return unit;
    }
    return {};
}

}  // namespace

std::string_view without_outer_space(std::string_view text) {
    const auto is_plain = [](char c) { return c > ' ' && is_ascii(c); };
    if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
    const Spellings spaces{" ", "\t", "\r", "\n", "\u00A0", "\u3000", "\uFEFF"};
    while (take(text, spaces)) {
    }
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : spaces) {
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

std::string one_line(std::string_view text) {
    std::string line(text);
    std::ranges::replace_if(line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return line;
}

std::string shortened(std::string_view text, std::size_t most) {
    while (most < text.size() && (text[most] & 0xC0) == 0x80) ++most;
    return one_line(text.substr(0, most)) + (text.size() > most ? "…" : "");
}

std::string name_key(std::string_view text) {
    std::string key;
    while (!text.empty()) {
        if (const char c = text.front(); is_ascii(c)) {
            if (is_letter(c)) key += static_cast<char>(c | 0x20);
            if (is_digit(c) || c == '%') key += c;
            text.remove_prefix(1);
        } else if (take(text, {"²"})) {
            key += '2';
        } else if (take(text, {"³"})) {
            key += '3';
        } else if (take(text, {"\u00B5", "\u03BC"})) {
            key += 'u';
        } else if (!take(text, {"\u00A0", "（", "）", "–", "—", "’"})) {
            key += c;
            text.remove_prefix(1);
        }
    }
    return key;
}

bool means_missing(std::string_view text) {
    constexpr std::array<std::string_view, 9> words{
        "", "na", "nan", "null", "none", "nd", "missing", "unknown", "notavailable"};
    return text.size() <= 13 && std::ranges::find(words, name_key(text)) != words.end();
}

std::string_view known_unit(std::string_view text) {
    using Entry = std::pair<std::string_view, std::string_view>;
    static constexpr auto units = std::to_array<Entry>(
        {{"mm2", "mm²"},    {"sqmm", "mm²"},      {"mm3", "mm³"},      {"mm", "mm"},
         {"um", "µm"},      {"microns", "µm"},    {"micron", "µm"},    {"um2", "µm²"},
         {"%", "%"},        {"years", "years"},   {"year", "years"},   {"yr", "years"},
         {"yrs", "years"},  {"months", "months"}, {"month", "months"}, {"mo", "months"},
         {"mos", "months"}, {"mths", "months"},   {"wks", "weeks"},    {"weeks", "weeks"},
         {"week", "weeks"}, {"wk", "weeks"},      {"days", "days"},    {"day", "days"}});
    const std::string key = name_key(text);
    const auto found = std::ranges::find(units, key, &Entry::first);
    return found == units.end() ? std::string_view() : found->second;
}

std::optional<double> parse_plain_number(std::string_view text) {
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = fast_float::from_chars(std::to_address(text.begin()), end, value);
    // Sums of squares of anything larger would overflow.
    constexpr double largest = 1e60;
    if (error != std::errc() || stop != end || !(std::abs(value) < largest)) return std::nullopt;
    return value;
}

std::optional<WrittenNumber> parse_written_number(std::string_view text) {
    WrittenNumber number;
    // Most cells are plain, and only a point before exactly three digits can mean anything else.
    const std::size_t point = text.find('.');
    if (point == std::string_view::npos || point + 4 != text.size()) {
        number.with_point = parse_plain_number(text);
        if (point == std::string_view::npos) number.with_comma = number.with_point;
        if (number.with_point) return number;
    }

    number.is_lower_bound = take(text, {"≥", ">=", ">"});
    text = without_outer_space(text);
    const double sign = take(text, {"-", "−", "–"}) ? -1 : 1;
    take(text, {"+"});
    for (const char mark : {'.', ','}) {
        std::string_view rest = text;
        bool grouped = false;
        const auto value = take_number(rest, mark, grouped);
        rest = without_outer_space(rest);
        if (!value || (!rest.empty() && known_unit(rest).empty())) continue;
        (mark == '.' ? number.with_point : number.with_comma) = sign * *value;
        number.has_decimals_and_thousands |= grouped;
        number.unit = known_unit(rest);
    }
    return number.with_point || number.with_comma ? std::optional(number) : std::nullopt;
}

std::optional<WrittenDate> parse_written_date(std::string_view text) {
    const bool hyphenated = text.find('-') == 2;
    std::array<DatePart, 3> parts;
    for (DatePart& part : parts) {
        const auto taken = take_date_part(text);
        if (!taken) return std::nullopt;
        part = *taken;
    }
    const bool has_time = take(text, {"T", " ", ", "}) && text.find(':') <= 2;
    if (!has_time && !text.empty() && text != ".") return std::nullopt;

    const auto [first, second, third] = parts;
    WrittenDate date{date_of(third, second, first), date_of(third, first, second)};
    if (first.digits == 4) {
        date.day_first = date.month_first = date_of(first, second, third);
    } else if (first.digits == 0) {
        date.day_first = date.month_first;
    } else if (second.digits == 0) {
        date.month_first = date.day_first;
    }
    date.may_start_with_year =
        hyphenated && second.digits == 2 && third.digits == 2 && date_of(first, second, third);
    return date.day_first || date.month_first ? std::optional(date) : std::nullopt;
}

std::vector<std::string> words_of(std::string_view text) {
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    std::vector<std::string> words;
    char last = ' ';
    for (std::size_t i = 0; i < text.size(); ++i) {
        char c = text[i];
        if ((c == '.' || c == ',') && is_digit(last) && i + 1 < text.size() &&
            is_digit(text[i + 1])) {
            words.back() += '.';
            continue;
        }
        if (is_ascii(c) && !is_letter(c) && !is_digit(c)) c = ' ';
        const bool starts =
            last == ' ' || is_digit(c) != is_digit(last) || (is_capital(c) && !is_capital(last));
        if (c != ' ' && starts) words.emplace_back();
        if (c != ' ') words.back() += is_capital(c) ? static_cast<char>(c | 0x20) : c;
        last = c;
    }
    return words;
}

bool has_word(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words_of(text),
                               [&](const std::string& word) { return is_any_of(word, words); });
}

std::optional<WrittenVisit> parse_visit_name(std::string_view text) {
    std::vector<std::string> words = words_of(text);
    // The visit's own number says nothing of its time, unless a unit is all that follows it.
    const bool is_numbered = words.size() > 2 && is_any_of(words[0], {"visit", "v"}) &&
                             is_digit(words[1][0]) &&
                             (words.size() > 3 || unit_of_visit(words[2]).empty());
    if (is_numbered) words.erase(words.begin(), words.begin() + 2);
    std::erase_if(words, [](const std::string& word) {
        return is_any_of(word, {"visit", "follow", "up", "followup", "fu"});
    });
    const bool is_baseline = !words.empty() && is_any_of(words[0], {"baseline", "bl", "bsl"});
    if (is_baseline) words.erase(words.begin());
    if (is_baseline && words.empty()) return WrittenVisit{};
    if (words.size() != 2) return std::nullopt;
    const bool unit_first = !is_digit(words[0][0]);
    const auto count = parse_plain_number(words[unit_first ? 1 : 0]);
    const std::string_view unit = unit_of_visit(words[unit_first ? 0 : 1]);
    if (!count || unit.empty()) return std::nullopt;
    // "Day -7" is before the baseline, but "Month-6" only has a hyphen.
    const std::string digit = words[unit_first ? 1 : 0].substr(0, 1);
    const bool is_before = contains(" " + std::string(text), " -" + digit) || contains(text, "−");
    return WrittenVisit{is_before ? -*count : *count, unit};
}

bool is_value(std::string_view text) {
    return parse_written_number(text) || parse_written_date(text);
}

}  // namespace ezmap
