#include "session/keeping/autosaving.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

std::string offer_text(const Study& study, const Offer& offer) {
    std::set<ScanId> scans;
    for (const StoredWork& work : offer.work) scans.insert(*scan_that_lacks(study, work.label));
    return fmt::format("This browser kept {} on {}, last changed {}.",
                       offer.reader.empty() ? "earlier work" : "work by " + offer.reader,
                       scans.size() > 1 ? fmt::format("{} of the open scans", scans.size())
                       : study.scans().size() == 1 ? "this scan"
                                                   : "one of the open scans",
                       time_text(offer.work.front().label.time_s));
}

}  // namespace

bool Autosaving::holds_all() const {
    const Study& study = workspace_.study;
    // Only a study file keeps a lock.
    if (study.is_locked() && study.has_unsaved_work() &&
        study.audit().back().topic == AuditEntry::Topic::trial)
        return false;
    return study.has_unsaved_work() && held_ == study.last_work() && !workspace_.editor.in_stroke();
}

std::span<const Offer> Autosaving::offers() const {
    return workspace_.masked() ? std::span<const Offer>() : offers_;
}

void Autosaving::note_failure(const std::string& cause) {
    if (failure_.empty()) failure_dismissed_ = false;
    failure_ =
        fmt::format("Autosave is not working: this browser's {}. Save a study file often.",
                    cause == "QuotaExceededError" ? "storage is full" : "storage is blocked");
}

void Autosaving::store_all_again(bool at_once) {
    autosave_.repeat();
    held_.reset();
    if (!at_once) stopped_at_ = workspace_.study.last_work();
}

void Autosaving::store_next() {
    const Study& study = workspace_.study;
    if (storing_ || workspace_.editor.in_stroke() || stopped_at_ == study.last_work()) return;
    if (!autosave_.is_due(study)) {
        if (autosave_.has_taken_all(study)) held_ = study.last_work();
        return;
    }
    held_.reset();
    const auto stored = [this](const std::string& cause) {
        storing_ = false;
        if (cause.empty()) {
            failure_.clear();
            return;
        }
        note_failure(cause);
        store_all_again(false);
    };
    storing_ =
        workspace_.attempt([&] { workspace_.host.store_work(autosave_.take_next(study), stored); });
    if (!storing_) store_all_again(false);
}

void Autosaving::list_again() {
    workspace_.host.list_work([this](std::vector<StoredWork> listed, const std::string& cause) {
        if (!cause.empty()) note_failure(cause);
        std::ranges::stable_sort(listed, std::greater(),
                                 [](const StoredWork& work) { return work.label.time_s; });
        listed_ = std::move(listed);
        offered_at_arrival_.reset();
    });
}

void Autosaving::find_offers() {
    if (std::exchange(offered_at_arrival_, workspace_.arrivals) == workspace_.arrivals) return;
    offers_.clear();
    for (const StoredWork& work : listed_) {
        if (answered_.contains(work.key) || !scan_that_lacks(workspace_.study, work.label))
            continue;
        const auto theirs =
            std::ranges::find(offers_, reader_key(work.label.reader),
                              [](const Offer& each) { return reader_key(each.reader); });
        (theirs == offers_.end() ? offers_.emplace_back(Offer{work.label.reader}) : *theirs)
            .work.push_back(work);
    }
    for (Offer& offer : offers_) offer.text = offer_text(workspace_.study, offer);
}

void Autosaving::put_off(const Offer& offer) {
    for (const StoredWork& work : offer.work) answered_.insert(work.key);
    offered_at_arrival_.reset();
}

void Autosaving::restore_one(const AutosaveLabel& label, std::optional<Bytes> bytes) {
    Study& study = workspace_.study;
    // A later record holds all of an earlier one, unless the two were made side by side.
    const auto scan = scan_that_lacks(study, label);
    if (!scan) return;
    if (!bytes) throw InputError("The stored work has been erased meanwhile.");
    const ScanInfo before = study.scan(*scan).info;
    recover(study, *scan, std::move(*bytes));
    ++workspace_.arrivals;
    if (!same_scale(before, study.scan(*scan).info)) workspace_.analyse(*scan);
    if (!workspace_.masked()) workspace_.editor.show(*scan, {});
    workspace_.announcement = "The work is restored.";
}

void Autosaving::restore_each(const std::vector<StoredWork>& all,
                              const std::function<void()>& done) {
    if (all.empty()) done();
    const auto left = std::make_shared<std::size_t>(all.size());
    for (const StoredWork& work : all) {
        ++workspace_.files_being_read;
        workspace_.host.load_work(
            work.key, [this, label = work.label, left, done](std::optional<Bytes> bytes) {
                --workspace_.files_being_read;
                workspace_.attempt([&] { restore_one(label, std::move(bytes)); });
                if (--*left == 0) done();
            });
    }
}

void Autosaving::restore(const Offer& offer) {
    put_off(offer);
    restore_each(offer.work, [this] { workspace_.notify_of_disputes(); });
}

void Autosaving::restore_own(std::function<void()> done) {
    ++workspace_.files_being_read;
    workspace_.host.list_work([this, done = std::move(done)](std::vector<StoredWork> listed,
                                                             const std::string& /*cause*/) {
        --workspace_.files_being_read;
        const Study& study = workspace_.study;
        std::erase_if(listed, [&](const StoredWork& work) {
            return reader_key(work.label.reader) != reader_key(study.reader()) ||
                   !scan_that_lacks(study, work.label);
        });
        restore_each(listed, done);
    });
}

void Autosaving::discard(const Offer& offer) {
    put_off(offer);
    for (const StoredWork& work : offer.work) workspace_.host.discard_work(work.key);
}

void Autosaving::erase_all() {
    store_all_again(false);
    workspace_.host.erase_all_work([this](const std::string& cause) {
        list_again();
        workspace_.notify(cause.empty() ? "This browser no longer holds any work."
                                        : "The browser refused to erase it (" + cause + ").");
    });
}

void Autosaving::erased_elsewhere() {
    store_all_again(workspace_.study.has_unsaved_work());
    list_again();
}

void Autosaving::advance() {
    store_next();
    const auto& scans = workspace_.study.scans();
    const std::size_t known = scans.size() - std::ranges::count(scans, "", &StudyScan::fingerprint);
    if (std::exchange(listed_for_scans_, known) != known) list_again();
    find_offers();
}

}  // namespace ezmap
