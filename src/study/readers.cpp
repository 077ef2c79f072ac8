#include "study/readers.hpp"

#include <fmt/format.h>

#include <algorithm>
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
    return fmt::format("{} by {}{}.", deed,
                       signature.reader.empty() ? "an unnamed reader" : signature.reader,
                       signature.time_s == 0 ? "" : ", " + time_text(signature.time_s));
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

const NamedGrading* method_result(const StudyScan& scan) {
    const auto found = std::ranges::find_if(scan.gradings, [](const NamedGrading& grading) {
        return grading.origin.kind == GradingOrigin::Kind::model && grading.is_kept() &&
               !grading.kept.outdated;
    });
    return found == scan.gradings.end() ? nullptr : &*found;
}

bool is_returned(const GradingRecord& record) {
    return !record.reviews.empty() && !record.reviews.back().approved;
}

bool is_from_worklist(const GradingRecord& record) {
    return record.masked || !record.unmasked.empty();
}

std::vector<Signature> authors_of(const GradingOrigin& origin, const GradingRecord& record) {
    if (origin.kind != GradingOrigin::Kind::reader) return {};
    std::vector<Signature> authors = record.earlier_authors;
    if (record.untouched) return authors;
    std::erase_if(authors, [&](const Signature& each) {
        return reader_key(each.reader) == reader_key(record.made.reader);
    });
    authors.push_back(record.made);
    return authors;
}

std::vector<Signature> authors_of(const NamedGrading& grading) {
    return authors_of(grading.origin, grading.record);
}

GradingOrigin origin_in_effect(GradingOrigin origin, const GradingRecord& record) {
    if (origin.kind == GradingOrigin::Kind::reader && !origin.model_name.empty() &&
        authors_of(origin, record).empty()) {
        origin.kind = GradingOrigin::Kind::model;
    }
    return origin;
}

std::string masking_text(const GradingRecord& record) {
    if (!record.unmasked.empty()) return "Not masked: " + record.unmasked + ".";
    if (!record.masked) return {};
    return record.from_package
               ? "Masked: read from a package without names, dates, numbers or others' work."
               : "Masked while grading, by a reader who had the study open before.";
}

bool is_empty_blank(const Study& study, ScanId scan, GradingId id) {
    const NamedGrading& named = study.grading(scan, id);
    if (named.origin.kind != GradingOrigin::Kind::reader || named.parent != Uid{} ||
        named.record.signed_off) {
        return false;
    }
    return std::ranges::none_of(study.content(scan, id).bscans, [](const GradedBScan& bscan) {
        return std::ranges::count(bscan.ez, EzState::present) > 0;
    });
}

std::string obstacle_to_record(const Study& study, const NamedGrading& grading) {
    if (study.is_locked()) return std::string(locked_refusal);
    if (study.protocol()) return "Under a protocol, a grading counts once it is final.";
    if (grading.partial) return "The scan is still being analysed.";
    if (!grading.is_kept()) return "Nothing has been graded in it yet.";
    if (is_returned(grading.record)) return "It was returned. Correct it, or have it approved.";
    if (grading.record.signed_at_other_scale) {
        return "It was signed at another scale. Sign it again, at the present one.";
    }
    return {};
}

std::string obstacle_to_close(const Study& study, const StudyScan& scan) {
    if (scan.fingerprint.empty()) return {};
    if (study.is_locked()) return std::string(locked_refusal);
    const auto is_signed = [](const NamedGrading& each) {
        return each.record.signed_off.has_value();
    };
    if (study.protocol() && std::ranges::any_of(scan.gradings, is_signed)) {
        return "A scan that has been read stays in the trial's record. Leave it out instead.";
    }
    return {};
}

std::string obstacle_to_sign_off(const Study& study, const NamedGrading& grading) {
    if (study.is_locked()) return std::string(locked_refusal);
    if (grading.partial) return "The scan is still being analysed.";
    if (grading.record.signed_off && !grading.record.signed_at_other_scale) {
        return "This grading is signed off already.";
    }
    if (reader_key(study.reader()).empty()) return "Enter your name as reader first.";
    return {};
}

std::string obstacle_to_review(const Study& study, const NamedGrading& grading) {
    if (study.is_locked()) return std::string(locked_refusal);
    if (!grading.record.signed_off) return "A grading is reviewed after it is signed off.";
    if (reader_key(study.reader()).empty()) return "Enter your name as reader first.";
    if (is_reader(study, *grading.record.signed_off)) {
        return "A second reader reviews it: change the reader's name.";
    }
    for (const Signature& author : authors_of(grading)) {
        if (is_reader(study, author))
            return "It holds your own corrections: another reader reviews it.";
    }
    return {};
}

bool can_delete(const Study& study, const NamedGrading& grading) {
    return !study.is_locked() && (is_open_to_reader(study, grading) || is_imported(grading));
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
    std::string text;
    for (const Signature& author : authors_of(grading)) {
        text += (text.empty() ? "" : " ") +
                by_whom(record.based_on.empty() ? "Graded" : "Corrected", author);
    }
    if (text.empty()) text = "Accepted without a correction.";
    if (is_from_worklist(record)) text += " " + masking_text(record);
    if (record.signed_off) text += " " + by_whom("Signed off", *record.signed_off);
    for (const Review& review : record.reviews) {
        text += " " + by_whom(review.approved ? "Approved" : "Returned", review.by);
    }
    return text;
}

}  // namespace ezmap
