#include "session/results/patient_view.hpp"

#include <algorithm>

#include "formats/common/text.hpp"
#include "report/patient/note.hpp"
#include "report/patient/page_files.hpp"
#include "scan/error.hpp"
#include "session/results/following.hpp"
#include "session/workspace.hpp"

namespace ezmap {

PatientView::Inputs PatientView::inputs(std::optional<Eye> eye) const {
    const Study& study = workspace_.visible();
    const StudyScan* selected = study.find(workspace_.selected);
    if (!selected) return {};
    Inputs inputs{study.rate_plan(), study.patient(selected->patient).name()};
    for (const StudyScan& scan : study.scans()) {
        if (scan.patient != selected->patient || scan.info.eye != eye.value_or(scan.info.eye))
            continue;
        inputs.scans.push_back(scan.id);
        inputs.revisions.push_back(scan.revision);
    }
    return inputs;
}

bool PatientView::is_analysing(const Inputs& inputs) const {
    return std::ranges::any_of(inputs.scans,
                               [&](ScanId id) { return workspace_.is_analysing(id); });
}

std::size_t PatientView::scans_in_analysis() const {
    return std::ranges::count_if(inputs().scans,
                                 [&](ScanId id) { return workspace_.is_analysing(id); });
}

std::shared_ptr<const PatientPage> PatientView::page() const {
    const Inputs now = inputs();
    return now.scans == made_from_.scans && !is_analysing(now) ? page_ : nullptr;
}

const Image* PatientView::bscan(ScanId scan) const {
    const auto found = bscans_.find(scan);
    return found == bscans_.end() ? nullptr : &found->second.second;
}

std::shared_ptr<const FollowUp> PatientView::trend() const {
    const StudyScan* selected = workspace_.visible().find(workspace_.selected);
    const auto found = selected ? followed_.find(selected->info.eye) : followed_.end();
    // In a trial, it would sway whoever judges the scan.
    if (found == followed_.end() || workspace_.study.protocol()) return nullptr;
    const auto& [made_from, follow_up] = found->second;
    const Inputs now = inputs(selected->info.eye);
    const bool stands = made_from.scans == now.scans && !is_analysing(now);
    return stands && follow_up->series.fit.linear ? follow_up : nullptr;
}

bool PatientView::is_final() const { return page() && has_images_ && made_from_ == inputs(); }

ScreenText PatientView::text() const {
    const Inputs now = inputs();
    if (now.scans.empty()) return {};
    if (!problem_.empty() && made_from_ == now) return {.sentences = {problem_}};
    if (!is_final()) return {.working = true};
    ScreenText text;
    const std::string note = note_text(*page_, false);
    for (const std::string_view line : split(note, "\n")) text.sentences.emplace_back(line);
    return text;
}

Download PatientView::file(PageForm form, bool with_identity,
                           Image (*lettering)(const std::string&, double, int)) const {
    if (!is_final()) throw InputError("The patient's page is still being worked out.");
    if (!page_->has_result()) throw InputError("Neither eye has a result.");
    const PageImages images{[&](ScanId id) { return workspace_.queue.fundus(id); },
                            [&](ScanId id, int) { return *bscan(id); }};
    const PageFormat& format = page_formats.at(static_cast<std::size_t>(form));
    return {page_->file_stem + std::string(format.ending), std::string(format.media_type),
            std::string(as_text(
                page_file({workspace_.study, *page_, images, lettering, with_identity}, form)))};
}

bool PatientView::follow(EyeId eye, Budget& budget) {
    const auto known = followed_.find(eye.eye);
    if (known != followed_.end() && known->second.made_from == inputs(eye.eye)) return true;
    if (!following_.prepare(eye, budget)) return false;
    auto follow_up = std::make_shared<const FollowUp>(follow_eye(workspace_.study, eye));
    followed_[eye.eye] = {inputs(eye.eye), std::move(follow_up)};
    return true;
}

bool PatientView::make_page(PatientId patient, Budget& budget) {
    const Study& study = workspace_.study;
    for (const EyeId eye : eyes_on_page(study, patient)) {
        if (!follow(eye, budget)) return false;
        const ScanId shown = scan_on_page(study, *followed_.at(eye.eye).follow_up);
        if (shown != ScanId{} && !study.fetch_content(shown, study.scan(shown).of_record))
            return false;
    }
    page_ = std::make_shared<const PatientPage>(
        patient_page(study, patient, [&](EyeId eye) { return followed_.at(eye.eye).follow_up; }));
    // One that was missing may have been opened since.
    std::erase_if(bscans_, [&](const auto& held) {
        return held.second.second.empty() ||
               std::ranges::none_of(page_->eyes, [&](const EyeSummary& eye) {
                   return eye.scan == held.first && eye.bscan == held.second.first;
               });
    });
    return true;
}

bool PatientView::gather_images() {
    AnalysisQueue& queue = workspace_.queue;
    return std::ranges::all_of(page_->eyes, [&](const EyeSummary& eye) {
        if (!eye.has_result()) return true;
        if (!bscan(eye.scan)) {
            const bool is_read = queue.has_pixels(eye.scan);
            const Image& image = queue.pixels(eye.scan).bscans[eye.bscan].image;
            if (image.empty() && !is_read) return false;
            bscans_[eye.scan] = {eye.bscan, image};
        }
        return queue.has_fundus(eye.scan) &&
               queue.has_fundus(eye.follow_up->baseline.value_or(eye.scan));
    });
}

void PatientView::advance(Budget& budget) {
    const StudyScan* selected = workspace_.visible().find(workspace_.selected);
    const bool needs_page = workspace_.screen == Screen::patient || is_wanted;
    if (!selected || workspace_.editor.in_stroke()) return;
    if (!needs_page && (workspace_.screen != Screen::scan || workspace_.study.protocol())) return;
    const EyeId eye{selected->patient, selected->info.eye};
    const Inputs now = needs_page ? inputs() : inputs(eye.eye);
    if (is_analysing(now) || (!problem_.empty() && made_from_ == inputs())) return;
    problem_.clear();
    try {
        if (!needs_page) {
            if (now.scans.size() > 1) follow(eye, budget);
            return;
        }
        if (made_from_ != now) {
            if (!make_page(eye.patient, budget)) return;
            made_from_ = inputs();
        }
        has_images_ = gather_images();
    } catch (const InputError& error) {
        problem_ = error.what();
        page_.reset();
        followed_.clear();
        made_from_ = inputs();
    }
}

}  // namespace ezmap
