#include "session/workspace.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <set>

#include "formats/common/text.hpp"
#include "measure/measurements.hpp"
#include "scan/error.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"

namespace ezmap {

using State = AnalysisQueue::State;

namespace {

/// Whether a clinician has just opened both eyes of one patient, and not only from a study file.
bool brings_both_eyes(const Study& study, const std::vector<QueueEvent>& events) {
    std::set<PatientId> patients;
    std::set<Eye> eyes;
    bool has_new = false;
    for (const QueueEvent& event : events) {
        const StudyScan* scan = study.find(event.scan);
        if (event.kind != QueueEvent::Kind::opened || !scan) continue;
        patients.insert(scan->patient);
        eyes.insert(scan->info.eye);
        has_new |= scan->fingerprint.empty();
    }
    return has_new && !study.protocol() && patients.size() == 1 && eyes.contains(Eye::right) &&
           eyes.contains(Eye::left);
}

}  // namespace

Workspace::Workspace(Host& its_host)
    : host(its_host),
      queue(study, [this](int worker, const Request& request) { host.post(worker, request); }) {}

const StudyScan& Workspace::visible_scan() const {
    const StudyScan* found = visible().find(selected);
    if (!found)
        throw InputError(masked() ? "Leave the worklist or the practice first."
                                  : "Open a scan first.");
    return *found;
}

bool Workspace::is_analysing(ScanId id) const {
    const State state = queue.status(id).state;
    return state == State::waiting || state == State::running;
}

std::string Workspace::identity_text(const StudyScan& of) const {
    if (hide_identities || masked()) return "";
    const Identity& identity = of.info.identity;
    return identity.patient_number.empty() ? identity.name : identity.patient_number;
}

std::string Workspace::scan_title(const StudyScan& of) const {
    const ScanInfo& info = of.info;
    std::string title(name_of(info.eye));
    const auto add = [&](std::string_view part) {
        if (!part.empty()) title.append(title.empty() ? "" : " · ").append(part);
    };
    if (!masked()) {
        if (info.date) add(iso_text(*info.date));
        add(of.visit.name);
        if (!hide_identities && !info.date && of.visit.name.empty()) {
            add(file_name_of(info.source));
            add(info.series);
        }
    }
    if (info.pattern != Pattern::raster) add(name_of(info.pattern));
    return title.empty() ? "Scan" : title;
}

std::string Workspace::source_title(const std::string& source) const {
    return (hide_identities || masked()) && !source.empty() ? "(file name hidden)" : source;
}

void Workspace::select(ScanId id) {
    if (id == selected || !study.find(id)) return;
    if (scan() && scan()->grading_of_record()) last_good_ = selected;
    selected = id;
    // Asked for at once, so that this scan's first blocks come with their pixels.
    queue.pixels(id);
    centre_cursor();
}

void Workspace::centre_cursor() {
    const ScanInfo& info = scan()->info;
    ScanPoint place{.bscan = std::floor(info.bscans / 2.), .column = info.width / 2.};
    const NamedGrading* shown = editor.shown(selected);
    if (shown && !shown->partial && study.fetch_numbers(selected, shown->id)) {
        attempt([&] { place = study.numbers(selected, shown->id).fovea.value_or(place); });
    }
    move_cursor(place);
    cursor_moved = false;
}

void Workspace::move_cursor(ScanPoint point) {
    if (!scan()) return;
    const ScanInfo& info = scan()->info;
    cursor = {.bscan = std::clamp(std::round(point.bscan), 0., info.bscans - 1.),
              .column = std::clamp(point.column, 0.5, info.width - 0.5)};
    cursor_moved = true;
}

void Workspace::close(ScanId id) {
    queue.close(id);
    ++arrivals;
    if (!scan() && !study.scans().empty()) select(study.scans().back().id);
}

void Workspace::analyse(ScanId id, const std::optional<MethodChoice>& method) {
    if (study.is_locked()) throw InputError(std::string(locked_refusal));
    if (method) {
        queue.analyse(id, *method);
    } else {
        queue.analyse(id);
    }
    ++arrivals;
}

bool Workspace::gather_vessels(ScanId id) {
    if (!study.lacks_vessels(id) || !queue.files_of(id)) return true;
    if (!queue.has_fundus(id)) return false;
    study.set_fundus(id, queue.fundus(id));
    return true;
}

void Workspace::notify(std::string text, std::string source) {
    notices.push_back({.source = std::move(source), .text = std::move(text)});
}

void Workspace::notify_error(std::string text, std::string source) {
    notices.insert(std::ranges::partition_point(notices, &Notice::error),
                   {.error = true, .source = std::move(source), .text = std::move(text)});
    batch_failed = true;
}

void Workspace::notify_of_disputes() {
    for (Dispute& dispute : disputes(visible())) {
        if (std::ranges::count(notices, dispute.sentence, &Notice::text) == 0) {
            notify(std::move(dispute.sentence));
        }
    }
}

void Workspace::refuse(const std::string& text) {
    std::erase_if(notices,
                  [&](const Notice& each) { return each.source.empty() && each.text == text; });
    notices.insert(notices.begin(), {.error = true, .text = text});
}

bool Workspace::attempt(const std::function<void()>& act) {
    try {
        act();
        return true;
    } catch (const InputError& error) {
        refuse(error.what());
    } catch (const std::bad_alloc&) {
        refuse("That needs more memory than this browser allows.");
    }
    return false;
}

void Workspace::read_whole(const FileRef& file, double most_bytes, Host::Read read) {
    ++files_being_read;
    host.read_whole(file, most_bytes, [this, read = std::move(read)](std::optional<Bytes> bytes) {
        --files_being_read;
        attempt([&] { read(std::move(bytes)); });
    });
}

void Workspace::take_queue_events() {
    std::vector<QueueEvent> events = queue.take_events();
    ScanId to_select{};
    bool has_macular = false;
    bool merged = false;
    bool has_selected = false;
    for (QueueEvent& event : events) {
        const StudyScan* subject = study.find(event.scan);
        switch (event.kind) {
            case QueueEvent::Kind::opened:
                if (!subject) break;
                batch_succeeded |= queue.status(event.scan).state == State::idle;
                merged |= !subject->fingerprint.empty();
                // The first macular scan, or else the last of any kind.
                if (!has_macular) to_select = event.scan;
                has_macular |= subject->info.macular;
                has_selected |= event.scan == selected;
                break;
            case QueueEvent::Kind::analysed:
                batch_succeeded = true;
                if (!subject || masked()) break;
                if (event.scan == selected && !cursor_moved) centre_cursor();
                if (queue.status(selected).state == State::failed) to_select = event.scan;
                break;
            case QueueEvent::Kind::duplicate:
                batch_succeeded = true;
                if (!event.text.empty()) notify(std::move(event.text), std::move(event.source));
                if (!scan()) to_select = event.scan;
                break;
            case QueueEvent::Kind::failed:
                notify_error(std::move(event.text), std::move(event.source));
                if (subject && event.scan == selected && !editor.shown(selected)) {
                    to_select = last_good_;
                }
                break;
            case QueueEvent::Kind::left_out:
                notify(std::move(event.text), std::move(event.source));
                break;
        }
    }
    if (!events.empty()) ++arrivals;
    if (screen == Screen::scan && brings_both_eyes(visible(), events)) screen = Screen::patient;
    if (merged) notify_of_disputes();
    if (!masked() && !has_selected) select(to_select);
    if (!scan() && !study.scans().empty()) select(study.scans().front().id);
}

}  // namespace ezmap
