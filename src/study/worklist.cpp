#include "study/worklist.hpp"

#include <algorithm>
#include <random>
#include <span>

#include "scan/error.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

const NamedGrading* own_masked(const Study& study, const StudyScan& scan) {
    const auto found = std::ranges::find_if(scan.gradings, [&](const NamedGrading& grading) {
        return grading.record.masked &&
               reader_key(grading.record.made.reader) == reader_key(study.reader());
    });
    return found == scan.gradings.end() ? nullptr : &*found;
}

const NamedGrading* automatic(const StudyScan& scan) {
    const auto found = std::ranges::find_if(scan.gradings, [](const NamedGrading& grading) {
        return grading.origin.kind == GradingOrigin::Kind::model && grading.is_kept() &&
               grading.record.status != GradingStatus::superseded;
    });
    return found == scan.gradings.end() ? nullptr : &*found;
}

}  // namespace

Worklist::Worklist(const Study& study, Start start, std::uint64_t seed) : start_(start) {
    if (reader_key(study.reader()).empty()) throw InputError("Enter your name as reader first.");
    for (const StudyScan& scan : study.scans()) {
        const NamedGrading* own = own_masked(study, scan);
        if (!scan.awaits_images && !scan.fingerprint.empty() && !(own && own->record.signed_off)) {
            scans_.push_back(scan.id);
        }
    }
    if (scans_.empty()) {
        throw InputError("No scan with images is left that you have not graded masked.");
    }
    std::ranges::shuffle(scans_, std::mt19937_64(seed));
}

bool Worklist::begin_current(Editor& editor, const ScanPixels* pixels) {
    Study& study = editor.study();
    const StudyScan& scan = study.scan(current());
    const NamedGrading* original = start_ == Start::automatic ? automatic(scan) : nullptr;
    if (const NamedGrading* own = own_masked(study, scan)) {
        own_ = own->id;
    } else if (original == nullptr) {
        own_ = study.begin_blank(scan.id, pixels, true);
    } else if (study.fetch_content(scan.id, original->id)) {
        own_ = study.begin_copy(scan.id, original->id, true);
    } else {
        return false;
    }
    editor.show(current(), own_);
    return true;
}

void Worklist::sign_off_current(Editor& editor) {
    editor.study().sign_off(current(), own_);
    own_ = {};
    ++position_;
}

void Worklist::skip_current(Editor& editor) {
    leave_current(editor);
    const auto rest = std::span(scans_).subspan(position_);
    std::ranges::rotate(rest, rest.begin() + 1);
}

void Worklist::leave_current(Editor& editor) {
    if (own_ == GradingId{}) return;
    editor.study().discard(current(), own_);
    own_ = {};
}

}  // namespace ezmap
