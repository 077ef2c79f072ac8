#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "queue/fetched_parts.hpp"
#include "queue/messages.hpp"
#include "queue/pixel_cache.hpp"
#include "study/study.hpp"

namespace ezmap {

/// Something that the user or the screen should hear of.
struct QueueEvent {
    enum class Kind : std::uint8_t { opened, analysed, failed, left_out, duplicate };

    Kind kind = Kind::opened;
    ScanId scan{};  ///< None for a file that never became a scan.
    std::string source;
    std::string text;
    ScanId gone{};  ///< A duplicate, which has become `scan`.
};

/// Methods resample by the scale, so a grading is made again when that changes.
bool same_scale(const ScanInfo& a, const ScanInfo& b);

/// Turns files into graded scans of a Study by handing requests to workers, what is on screen
/// first. Results do not depend on the number of workers or the order of their replies.
class AnalysisQueue {
public:
    using Send = std::function<void(int worker, const Request& request)>;
    enum class State : std::uint8_t { idle, waiting, running, failed };

    struct ScanStatus {
        State state = State::idle;
        double fraction = 0;
        std::string error;
    };

    /// Of everything since the queue was last empty.
    struct Progress {
        int scans_done = 0;
        int scans = 0;
        double fraction = 0;
    };

    AnalysisQueue(Study& study, Send send) : study_(study), send_(std::move(send)) {}

    /// Catalogues the files, takes their scans in, and analyses them.
    void open(std::vector<FileRef> files, bool each_image = false,
              std::optional<Manifest> manifest = {});
    /// Makes each of the scan's results again that a new scale has made stale. If none is, it runs
    /// the method last tried on that scan. The same grading stays the one of record.
    void analyse(ScanId id);
    /// At the user's choice: the result takes the record from another method's, once it is
    /// finished.
    void analyse(ScanId id, const MethodChoice& method);
    /// For the scans that are not finished yet, and those opened from now on. Throws InputError for
    /// an incoherent choice.
    void set_method(MethodChoice method);
    [[nodiscard]] const MethodChoice& method() const { return method_; }
    /// Stops all cataloguing and analysis. Unfinished gradings go; scans and results stay.
    void cancel();
    /// Removes the scan from the study too.
    void close(ScanId id);

    /// What has arrived so far. Asking starts the reading, and makes this scan the first to be
    /// analysed. Only the last two scans asked for are held, so ask for no more in one frame.
    const ScanPixels& pixels(ScanId id);
    /// Likewise, without the B-scans, for up to 40 scans.
    const Image& fundus(ScanId id);
    /// Whether all that was asked for has arrived, or never will.
    bool has_pixels(ScanId id);
    bool has_fundus(ScanId id);
    /// Changes whenever the scan's pixels do.
    std::uint64_t pixels_revision(ScanId id);
    /// Adds the lines stored in the scan's file as a grading, once. `pixels` does so too.
    void want_stored_lines(ScanId id);
    /// Null for a scan without files.
    [[nodiscard]] const ScanRef* files_of(ScanId id) const;

    [[nodiscard]] ScanStatus status(ScanId id) const;
    /// The grading that is being filled in, if any.
    [[nodiscard]] GradingId partial(ScanId id) const;
    /// Whether a partial grading has this B-scan yet.
    [[nodiscard]] bool is_graded(ScanId id, int bscan) const;
    [[nodiscard]] bool analysing() const;
    /// Also while it only reads.
    [[nodiscard]] bool busy() const;
    [[nodiscard]] Progress progress() const;
    std::vector<QueueEvent> take_events() { return std::exchange(events_, {}); }

    void worker_ready(int worker);
    void worker_replied(int worker, Reply reply);
    /// Its requests go to others.
    void worker_stopped(int worker);
    /// As above, but the request that it was doing fails. `path` is the file that it read last.
    void worker_crashed(int worker, const std::string& path);
    /// Call it after anything above, to give idle workers something to do.
    void dispatch();

private:
    struct Source {
        ScanRef ref;
        bool stored_lines_asked = false;
        std::string error;
        std::optional<MethodChoice> method;  ///< The last that was not `Why::stale`.
        std::map<GradingId, MethodChoice> made_by;
        std::set<GradingId> refreshed;  ///< Stale results that have had their turn.
    };

    enum class Why : std::uint8_t { no_result, chosen, stale };

    struct Analysis {
        std::uint64_t serial = 0;
        ScanId scan{};
        ScanInfo info;  ///< As it was at the start, so that every block gets the same scale.
        MethodChoice method;
        Why why = Why::no_result;
        GradingId stale{};  ///< The result that it makes again.
        GradingOrigin origin;
        int block_size = 1;
        std::deque<int> unsent;  ///< Each block's first B-scan.
        std::vector<bool> graded;
        std::vector<std::uint64_t> hashes;
        GradingId grading{};  ///< None until its first block is sent.
        bool used_gpu = false;
        bool used_wasm = false;

        [[nodiscard]] double fraction() const;
    };

    struct Task {
        Request request;
        ScanId scan{};
        std::uint64_t analysis = 0;
        bool cancelled = false;
        bool for_vessels = false;
        std::shared_ptr<const IntakeOptions> intake;  ///< To catalogue.
        std::shared_ptr<FetchedParts> parts;
    };

    struct Worker {
        bool ready = false;
        std::deque<Task> tasks;
    };

    // queue_dispatch.cpp
    std::optional<Task> next_task();
    std::optional<Task> next_reading(ScanId id);
    Task next_block(Analysis& analysis);
    [[nodiscard]] Task task_for(Request::Kind kind, ScanId id) const;
    static std::deque<int> blocks_from_centre(int bscans, int block_size);

    // queue_replies.cpp
    void take(const Task& task, Reply reply);
    void take_catalog(const Task& task, Reply reply);
    /// Returns the id here of each one's scans, by its path; none for one that is refused.
    std::map<std::string, std::vector<ScanId>> take_studies(std::vector<FoundStudy> found,
                                                            const std::vector<FileRef>& files);
    void take_fingerprint(ScanId id, const std::string& fingerprint);
    void take_pixels(const Task& task, std::vector<BScan> images);
    void take_block(Analysis& analysis, const Task& task, Reply reply);
    void take_finished(Analysis& analysis, Grading grading);
    void fail(const Task& task, const std::string& error);

    [[nodiscard]] const Analysis* analysis_of(ScanId id) const;
    void start(ScanId id, const MethodChoice& method, Why why, GradingId stale = {});
    /// Starts on the next stale result whose method is at hand. False if there is none.
    bool refresh_stale(ScanId id);
    void want_vessels(ScanId id);
    void drop_analysis(ScanId id);
    /// All that the queue holds of a scan that the study no longer does.
    void forget(ScanId id);

    Study& study_;
    Send send_;
    MethodChoice method_;
    PixelCache cache_;
    std::map<ScanId, Source> sources_;
    std::vector<Analysis> analyses_;
    std::deque<Task> urgent_;  ///< Cataloguing, finishing, and what a stopped worker left.
    std::deque<ScanId> stored_lines_wanted_;
    std::vector<std::weak_ptr<FetchedParts>> study_files_;
    std::map<int, Worker> workers_;
    std::vector<QueueEvent> events_;
    std::uint64_t last_serial_ = 0;
    int scans_done_ = 0;
};

}  // namespace ezmap
