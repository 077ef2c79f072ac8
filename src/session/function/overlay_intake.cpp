#include "session/function/overlay_intake.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "formats/limits.hpp"
#include "perimetry/reading/overlay_files.hpp"
#include "perimetry/registering.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "simulate/simulated_examination.hpp"
#include "simulate/teaching_cases.hpp"
#include "study/function/attachments.hpp"

namespace ezmap {
namespace {

/// Each takes a moment, and the selected patient's and those of the same day come first.
constexpr std::size_t most_eyes_tried = 12;

const EyeRecipe* recipe_of(const Workspace& workspace, ScanId scan) {
    const ScanRef* ref = workspace.visible().find(scan) ? workspace.queue.files_of(scan) : nullptr;
    if (!ref || ref->files.empty()) return nullptr;
    const TeachingCase* found = find_teaching_case(ref->files.front().simulated_case);
    return found ? &found->visits.at(ref->files.front().id) : nullptr;
}

std::vector<Overlay> read_pictures(const std::vector<InputFile>& files) {
    std::vector<Overlay> pictures(files.size());
    std::ranges::transform(files, pictures.begin(), read_fundus_picture);
    return pictures;
}

}  // namespace

bool OverlayIntake::is_working() const {
    return !jobs_.empty() && !workspace_.visible().scans().empty();
}

bool OverlayIntake::can_simulate() const {
    return recipe_of(workspace_, workspace_.selected) != nullptr;
}

void OverlayIntake::read(const std::vector<FileRef>& files, Reader reader) {
    if (workspace_.masked())
        throw InputError("Leave the worklist or the practice before opening anything.");
    if (files.size() > most_overlay_files) {
        workspace_.notify_error("These are too many examinations at once. Open 100 at most.");
        return;
    }
    const auto read_so_far = std::make_shared<std::vector<InputFile>>();
    const auto left = std::make_shared<std::size_t>(files.size());
    for (const FileRef& file : files) {
        const auto take = [this, read_so_far, left, reader,
                           path = file.path](std::optional<Bytes> bytes) {
            if (bytes) {
                read_so_far->push_back({path, memory_source(std::move(*bytes))});
            } else {
                workspace_.notify_error("It is too large, or cannot be read.", path);
            }
            if (--*left > 0 || read_so_far->empty()) return;
            std::ranges::sort(*read_so_far, {}, &InputFile::path);
            try {
                for (Overlay& overlay : reader(*read_so_far))
                    jobs_.push_back({.overlay = std::move(overlay)});
            } catch (const FileError& error) {
                workspace_.notify_error(error.what(), error.source);
            } catch (const InputError& error) {
                workspace_.notify_error(error.what(), read_so_far->front().path);
            }
            if (!jobs_.empty() && workspace_.study.scans().empty() && !workspace_.queue.analysing())
                workspace_.notify("Now open the scan that it belongs to.",
                                  jobs_.back().overlay.source);
        };
        workspace_.read_whole(file, limits::image_bytes, take);
    }
}

void OverlayIntake::open_examinations(const std::vector<FileRef>& files) {
    read(files, read_examinations);
}

void OverlayIntake::pick_examinations() {
    workspace_.host.pick_files(
        ".txt,.csv,.tsv,.xlsx,.zip,.png,.jpg,.jpeg,.tif,.tiff,.bmp",
        [this](const auto& files) { workspace_.attempt([&] { open_examinations(files); }); });
}

void OverlayIntake::pick_picture() {
    workspace_.host.pick_files(".png,.jpg,.jpeg,.tif,.tiff,.bmp", [this](const auto& files) {
        workspace_.attempt([&] { read(files, read_pictures); });
    });
}

void OverlayIntake::simulate() {
    const StudyScan& selected = workspace_.visible_scan();
    std::vector<ScanId> visits = workspace_.study.visits(selected.patient, selected.info.eye);
    // The last to arrive is shown.
    std::ranges::stable_partition(visits, [&](ScanId id) { return id != selected.id; });
    for (const ScanId id : visits) {
        if (const EyeRecipe* recipe = recipe_of(workspace_, id)) {
            jobs_.push_back({.make = [recipe] {
                return read_examinations(simulated_examination(*recipe)).front();
            }});
        }
    }
}

bool OverlayIntake::choose_visits(Job& job, std::optional<Arrival>& arrival) {
    Study& study = workspace_.study;
    if (job.make) job.overlay = std::exchange(job.make, {})();
    const Uid uid = uid_of(job.overlay);
    for (const StudyScan& scan : study.scans()) {
        if (!find_attachment(scan, uid)) continue;
        arrival = {scan.id, study.attach(scan.id, job.overlay, {})};
        return true;
    }
    std::vector<ScanId>& visits =
        job.visits.emplace(visits_to_try(study, job.overlay, workspace_.selected));
    const StudyScan& selected = workspace_.visible_scan();
    if (job.overlay.picture.empty()) {
        // Nothing in it could tell one patient from another, or, unless it says so, the two eyes.
        std::erase_if(visits, [&](ScanId id) {
            const StudyScan& scan = study.scan(id);
            return scan.patient != selected.patient ||
                   (job.overlay.examination->eye == Eye::unknown &&
                    scan.info.eye != selected.info.eye);
        });
    }
    if (visits.empty()) throw InputError(obstacle_to(job.overlay, selected.info));
    visits.resize(std::min(visits.size(), most_eyes_tried));
    return false;
}

bool OverlayIntake::try_visit(Job& job, Budget& budget, std::optional<Arrival>& arrival) {
    Study& study = workspace_.study;
    const ScanId id = job.visits->at(job.tried);
    std::optional<Registration> registration;
    try {
        if (!study.find(id)) throw InputError("Its scan has been closed.");
        if (job.overlay.picture.empty()) {
            registration.emplace();
        } else if (!job.aligner) {
            if (!workspace_.queue.files_of(id))
                throw InputError("Open its scan's own files first: the study has no images of it.");
            if (!workspace_.queue.has_fundus(id)) return false;
            job.aligner =
                aligner_for(job.overlay, study.scan(id).info, workspace_.queue.fundus(id));
        }
        while (!registration) {
            if (const auto fit = job.aligner->step()) {
                registration = accepted(*fit);
            } else if (budget.is_spent()) {
                return false;
            }
        }
    } catch (const InputError& error) {
        if (job.tried == 0) job.refusal = error.what();
        job.aligner.reset();
        if (++job.tried < job.visits->size()) return try_visit(job, budget, arrival);
        refuse(job);
        return true;
    }
    arrival = {id, study.attach(id, job.overlay, *registration)};
    for (const std::string& note : job.overlay.notes) workspace_.notify(note, job.overlay.source);
    return true;
}

void OverlayIntake::refuse(Job& job) {
    const ScanId likeliest = job.visits->front();
    const bool can_place = workspace_.study.find(likeliest) &&
                           workspace_.queue.files_of(likeliest) &&
                           !workspace_.queue.fundus(likeliest).empty();
    workspace_.notify_error(
        job.refusal +
            (can_place ? " If it is this eye, place it by landmarks under Function." : ""),
        job.overlay.source);
    if (can_place) refused = {std::move(job.overlay), likeliest};
}

std::optional<OverlayIntake::Arrival> OverlayIntake::advance(Budget& budget) {
    // Until scans are analysed, their ids and patients may change.
    if (!is_working() || workspace_.queue.analysing() || workspace_.files_being_read > 0)
        return std::nullopt;
    std::optional<Arrival> arrival;
    while (!arrival && !jobs_.empty()) {
        Job& job = jobs_.front();
        try {
            if ((job.visits || !choose_visits(job, arrival)) && !try_visit(job, budget, arrival))
                return std::nullopt;
        } catch (const InputError& error) {
            workspace_.notify_error(error.what(), job.overlay.source);
        }
        jobs_.pop_front();
    }
    workspace_.batch_succeeded |= arrival.has_value();
    return arrival;
}

}  // namespace ezmap
