#include "session/keeping/saving.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "session/workspace.hpp"
#include "study/study_file.hpp"
#include "study/trial/package.hpp"

namespace ezmap {

struct Saving::Job {
    std::size_t scans_prepared = 0;
    std::optional<StudyWriter> writer;
    std::string name;
    std::uint64_t revision = 0;
    std::size_t scans_left_out = 0;
    bool holds_all_work = true;
    std::vector<ScanId> with_images;
    std::size_t images_written = 0;
    std::optional<MadePackage> package;
};

Saving::Saving(Workspace& workspace) : workspace_(workspace) {}
Saving::~Saving() = default;

bool Saving::is_possible() const {
    return std::ranges::any_of(workspace_.study.scans(),
                               [](const StudyScan& scan) { return !scan.fingerprint.empty(); });
}

bool Saving::with_images() const {
    return images_chosen.value_or(std::ranges::any_of(
        workspace_.study.scans(),
        [](const StudyScan& scan) { return scan.awaits_files && !scan.awaits_images; }));
}

double Saving::image_bytes() const {
    double bytes = 0;
    for (const StudyScan& scan : workspace_.study.scans()) {
        if (!scan.awaits_images)
            bytes += 1. * scan.info.bscans * scan.info.width * scan.info.height;
    }
    return bytes;
}

std::string Saving::progress_text() const {
    if (stage_ != Stage::images) return stage_ == Stage::idle ? "" : "Saving the study…";
    return fmt::format("Adding the images: {} of {} scans done.", job_->images_written,
                       job_->with_images.size());
}

void Saving::begin() {
    if (stage_ != Stage::idle || !is_possible()) return;
    job_ = std::make_unique<Job>();
    stage_ = Stage::gradings;
}

void Saving::begin_package(const PackageChoices& choices) {
    if (stage_ != Stage::idle) return;
    auto job = std::make_unique<Job>();
    job->package = make_package(workspace_.visible(), choices, [this](ScanId scan) {
        return workspace_.queue.files_of(scan) != nullptr;
    });
    job->writer.emplace(job->package->study, false,
                        [this](const Bytes& piece) { workspace_.host.add_piece(piece); });
    job->name = study_file_stem(job->package->study) + ".ezmap";
    job->with_images = job->writer->scans();
    job_ = std::move(job);
    stage_ = Stage::gradings;
}

void Saving::note_package(const Job& job) {
    workspace_.attempt([&] { workspace_.study.note_package(job.package->summary); });
    workspace_.notify(job.package->summary + ".", job.name);
    if (job.package->without_images == 0) return;
    workspace_.notify(fmt::format("Scans left out of it, as their images are not open: {}.",
                                  job.package->without_images));
}

void Saving::cancel() {
    if (stage_ == Stage::choosing) return;
    job_.reset();
    stage_ = Stage::idle;
    workspace_.host.drop_pieces();
}

bool Saving::start_writer(Budget& budget) {
    Job& job = *job_;
    const Study& study = workspace_.study;
    while (job.scans_prepared < study.scans().size()) {
        const StudyScan& scan = study.scans()[job.scans_prepared];
        // Without them, the file could no longer tell a visit of another eye.
        if (!workspace_.gather_vessels(scan.id)) return false;
        measure_for_saving(study, scan);
        if (++job.scans_prepared < study.scans().size() && budget.is_spent()) return false;
    }
    if (workspace_.editor.in_stroke()) return false;
    job.writer.emplace(
        study, with_identities, [this](const Bytes& piece) { workspace_.host.add_piece(piece); },
        with_images());
    job.name = study_file_stem(study.package() ? study : workspace_.visible()) + ".ezmap";
    job.revision = study.revision();
    job.scans_left_out = study.scans().size() - job.writer->scans().size();
    job.holds_all_work = std::ranges::none_of(study.audit(), [&](const AuditEntry& entry) {
        const StudyScan* scan = study.find(entry.scan);
        return scan && scan->fingerprint.empty() && !entry.automatic;
    });
    if (with_images()) {
        std::ranges::copy_if(
            job.writer->scans(), std::back_inserter(job.with_images),
            [&](ScanId scan) { return workspace_.queue.files_of(scan) != nullptr; });
    }
    return true;
}

bool Saving::write_gradings(Budget& budget) {
    if (!job_->writer && !start_writer(budget)) return false;
    using Progress = StudyWriter::Progress;
    Progress progress = job_->writer->write_next();
    while (progress == Progress::more && !budget.is_spent()) progress = job_->writer->write_next();
    return progress == Progress::done;
}

/// One scan's at a time, since no more fit in memory.
bool Saving::write_images(Budget& budget) {
    Job& job = *job_;
    while (job.images_written < job.with_images.size()) {
        // Other screens would ask for other scans' pixels.
        if (workspace_.screen != Screen::trial) workspace_.screen = Screen::scan;
        const ScanId written = job.with_images[job.images_written];
        const ScanId scan = job.package ? job.package->originals.at(written) : written;
        if (workspace_.study.find(scan)) {
            if (!workspace_.queue.has_pixels(scan)) return false;
            job.writer->add_images(written, workspace_.queue.pixels(scan));
        }
        ++job.images_written;
        if (budget.is_spent()) return false;
    }
    return true;
}

void Saving::advance(Budget& budget) {
    const bool went_well = workspace_.attempt([&] {
        if (stage_ == Stage::gradings && write_gradings(budget)) stage_ = Stage::images;
        if (stage_ != Stage::images || !write_images(budget)) return;
        job_->writer->finish();
        stage_ = Stage::needs_click;
        choose_place();
    });
    if (!went_well) cancel();
}

void Saving::choose_place() {
    if (stage_ != Stage::needs_click) return;
    stage_ = Stage::choosing;
    workspace_.host.save_pieces(job_->name, [this](SaveOutcome outcome) { take_outcome(outcome); });
}

void Saving::take_outcome(SaveOutcome outcome) {
    stage_ = Stage::needs_click;
    if (outcome == SaveOutcome::needs_click) return;
    const std::unique_ptr<Job> job = std::move(job_);
    cancel();
    if (outcome == SaveOutcome::cancelled) {
        workspace_.announcement = "The study was not saved.";
        return;
    }
    if (outcome == SaveOutcome::failed) {
        workspace_.refuse("The study file could not be written. Save it again, to another place.");
        return;
    }
    if (job->package) {
        note_package(*job);
        return;
    }
    has_saved_ = true;
    if (outcome == SaveOutcome::written) {
        if (job->holds_all_work) workspace_.study.mark_saved(job->revision);
        workspace_.announcement = "The study is saved.";
    } else {
        workspace_.announcement =
            job->name + " went to the browser's downloads. Check that it has arrived.";
    }
    if (job->scans_left_out == 0) return;
    workspace_.notify(
        fmt::format("Scans that have not been read to their end are not in the study file: {}.",
                    job->scans_left_out));
}

}  // namespace ezmap
