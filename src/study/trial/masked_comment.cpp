#include "study/trial/masked_comment.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "formats/common/text.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

constexpr std::string_view digits = "0123456789";

std::string_view without_punctuation(std::string_view word) {
    constexpr std::string_view marks = ".,;:!?()\"'#";
    word.remove_prefix(std::min(word.size(), word.find_first_not_of(marks)));
    return word.substr(0, word.find_last_not_of(marks) + 1);
}

/// As in "12" or "12-14", but no year.
bool may_number_scans(std::string_view word) {
    const std::vector<std::string_view> ends = split(word, "-–");
    return ends.size() <= 2 && std::ranges::all_of(ends, [](std::string_view end) {
               return end.find_first_not_of(digits) == std::string_view::npos &&
                      parse_integer(end).value_or(1900) < 1900;
           });
}

bool is_unit(std::string_view word) {
    return word.starts_with("mm") || word.starts_with("micro") ||
           is_any_of(word, {"µm", "μm", "um", "%", "percent", "degrees", "days", "weeks", "months",
                            "years"});
}

void hide_numbers(std::string_view lower, std::vector<bool>& hidden) {
    std::vector<std::string_view> words = split(lower, " \t\r\n");
    std::ranges::transform(words, words.begin(), without_punctuation);
    bool lists_scans = false;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string_view word = words[index];
        if (word.find_first_of(digits) == std::string_view::npos) {
            lists_scans = word.ends_with("scan") || word.ends_with("scans") ||
                          (lists_scans && is_any_of(word, {"and", "or", "to", "-", "–"}));
            continue;
        }
        const bool has_unit = index + 1 < words.size() && is_unit(words[index + 1]);
        lists_scans = lists_scans && !has_unit && may_number_scans(word);
        if (lists_scans) continue;
        const std::string_view last = words[has_unit ? index + 1 : index];
        std::fill(hidden.begin() + (word.begin() - lower.begin()),
                  hidden.begin() + (last.end() - lower.begin()), true);
    }
}

}  // namespace

std::set<std::string> telling_words(const Study& master, const std::string& reader) {
    std::set<std::string> words{"baseline",  "January", "February", "March",
                                "April",     "June",    "July",     "August",
                                "September", "October", "November", "December"};
    for (const Patient& patient : master.patients())
        words.insert({patient.label, patient.pseudonym});
    for (const StudyScan& scan : master.scans()) {
        const Identity& identity = scan.info.identity;
        words.insert({scan.visit.name, scan.visit.arm, identity.patient_number});
        for (const std::string_view part : split(identity.name, " ,^")) words.emplace(part);
        if (scan.info.date) words.insert(iso_text(*scan.info.date));
        for (const NamedGrading& grading : scan.gradings) {
            words.insert(grading.record.made.reader);
            for (const Review& review : grading.record.reviews) words.insert(review.by.reader);
        }
    }
    if (const Protocol* protocol = master.protocol()) {
        for (const PlannedVisit& visit : protocol->visits) words.insert(visit.name);
    }
    // Shorter ones would take B-scans' numbers and the word "a" with them.
    std::erase_if(words, [&](const std::string& word) {
        return word.size() < 3 || reader_key(word) == reader_key(reader);
    });
    return words;
}

std::string masked_comment(const std::string& comment, const std::set<std::string>& words) {
    const auto is_letter = [&](std::size_t at) {
        return at < comment.size() && std::isalnum(static_cast<unsigned char>(comment[at])) != 0;
    };
    std::vector<bool> hidden(comment.size());
    const std::string lower = lower_case(comment);
    for (const std::string& word : words) {
        const std::string key = lower_case(word);
        for (auto at = lower.find(key); at != std::string::npos; at = lower.find(key, at + 1)) {
            if (is_letter(at - 1) || is_letter(at + key.size())) continue;
            std::fill_n(hidden.begin() + at, key.size(), true);
        }
    }
    hide_numbers(lower, hidden);
    std::string text;
    for (std::size_t at = 0; at < comment.size(); ++at) {
        if (!hidden[at]) text += comment[at];
        if (hidden[at] && (at == 0 || !hidden[at - 1])) text += "[masked]";
    }
    return text;
}

}  // namespace ezmap
