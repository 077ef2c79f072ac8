#include "formats/common/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <pugixml.hpp>

namespace ezmap {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Removes the leading digits from the text, and returns them without leading zeros.
std::string_view take_digits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::string letters_to_utf8(const std::string& bytes) {
    std::wstring wide = pugi::as_wide(bytes);
    const bool all_characters = std::ranges::all_of(
        wide, [](wchar_t c) { return c < 0xD800 || (c > 0xDFFF && c <= 0x10FFFF); });
    if (all_characters && pugi::as_utf8(wide) == bytes) return bytes;
    wide.clear();
    for (const char c : bytes) wide.push_back(static_cast<unsigned char>(c));
    return pugi::as_utf8(wide);
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lower);
    return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lower, lower);
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find_first_of(separators));
        if (!part.empty()) parts.push_back(part);
        text.remove_prefix(std::min(part.size() + 1, text.size()));
    }
    return parts;
}

std::string to_utf8(std::string_view text) {
    // A path may have a folder in one encoding and a file in the other.
    const auto is_ascii = [](unsigned char c) { return c < 128; };
    std::string result;
    for (auto at = text.begin(); at != text.end();) {
        const auto first = std::find_if_not(at, text.end(), is_ascii);
        result.append(at, first);
        at = std::find_if(first, text.end(), is_ascii);
        if (first != at) result += letters_to_utf8({first, at});
    }
    return result;
}

std::string lower_ascii(std::string_view text) {
    std::string result = lower_case(text);
    std::erase_if(result, [](unsigned char c) { return c == 0 || c > 127; });
    return result;
}

std::optional<double> parse_number(std::string_view text) {
    std::string digits(trimmed(text));
    std::ranges::replace(digits, ',', '.');
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (digits.empty() || end != digits.data() + digits.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::optional<int> parse_integer(std::string_view text) {
    const std::optional<double> value = parse_number(text);
    if (!value || std::abs(*value) > 1e9 || *value != std::floor(*value)) return std::nullopt;
    return static_cast<int>(*value);
}

bool natural_less(std::string_view a, std::string_view b) {
    std::string_view rest_a = a;
    std::string_view rest_b = b;
    while (!rest_a.empty() && !rest_b.empty()) {
        if (is_digit(rest_a[0]) && is_digit(rest_b[0])) {
            const std::string_view x = take_digits(rest_a);
            const std::string_view y = take_digits(rest_b);
            if (x != y) return x.size() == y.size() ? x < y : x.size() < y.size();
            continue;
        }
        if (lower(rest_a[0]) != lower(rest_b[0])) return lower(rest_a[0]) < lower(rest_b[0]);
        rest_a.remove_prefix(1);
        rest_b.remove_prefix(1);
    }
    return rest_a.empty() && rest_b.empty() ? a < b : rest_a.empty();
}

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return name.substr(0, name.rfind('.'));
}

std::string extension_of(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return lower_case(name.substr(std::min(stem_of(name).size() + 1, name.size())));
}

}  // namespace ezmap
