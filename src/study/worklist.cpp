#include "study/worklist.hpp"

#include <algorithm>
#include <random>
#include <span>

#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

constexpr std::string_view leaving = "Left the masked worklist";
constexpr const char* has_left = "the reader left the worklist before signing it";

bool is_own(const Study& study, const NamedGrading& grading) {
    return is_from_worklist(grading.record) &&
           reader_key(grading.record.made.reader) == reader_key(study.reader());
}

template <typename Test>
const NamedGrading* find_own(const Study& study, const StudyScan& scan, Test test) {
    const auto found = std::ranges::find_if(scan.gradings, [&](const NamedGrading& grading) {
        return is_own(study, grading) && test(grading.record);
    });
    return found == scan.gradings.end() ? nullptr : &*found;
}

const NamedGrading* own_draft(const Study& study, const StudyScan& scan) {
    return find_own(study, scan, [](const GradingRecord& each) { return !each.signed_off; });
}

/// Outside a package, the reader has had the whole study before them. Empty if they are masked.
std::string why_not_masked(const Study& study, const StudyScan& scan) {
    if (study.package()) return {};
    const auto tells = [&](const NamedGrading& each) {
        return each.is_kept() && is_by_person(each) &&
               (!is_own(study, each) || !each.record.reviews.empty());
    };
    for (const StudyScan& visit : study.scans()) {
        if (visit.patient == scan.patient && std::ranges::any_of(visit.gradings, tells)) {
            return "the study that the reader had open showed earlier work on this patient";
        }
    }
    const auto left_here = [&](const AuditEntry& entry) {
        return entry.scan == scan.id && entry.what == leaving &&
               reader_key(entry.by.reader) == reader_key(study.reader());
    };
    return std::ranges::any_of(study.audit(), left_here) ? has_left : "";
}

}  // namespace

const NamedGrading* returned_to_reader(const Study& study, const StudyScan& scan) {
    return find_own(study, scan, [](const GradingRecord& each) {
        return each.status == GradingStatus::returned;
    });
}

bool awaits_reader(const Study& study, const StudyScan& scan) {
    const auto is_signed = [](const GradingRecord& each) { return each.signed_off.has_value(); };
    return !find_own(study, scan, is_signed) || returned_to_reader(study, scan);
}

Worklist::Worklist(const Study& study, Start start, std::uint64_t seed) : start_(start) {
    if (study.is_locked()) throw InputError(std::string(locked_refusal));
    if (study.protocol()) {
        throw InputError(
            "Whoever opens a trial's study is no longer masked. Make a package for each reader.");
    }
    if (reader_key(study.reader()).empty()) throw InputError("Enter your name as reader first.");
    for (const StudyScan& scan : study.scans()) {
        if (!scan.awaits_images && !scan.fingerprint.empty() && awaits_reader(study, scan)) {
            scans_.push_back(scan.id);
        }
    }
    if (scans_.empty()) {
        throw InputError("No scan with images is left that you have not graded masked.");
    }
    if (study.package()) {
        std::ranges::sort(scans_, {}, [&](ScanId id) { return study.scan(id).kept.since; });
    } else {
        std::ranges::shuffle(scans_, std::mt19937_64(seed));
    }
}

bool Worklist::begin_current(Editor& editor, const ScanPixels* pixels) {
    Study& study = editor.study();
    const StudyScan& scan = study.scan(current());
    const NamedGrading* original = returned_to_reader(study, scan);
    if (original == nullptr && start_ == Start::automatic) original = method_result(scan);
    if (const NamedGrading* own = own_draft(study, scan)) {
        own_ = own->id;
    } else if (original == nullptr) {
        own_ = study.begin_blank(scan.id, pixels, true);
    } else if (study.fetch_content(scan.id, original->id)) {
        own_ = study.begin_copy(scan.id, original->id, true);
    } else {
        return false;
    }
    StudyChanges changes(study);
    changes.set_masked(true);
    if (const std::string why = why_not_masked(study, scan); !why.empty()) {
        changes.unmask(scan.id, own_, why);
    }
    editor.show(current(), own_);
    return true;
}

void Worklist::sign_off_current(Editor& editor, bool even_without_ez) {
    editor.study().sign_off(current(), own_, even_without_ez);
    put_down(editor.study());
    ++position_;
}

void Worklist::skip_current(Editor& editor) {
    put_down(editor.study());
    const auto rest = std::span(scans_).subspan(position_);
    std::ranges::rotate(rest, rest.begin() + 1);
}

void Worklist::put_down(Study& study) {
    if (own_ != GradingId{}) study.discard(current(), std::exchange(own_, {}));
    StudyChanges(study).set_masked(false);
}

void Worklist::leave(Editor& editor) {
    Study& study = editor.study();
    if (is_done() || study.find(current()) == nullptr) own_ = {};
    put_down(study);
    if (is_done() || study.package()) return;
    StudyChanges changes(study);
    if (study.find(current())) changes.log({.scan = current(), .what = std::string(leaving)});
    for (const StudyScan& scan : study.scans()) {
        if (const NamedGrading* draft = own_draft(study, scan)) {
            changes.unmask(scan.id, draft->id, has_left);
        }
    }
}

}  // namespace ezmap
