// Which request goes to which worker next.

#include <algorithm>
#include <cstdlib>
#include <span>

#include "queue/analysis_queue.hpp"

namespace ezmap {
namespace {

using Load = PixelCache::Load;

// With a second request waiting, a worker is not idle while the page draws a frame.
constexpr std::size_t tasks_per_worker = 2;
constexpr int bscans_per_reading = 4;

/// Marks a block's B-scans as requested, and says whether any of them was not.
bool request_pixels(PixelCache::Entry* entry, int first, int count) {
    if (!entry || entry->bscans.empty()) return false;
    const auto loads = std::span(entry->bscans).subspan(first, count);
    const bool needed = std::ranges::count(loads, Load::no) > 0;
    std::ranges::replace(loads, Load::no, Load::requested);
    return needed;
}

}  // namespace

std::deque<int> AnalysisQueue::blocks_from_centre(int bscans, int block_size) {
    std::deque<int> firsts;
    for (int first = 0; first < bscans; first += block_size) firsts.push_back(first);
    const int centre = bscans / 2 / block_size * block_size;
    std::ranges::stable_sort(firsts, {}, [centre](int first) { return std::abs(first - centre); });
    return firsts;
}

void AnalysisQueue::worker_ready(int worker) { workers_[worker].ready = true; }

void AnalysisQueue::worker_stopped(int worker) {
    Worker& stopped = workers_[worker];
    std::erase_if(stopped.tasks, [](const Task& task) { return task.cancelled; });
    urgent_.insert(urgent_.begin(), stopped.tasks.begin(), stopped.tasks.end());
    stopped = {};
}

void AnalysisQueue::dispatch() {
    for (std::size_t depth = 0; depth < tasks_per_worker; ++depth) {
        for (auto& [index, worker] : workers_) {
            if (!worker.ready || worker.tasks.size() > depth) continue;
            auto task = next_task();
            if (!task) return;
            send_(index, worker.tasks.emplace_back(std::move(*task)).request);
        }
    }
}

AnalysisQueue::Task AnalysisQueue::task_for(Request::Kind kind, ScanId id) const {
    return {.request = {.kind = kind, .scan = sources_.at(id).ref}, .scan = id};
}

std::optional<AnalysisQueue::Task> AnalysisQueue::next_task() {
    for (const auto& file : study_files_) {
        if (const auto parts = file.lock(); parts && parts->has_requests())
            return Task{.request = parts->take_request(), .parts = parts};
    }
    if (!urgent_.empty()) {
        Task task = std::move(urgent_.front());
        urgent_.pop_front();
        return task;
    }
    for (const ScanId id : cache_.with_fundus()) {
        if (!sources_.contains(id)) continue;
        if (auto task = next_reading(id)) return task;
    }
    for (const ScanId id : cache_.with_bscans()) {
        const auto shown = std::ranges::find(analyses_, id, &Analysis::scan);
        if (shown != analyses_.end() && !shown->unsent.empty()) return next_block(*shown);
    }
    if (!stored_lines_wanted_.empty()) {
        const ScanId id = stored_lines_wanted_.front();
        stored_lines_wanted_.pop_front();
        return task_for(Request::Kind::stored_lines, id);
    }
    for (Analysis& analysis : analyses_) {
        if (!analysis.unsent.empty()) return next_block(analysis);
    }
    return std::nullopt;
}

std::optional<AnalysisQueue::Task> AnalysisQueue::next_reading(ScanId id) {
    PixelCache::Entry& entry = *cache_.find(id);
    const Analysis* analysis = analysis_of(id);
    const int bscans = static_cast<int>(entry.bscans.size());
    const auto reading = [&](int first, int count) -> std::optional<Task> {
        if (!request_pixels(&entry, first, count)) return std::nullopt;
        Task task = task_for(Request::Kind::block, id);
        task.request.first = first;
        task.request.count = count;
        task.request.send_pixels = true;
        return task;
    };
    // The B-scan on screen comes alone, well before its block could.
    if (auto task = analysis ? reading(bscans / 2, 1) : std::nullopt) return task;
    if (entry.fundus == Load::no) {
        entry.fundus = Load::requested;
        return task_for(Request::Kind::fundus, id);
    }
    if (std::ranges::count(entry.bscans, Load::no) == 0) return std::nullopt;

    // Blocks that are yet to be analysed bring their pixels with them.
    const int block_size = analysis ? analysis->block_size : bscans_per_reading;
    for (const int first : blocks_from_centre(bscans, block_size)) {
        if (analysis && std::ranges::count(analysis->unsent, first) > 0) continue;
        if (auto task = reading(first, std::min(block_size, bscans - first))) return task;
    }
    return std::nullopt;
}

AnalysisQueue::Task AnalysisQueue::next_block(Analysis& analysis) {
    const ScanInfo& info = analysis.info;
    if (analysis.grading == GradingId{}) {
        Grading blank(info.bscans, info.width, EzState::ungradable);
        blank.origin = analysis.origin;
        analysis.grading = study_.begin_result(analysis.scan, std::move(blank));
    }
    Task task = task_for(Request::Kind::block, analysis.scan);
    task.analysis = analysis.serial;
    Request& request = task.request;
    request.info = info;
    request.method = analysis.method;
    request.first = analysis.unsent.front();
    request.count = std::min(analysis.block_size, info.bscans - request.first);
    request.send_pixels = request_pixels(cache_.find(analysis.scan), request.first, request.count);
    analysis.unsent.pop_front();
    return task;
}

}  // namespace ezmap
