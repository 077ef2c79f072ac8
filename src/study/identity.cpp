#include "study/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/hash2/sha2.hpp>
#include <cctype>
#include <string_view>
#include <vector>

namespace ezmap {
namespace {

using Words = std::vector<std::string>;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Runs of letters and runs of digits, in lower case: "DOE^Jane" and "Doe, Jane" are alike.
Words words_of(std::string_view text) {
    Words words;
    char previous = 0;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < 0x80 && std::isalnum(byte) == 0) {
            previous = 0;
            continue;
        }
        if (previous == 0 || is_digit(previous) != is_digit(letter)) words.emplace_back();
        words.back() += byte < 0x80 ? static_cast<char>(std::tolower(byte)) : letter;
        previous = letter;
    }
    return words;
}

bool is_filler(const std::string& word) {
    if (is_digit(word.front())) {
        const std::string number = word.substr(std::min(word.find_first_not_of('0'), word.size()));
        const bool repeated =
            number.size() > 2 && std::ranges::count(number, number.front()) == std::ssize(number);
        const bool counting =
            number.size() > 2 && std::string_view("1234567890").starts_with(number);
        return number.empty() || number == "1" || repeated || counting;
    }
    constexpr auto fillers = std::to_array<std::string_view>(
        {"a",          "de",      "default", "deid",    "deidentified", "demo",
         "doe",        "dummy",   "empty",   "first",   "firstname",    "id",
         "identified", "jane",    "john",    "last",    "lastname",     "masked",
         "n",          "na",      "name",    "nn",      "no",           "noname",
         "none",       "null",    "pat",     "patient", "patientid",    "patientname",
         "redacted",   "removed", "subject", "surname", "test",         "unk",
         "unknown",    "unnamed"});
    return word.starts_with("anon") || word.find_first_not_of('x') == std::string::npos ||
           std::ranges::find(fillers, word) != fillers.end();
}

bool is_telling(const Words& words) { return !std::ranges::all_of(words, is_filler); }

/// Anonymisers keep the year at most, and write the first of January.
bool is_telling(const std::optional<Date>& birth) {
    return birth && birth->year > 1900 && (birth->month != 1 || birth->day != 1);
}

}  // namespace

bool is_same_person(const Identity& a, const Identity& b) {
    const Words name = words_of(a.name);
    const Words number = words_of(a.patient_number);
    const Words other_name = words_of(b.name);
    const Words other_number = words_of(b.patient_number);
    const auto differ = [](const Words& x, const Words& y) {
        return !x.empty() && !y.empty() && x != y;
    };
    if (differ(name, other_name) || differ(number, other_number) ||
        (a.birth_date && b.birth_date && a.birth_date != b.birth_date)) {
        return false;
    }
    if (number == other_number && is_telling(number)) return true;
    const bool same_birth = a.birth_date == b.birth_date && is_telling(a.birth_date);
    const bool same_number = number == other_number && !number.empty();
    // A study code such as "RP-022" stands in the name's place, often with the number 1.
    const bool is_code = std::ranges::any_of(a.name, is_digit);
    return name == other_name && is_telling(name) && (same_birth || (same_number && is_code));
}

std::string identity_key(const ScanInfo& info) {
    const Identity& identity = info.identity;
    if (!is_same_person(identity, identity)) return {};
    const std::string text = fmt::format("EZMap patient|{}|{}|{}|{}", info.simulated,
                                         fmt::join(words_of(identity.name), " "),
                                         fmt::join(words_of(identity.patient_number), " "),
                                         identity.birth_date ? iso_text(*identity.birth_date) : "");
    constexpr int rounds = 10'000;
    boost::hash2::digest<32> digest;
    for (int round = 0; round < rounds; ++round) {
        boost::hash2::sha2_256 hash;
        round == 0 ? hash.update(text.data(), text.size()) : hash.update(digest.data(), 32);
        digest = hash.result();
    }
    return to_string(digest).substr(0, 10);
}

}  // namespace ezmap
