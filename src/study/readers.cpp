#include "study/readers.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <ctime>

namespace ezmap {
namespace {

bool is_reader(const Study& study, const Signature& signature) {
    return reader_key(signature.reader) == reader_key(study.reader());
}

std::string by_whom(std::string_view deed, const Signature& signature) {
    return fmt::format("{} by {}, {}.", deed,
                       signature.reader.empty() ? "an unnamed reader" : signature.reader,
                       time_text(signature.time_s));
}

}  // namespace

std::string reader_key(const std::string& name) {
    return boost::to_lower_copy(boost::trim_copy(name));
}

bool is_open_to_reader(const Study& study, const NamedGrading& grading) {
    const GradingRecord& record = grading.record;
    return grading.origin.kind == GradingOrigin::Kind::reader && !record.signed_off &&
           (record.made.reader.empty() || is_reader(study, record.made));
}

bool is_imported(const NamedGrading& grading) {
    const GradingOrigin& origin = grading.origin;
    return origin.kind == GradingOrigin::Kind::file && origin.method == "imported";
}

std::string obstacle_to_sign_off(const Study& study, const NamedGrading& grading) {
    if (grading.partial) return "The scan is still being analysed.";
    if (grading.record.signed_off) return "This grading is signed off already.";
    if (reader_key(study.reader()).empty()) return "Enter your name as reader first.";
    return {};
}

std::string obstacle_to_review(const Study& study, const NamedGrading& grading) {
    if (!grading.record.signed_off) return "A grading is reviewed after it is signed off.";
    if (reader_key(study.reader()).empty()) return "Enter your name as reader first.";
    if (is_reader(study, *grading.record.signed_off)) {
        return "A second reader reviews it: change the reader's name.";
    }
    return {};
}

bool can_delete(const Study& study, const NamedGrading& grading) {
    return is_open_to_reader(study, grading) || is_imported(grading);
}

std::string time_text(std::int64_t time_s) {
    const std::time_t time = time_s;
    std::tm parts{};
    gmtime_r(&time, &parts);
    std::array<char, 48> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %R UTC", &parts)};
}

std::string readers_text(const NamedGrading& grading) {
    if (grading.origin.kind != GradingOrigin::Kind::reader) return {};
    const GradingRecord& record = grading.record;
    std::string text = by_whom(record.based_on.empty() ? "Graded" : "Corrected", record.made);
    if (record.masked) text += " Masked to dates and other gradings.";
    if (record.signed_off) text += " " + by_whom("Signed off", *record.signed_off);
    for (const Review& review : record.reviews) {
        text += " " + by_whom(review.approved ? "Approved" : "Returned", review.by);
    }
    return text;
}

}  // namespace ezmap
