#include "queue/analysis_queue.hpp"

#include <algorithm>

#include "segment/model_identity.hpp"

namespace ezmap {
namespace {

/// For a result from a study file. None if it came from other models than this program's.
std::optional<MethodChoice> method_behind(const GradingOrigin& origin) {
    if (!find_method(origin.method)) return std::nullopt;
    MethodChoice choice{
        .name = origin.method,
        .largest_region = origin.clean_up == GradingOrigin::CleanUp::doctad_largest_region};
    if (origin_of(*make_method(choice)).model_hash != origin.model_hash) return std::nullopt;
    return choice;
}

}  // namespace

bool same_scale(const ScanInfo& a, const ScanInfo& b) {
    return a.um_across == b.um_across && a.um_deep == b.um_deep && a.um_between == b.um_between;
}

void AnalysisQueue::open(std::vector<FileRef> files, bool each_image,
                         std::optional<Manifest> manifest) {
    if (!analysing()) scans_done_ = 0;
    std::erase_if(files, [&](const FileRef& file) {
        const bool in_folder = file.path.find('/') != std::string::npos;
        return (in_folder && is_result_file(file.path)) ||
               (manifest && file.path == manifest->path);
    });
    if (manifest) {
        std::vector<std::string> paths(files.size());
        std::ranges::transform(files, paths.begin(), &FileRef::path);
        locate_rows(*manifest, paths);
    }
    urgent_.push_back({.request = {.kind = Request::Kind::catalog,
                                   .scan = {.files = std::move(files), .each_image = each_image}},
                       .intake = std::make_shared<IntakeOptions>(
                           IntakeOptions{.manifest = std::move(manifest)})});
}

void AnalysisQueue::set_method(MethodChoice method) {
    make_method(method);
    method_ = std::move(method);
    std::vector<std::pair<ScanId, Why>> outdated;
    for (const Analysis& each : analyses_) {
        if (each.why != Why::stale && each.method != method_)
            outdated.emplace_back(each.scan, each.why);
    }
    for (const auto& [id, why] : outdated) start(id, method_, why);
}

void AnalysisQueue::analyse(ScanId id) {
    const auto source = sources_.find(id);
    if (source == sources_.end()) return;
    source->second.refreshed.clear();
    if (const Analysis* running = analysis_of(id)) {
        start(id, MethodChoice(running->method), running->why, running->stale);
    } else if (!refresh_stale(id)) {
        start(id, source->second.method.value_or(method_), Why::no_result);
    }
}

void AnalysisQueue::analyse(ScanId id, const MethodChoice& method) {
    if (sources_.contains(id)) start(id, method, Why::chosen);
}

void AnalysisQueue::start(ScanId id, const MethodChoice& method, Why why, GradingId stale) {
    const auto found = make_method(method);
    Source& source = sources_.at(id);
    if (why != Why::stale) source.method = method;
    source.error.clear();
    if (!analysing()) scans_done_ = 0;
    drop_analysis(id);

    const ScanInfo& info = study_.scan(id).info;
    analyses_.push_back({.serial = ++last_serial_,
                         .scan = id,
                         .info = info,
                         .method = method,
                         .why = why,
                         .stale = stale,
                         .origin = with_own_models(origin_of(*found), method),
                         .block_size = found->block_size(),
                         .unsent = blocks_from_centre(info.bscans, found->block_size()),
                         .graded = std::vector<bool>(info.bscans),
                         .hashes = std::vector<std::uint64_t>(info.bscans)});
}

bool AnalysisQueue::refresh_stale(ScanId id) {
    const auto source = sources_.find(id);
    if (source == sources_.end() || analysis_of(id)) return false;
    for (const NamedGrading& each : study_.scan(id).gradings) {
        if (!study_.is_stale(id, each.id) || source->second.refreshed.contains(each.id)) continue;
        const auto made = source->second.made_by.find(each.id);
        const auto method =
            made == source->second.made_by.end() ? method_behind(each.origin) : made->second;
        if (!method) continue;
        start(id, *method, Why::stale, each.id);
        return true;
    }
    return false;
}

void AnalysisQueue::want_vessels(ScanId id) {
    if (!study_.lacks_vessels(id)) return;
    urgent_.push_back(task_for(Request::Kind::fundus, id));
    urgent_.back().for_vessels = true;
}

void AnalysisQueue::drop_analysis(ScanId id) {
    const Analysis* analysis = analysis_of(id);
    if (!analysis) return;
    const StudyScan* scan = study_.find(id);
    if (scan && scan->find(analysis->grading)) study_.discard(id, analysis->grading);
    std::erase_if(analyses_, [id](const Analysis& each) { return each.scan == id; });
}

void AnalysisQueue::cancel() {
    while (!analyses_.empty()) drop_analysis(analyses_.back().scan);
    const auto catalogues = [](const Task& task) {
        return task.request.kind == Request::Kind::catalog;
    };
    std::erase_if(urgent_, catalogues);
    for (auto& [index, worker] : workers_) {
        for (Task& task : worker.tasks) task.cancelled = catalogues(task);
    }
}

void AnalysisQueue::forget(ScanId id) {
    drop_analysis(id);
    sources_.erase(id);
    cache_.forget(id);
    std::erase(stored_lines_wanted_, id);
}

void AnalysisQueue::close(ScanId id) {
    forget(id);
    study_.remove_scan(id);
}

const ScanPixels& AnalysisQueue::pixels(ScanId id) {
    want_stored_lines(id);
    return cache_.want_bscans(id, study_.scan(id).info.bscans).pixels;
}

const Image& AnalysisQueue::fundus(ScanId id) { return cache_.want_fundus(id).pixels.fundus; }

bool AnalysisQueue::has_fundus(ScanId id) {
    return cache_.want_fundus(id).fundus == PixelCache::Load::yes || !sources_.contains(id);
}

bool AnalysisQueue::has_pixels(ScanId id) {
    const auto& loads = cache_.want_bscans(id, study_.scan(id).info.bscans).bscans;
    const bool all = std::ranges::count(loads, PixelCache::Load::yes) == std::ssize(loads);
    return (all || !sources_.contains(id)) && has_fundus(id);
}

std::uint64_t AnalysisQueue::pixels_revision(ScanId id) {
    const auto* entry = cache_.find(id);
    return entry ? entry->revision : 0;
}

void AnalysisQueue::want_stored_lines(ScanId id) {
    const auto source = sources_.find(id);
    if (source == sources_.end() || std::exchange(source->second.stored_lines_asked, true)) return;
    if (study_.scan(id).info.has_stored_lines) stored_lines_wanted_.push_back(id);
}

const ScanRef* AnalysisQueue::files_of(ScanId id) const {
    const auto source = sources_.find(id);
    return source == sources_.end() ? nullptr : &source->second.ref;
}

const AnalysisQueue::Analysis* AnalysisQueue::analysis_of(ScanId id) const {
    const auto found = std::ranges::find(analyses_, id, &Analysis::scan);
    return found == analyses_.end() ? nullptr : &*found;
}

double AnalysisQueue::Analysis::fraction() const {
    return static_cast<double>(std::count(graded.begin(), graded.end(), true)) /
           static_cast<double>(graded.size());
}

AnalysisQueue::ScanStatus AnalysisQueue::status(ScanId id) const {
    if (const Analysis* analysis = analysis_of(id)) {
        const bool started = analysis->grading != GradingId{};
        return {.state = started ? State::running : State::waiting,
                .fraction = analysis->fraction()};
    }
    const auto source = sources_.find(id);
    if (source == sources_.end() || source->second.error.empty()) return {};
    return {.state = State::failed, .error = source->second.error};
}

GradingId AnalysisQueue::partial(ScanId id) const {
    const Analysis* analysis = analysis_of(id);
    return analysis ? analysis->grading : GradingId{};
}

bool AnalysisQueue::is_graded(ScanId id, int bscan) const {
    const Analysis* analysis = analysis_of(id);
    return !analysis || analysis->graded.at(bscan);
}

bool AnalysisQueue::analysing() const {
    const auto takes_in = [](const Task& task) {
        return task.for_vessels || (task.request.kind == Request::Kind::catalog && !task.cancelled);
    };
    return !analyses_.empty() || std::ranges::any_of(urgent_, takes_in) ||
           std::ranges::any_of(workers_, [&](const auto& worker) {
               return std::ranges::any_of(worker.second.tasks, takes_in);
           });
}

bool AnalysisQueue::busy() const {
    const auto awaits_parts = [](const auto& file) {
        return !file.expired() && file.lock()->has_requests();
    };
    return analysing() || !urgent_.empty() || !stored_lines_wanted_.empty() ||
           std::ranges::any_of(study_files_, awaits_parts) ||
           std::ranges::any_of(workers_,
                               [](const auto& each) { return !each.second.tasks.empty(); });
}

AnalysisQueue::Progress AnalysisQueue::progress() const {
    Progress progress{.scans_done = scans_done_,
                      .scans = scans_done_ + static_cast<int>(analyses_.size())};
    double done = scans_done_;
    for (const Analysis& analysis : analyses_) done += analysis.fraction();
    progress.fraction = progress.scans > 0 ? done / progress.scans : 0;
    return progress;
}

}  // namespace ezmap
