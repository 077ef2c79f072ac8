// What workers' replies do to the study.

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "intake/copies.hpp"
#include "queue/analysis_queue.hpp"
#include "scan/error.hpp"
#include "study/fingerprint.hpp"
#include "study/study_file.hpp"
#include "study/trial/package.hpp"

namespace ezmap {

using Kind = Request::Kind;

void AnalysisQueue::worker_replied(int worker, Reply reply) {
    auto& tasks = workers_.at(worker).tasks;
    const bool last = reply.last;
    take(tasks.front(), std::move(reply));
    if (last) tasks.pop_front();
}

void AnalysisQueue::worker_crashed(int worker, const std::string& path) {
    const std::string cause = "Reading it crashed or ran out of memory. It may be damaged.";
    auto& tasks = workers_[worker].tasks;
    if (!tasks.empty() && !tasks.front().cancelled) {
        Task& task = tasks.front();
        const auto blamed = [&](const FileRef& file) { return file.path == path; };
        if (task.request.kind == Kind::catalog && std::erase_if(task.request.scan.files, blamed)) {
            // The other files are catalogued again without it.
            events_.push_back({.kind = QueueEvent::Kind::failed, .source = path, .text = cause});
        } else {
            take(task, {.error = cause});
            tasks.pop_front();
        }
    }
    worker_stopped(worker);
}

void AnalysisQueue::take(const Task& task, Reply reply) {
    const Kind kind = task.request.kind;
    if (task.parts) {
        task.parts->take_reply(task.request.member, std::move(reply));
        return;
    }
    if (task.cancelled || (kind != Kind::catalog && !sources_.contains(task.scan))) return;
    if (!reply.error.empty()) {
        if (!task.for_vessels) fail(task, reply.error);
        return;
    }
    if (kind == Kind::fundus && study_.lacks_vessels(task.scan))
        study_.set_fundus(task.scan, reply.images.front().image);
    if (!reply.images.empty()) take_pixels(task, std::move(reply.images));

    const auto analysis = std::ranges::find(analyses_, task.analysis, &Analysis::serial);
    if (kind == Kind::catalog) {
        take_catalog(task, std::move(reply));
    } else if (kind == Kind::stored_lines && reply.grading) {
        study_.add_stored_lines(task.scan, std::move(*reply.grading));
    } else if (kind == Kind::block && analysis != analyses_.end()) {
        take_block(*analysis, task, std::move(reply));
    } else if (kind == Kind::finish && analysis != analyses_.end()) {
        take_finished(*analysis, std::move(*reply.grading));
    } else if (kind == Kind::block && study_.scan(task.scan).fingerprint.empty()) {
        // A scan that is only looked at can be graded from blank, and saved, too.
        const PixelCache::Entry* entry = cache_.find(task.scan);
        const bool whole = entry && std::ranges::count(entry->bscans, PixelCache::Load::yes) ==
                                        study_.scan(task.scan).info.bscans;
        if (whole && status(task.scan).state == State::idle)
            take_fingerprint(task.scan, fingerprint_of(entry->pixels));
    }
}

std::map<std::string, std::vector<ScanId>> AnalysisQueue::take_studies(
    std::vector<FoundStudy> found, const std::vector<FileRef>& files) {
    std::map<std::string, std::vector<ScanId>> ids;
    const auto attempt = [&](const std::string& path, const auto& step) {
        try {
            step();
        } catch (const InputError& error) {
            events_.push_back(
                {.kind = QueueEvent::Kind::failed, .source = path, .text = error.what()});
        }
    };
    const auto merge = [&](const std::string& path, Study study) {
        const bool is_package = study.package().has_value();
        const std::uint64_t before = study_.revision();
        ids[path] = study_.merge(std::move(study));
        if (is_package && !study_.package()) {
            events_.push_back({.kind = QueueEvent::Kind::left_out,
                               .source = path,
                               .text = taking_back_text(study_, before)});
        }
        for (const ScanId id : ids[path]) {
            events_.push_back({.kind = QueueEvent::Kind::opened, .scan = id});
            // The file may have brought a scale for a scan that was open.
            refresh_stale(id);
        }
    };
    // They come last, so as to find the study that they belong to.
    std::map<std::string, Study> packages;
    for (FoundStudy& each : found) {
        ids[each.path].clear();
        attempt(each.path, [&] {
            const auto rest = std::make_shared<FetchedParts>(
                *std::ranges::find(files, each.path, &FileRef::path));
            study_files_.push_back(rest);
            Study study = read_study(std::move(each.members), rest);
            if (study.package()) {
                packages.emplace(each.path, std::move(study));
            } else {
                merge(each.path, std::move(study));
            }
        });
    }
    for (auto& package : packages) {
        attempt(package.first, [&] { merge(package.first, std::move(package.second)); });
    }
    return ids;
}

void AnalysisQueue::take_fingerprint(ScanId id, const std::string& fingerprint) {
    const ScanInfo info = study_.scan(id).info;
    const bool was_analysed = analysis_of(id) != nullptr;
    const Source source = sources_.at(id);
    const auto [kept, duplicate, error] = recognise(study_, id, fingerprint);
    std::vector<ScanId> gone;
    for (const auto& [other, unused] : sources_) {
        if (!study_.find(other)) gone.push_back(other);
    }
    for (const ScanId other : gone) forget(other);
    if (!duplicate) {
        want_vessels(id);
        return;
    }

    scans_done_ += was_analysed;
    const bool scaled = error.empty() && take_scale_of_copy(study_, kept, info);
    events_.push_back(
        {.kind = QueueEvent::Kind::duplicate,
         .scan = kept,
         .source = source.ref.source,
         .text = kept == ScanId{} ? ""
                 : scaled
                     ? "It is open already, and counts once. Its scale was entered from this file."
                     : "It is open already, and counts once.",
         .gone = id});
    if (!error.empty()) {
        events_.push_back(
            {.kind = QueueEvent::Kind::failed, .source = source.ref.source, .text = error});
        return;
    }
    // Another export of the same images may hold another grader's lines.
    if (info.has_stored_lines)
        urgent_.push_back(
            {.request = {.kind = Kind::stored_lines, .scan = source.ref}, .scan = kept});
    if (refresh_stale(kept) || !was_analysed || analysis_of(kept)) return;
    // Opening it again is a way to ask for a result that it lacks, such as another method's.
    const auto& made_by = sources_.at(kept).made_by;
    if (std::ranges::none_of(made_by,
                             [&](const auto& each) { return each.second == source.method; }))
        analyse(kept, *source.method);
}

void AnalysisQueue::take_catalog(const Task& task, Reply reply) {
    const Request& request = task.request;
    std::unordered_map<std::string_view, const FileRef*> by_path;
    for (const FileRef& file : request.scan.files) by_path.emplace(file.path, &file);
    const auto ref_of = [&](const FoundScan& found) {
        ScanRef ref{{}, request.scan.each_image, found.info.source, found.info.series};
        for (const std::string& path : found.paths) ref.files.push_back(*by_path.at(path));
        return ref;
    };

    const auto in_study = take_studies(std::move(reply.studies), request.scan.files);
    std::erase_if(reply.scans, [&](const FoundScan& found) {
        const auto study = in_study.find(found.info.source);
        if (study == in_study.end()) return false;
        const ScanId id = scan_with_images(study_, study->second, found.info);
        if (id != ScanId{} && !sources_.contains(id)) {
            sources_[id] = {.ref = ref_of(found), .stored_lines_asked = true};
            study_.note_images_found(id);
            want_vessels(id);
        } else if (id != ScanId{} && sources_.at(id).ref.source == found.info.source) {
            // The file has been saved over, and the old one can no longer be read.
            sources_.at(id).ref = ref_of(found);
        }
        return true;
    });

    if (study_.package() && !std::exchange(reply.scans, {}).empty()) {
        reply.failures.push_back({"", "A masked package is open, and takes in no other scans."});
    }
    const Intake intake = plan_intake(reply.scans, std::move(reply.failures), *task.intake);
    const auto report = [&](QueueEvent::Kind kind, const std::vector<FileNote>& notes) {
        for (const auto& [source, text] : notes)
            events_.push_back({.kind = kind, .source = source, .text = text});
    };
    report(QueueEvent::Kind::failed, intake.failures);
    report(QueueEvent::Kind::left_out, intake.notes);
    report(QueueEvent::Kind::left_out, reply.left_out);
    for (const Arrival& arrival : intake.arrivals) {
        const FoundScan& found = reply.scans[arrival.index];
        const ScanId id = admit(study_, found.info, arrival);
        sources_[id] = {.ref = ref_of(found)};
        events_.push_back({.kind = QueueEvent::Kind::opened, .scan = id});
        if (!arrival.unasked) analyse(id);
    }
}

void AnalysisQueue::take_pixels(const Task& task, std::vector<BScan> images) {
    PixelCache::Entry* entry = cache_.find(task.scan);
    if (!entry) return;
    if (task.request.kind == Kind::fundus) {
        entry->pixels.fundus = std::move(images.front().image);
        entry->fundus = PixelCache::Load::yes;
    } else if (!entry->bscans.empty()) {
        std::fill_n(entry->bscans.begin() + task.request.first, images.size(),
                    PixelCache::Load::yes);
        std::ranges::move(images, entry->pixels.bscans.begin() + task.request.first);
    }
    cache_.changed(*entry);
}

void AnalysisQueue::take_block(Analysis& analysis, const Task& task, Reply reply) {
    const int first = task.request.first;
    std::ranges::copy(reply.hashes, analysis.hashes.begin() + first);
    if (!reply.grading) return;

    (reply.on_gpu ? analysis.used_gpu : analysis.used_wasm) = true;
    std::fill_n(analysis.graded.begin() + first, task.request.count, true);
    study_.fill_result(analysis.scan, analysis.grading, [&](Grading& grading) {
        std::ranges::move(reply.grading->bscans, grading.bscans.begin() + first);
    });
    if (analysis.fraction() < 1) return;

    urgent_.push_back({.request = {.kind = Kind::finish,
                                   .info = analysis.info,
                                   .method = analysis.method,
                                   .grading = study_.content(analysis.scan, analysis.grading)},
                       .scan = analysis.scan,
                       .analysis = analysis.serial});
    // Before the method may refuse the scan, which a reader can still grade from a blank.
    take_fingerprint(analysis.scan, fingerprint_of(analysis.hashes));
}

void AnalysisQueue::take_finished(Analysis& analysis, Grading grading) {
    const ScanId id = analysis.scan;
    // A study file's entered values arrive only once the scan has been recognised.
    if (!same_scale(analysis.info, study_.scan(id).info)) {
        start(id, MethodChoice(analysis.method), analysis.why, analysis.stale);
        return;
    }
    grading.origin.backend = !analysis.used_gpu   ? "WebAssembly"
                             : analysis.used_wasm ? "WebGPU and WebAssembly"
                                                  : "WebGPU";
    study_.fill_result(id, analysis.grading, [&](Grading& held) { held = std::move(grading); });
    const GradingId result =
        study_.finish_result(id, analysis.grading,
                             analysis.why == Why::chosen ? Study::Takes::record_from_method
                                                         : Study::Takes::vacant_record);
    Source& source = sources_.at(id);
    source.made_by[result] = analysis.method;
    if (study_.scan(id).find(analysis.stale) && study_.is_stale(id, analysis.stale))
        source.refreshed.insert(analysis.stale);
    std::erase_if(analyses_, [id](const Analysis& each) { return each.scan == id; });
    ++scans_done_;
    events_.push_back({.kind = QueueEvent::Kind::analysed, .scan = id});
    refresh_stale(id);
}

void AnalysisQueue::fail(const Task& task, const std::string& error) {
    const Request& request = task.request;
    QueueEvent event{.kind = QueueEvent::Kind::failed, .scan = task.scan, .text = error};
    if (request.kind == Kind::catalog) {
        if (!request.scan.files.empty()) event.source = request.scan.files.front().path;
        events_.push_back(event);
        return;
    }
    // What cannot be read counts as arrived, and empty, so that nobody waits for it.
    if (request.kind == Kind::fundus) take_pixels(task, std::vector<BScan>(1));
    PixelCache::Entry* entry = cache_.find(task.scan);
    if (request.send_pixels && entry && !entry->bscans.empty()) {
        std::fill_n(entry->bscans.begin() + request.first, request.count, PixelCache::Load::yes);
        cache_.changed(*entry);
    }

    const Analysis* analysis = analysis_of(task.scan);
    // What an abandoned run met with says nothing of the scan's present one.
    if (task.analysis != 0 && (!analysis || analysis->serial != task.analysis)) return;
    if (task.analysis != 0) {
        drop_analysis(task.scan);
        ++scans_done_;
    }
    Source& source = sources_.at(task.scan);
    event.source = source.ref.source;
    if (std::exchange(source.error, error) != error) events_.push_back(event);
}

}  // namespace ezmap
