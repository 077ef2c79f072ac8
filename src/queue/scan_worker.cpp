#include "queue/scan_worker.hpp"

#include <new>
#include <stdexcept>

#include "measure/retina/signs.hpp"
#include "queue/simulated_file.hpp"
#include "scan/error.hpp"
#include "study/fingerprint.hpp"

namespace ezmap {
namespace {

Catalog catalog_of(const ScanRef& scan, const ScanWorker::OpenFile& open) {
    std::vector<InputFile> files;
    for (const FileRef& file : scan.files) {
        const bool simulated = !file.simulated_case.empty();
        files.push_back({file.path, simulated ? open_simulated(file) : open(files.size())});
    }
    return catalog_scans(files, {scan.each_image, scan.source, scan.series});
}

/// A damaged study file is a failure, and none of its images are opened.
void add_studies(const std::vector<InputFile>& files, Reply& reply) {
    for (const InputFile& file : files) {
        try {
            reply.studies.push_back({file.path, read_study_members(file)});
        } catch (const InputError& error) {
            reply.failures.push_back({file.path, error.what()});
            std::erase_if(reply.scans,
                          [&](const FoundScan& scan) { return scan.info.source == file.path; });
        }
    }
}

}  // namespace

void ScanWorker::begin(Request request, const OpenFile& open, bool on_gpu) {
    request_ = std::move(request);
    on_gpu_ = on_gpu;
    guard([&] { answer(open); });
}

void ScanWorker::accept(std::vector<Tensor> outputs) {
    guard([&] {
        job_->accept(std::move(outputs));
        send_if_graded();
    });
}

void ScanWorker::fail(const std::string& cause) {
    guard([&] { throw InputError("The model " + pending()->network + " failed: " + cause); });
}

void ScanWorker::guard(const std::function<void()>& work) {
    std::string error;
    try {
        work();
        return;
    } catch (const std::bad_alloc&) {
        error = "It needs more memory than this browser allows.";
    } catch (const std::exception& failure) {
        error = failure.what();
    }
    job_.reset();
    send_({.error = error});
}

void ScanWorker::answer(const OpenFile& open) {
    Reply reply;
    switch (request_.kind) {
        case Request::Kind::catalog: {
            Catalog catalog = catalog_of(request_.scan, open);
            for (const auto& entry : catalog.scans) {
                reply.scans.push_back({entry.reader->info(), entry.paths});
            }
            reply.failures = std::move(catalog.failures);
            reply.left_out = std::move(catalog.left_out);
            add_studies(catalog.studies, reply);
            if (request_.scan.files.size() == 1) {
                catalog_ = {.scans = std::move(catalog.scans)};
                catalogued_ = request_.scan;
            }
            break;
        }
        case Request::Kind::fundus:
            reply.images.push_back({.image = reader(open).read_fundus()});
            break;
        case Request::Kind::stored_lines:
            reply.grading = reader(open).read_stored_lines();
            break;
        case Request::Kind::finish:
            make_method(request_.method.value())->finish(request_.info, request_.grading);
            reply.grading = std::move(request_.grading);
            break;
        case Request::Kind::part:
            if (const FileRef& file = request_.scan.files.front(); !study_ || study_file_ != file) {
                study_.emplace(InputFile{file.path, open(0)});
                study_file_ = file;
            }
            reply.part = study_->read(request_.member);
            break;
        case Request::Kind::block:
            read_block(reader(open));
            return;
    }
    send_(std::move(reply));
}

const ScanReader& ScanWorker::reader(const OpenFile& open) {
    const ScanRef& wanted = request_.scan;
    const auto held = [&]() -> const ScanReader* {
        for (const auto& entry : catalog_.scans) {
            const ScanInfo& info = entry.reader->info();
            if (info.source == wanted.source && info.series == wanted.series) return &*entry.reader;
        }
        return nullptr;
    };
    if (catalogued_.files != wanted.files || catalogued_.each_image != wanted.each_image ||
        !held()) {
        catalog_ = catalog_of(wanted, open);
        catalogued_ = wanted;
    }
    if (const ScanReader* found = held()) return *found;
    throw InputError("It has changed or gone since it was opened. Open it again.");
}

void ScanWorker::read_block(const ScanReader& scan) {
    method_ = request_.method ? make_method(*request_.method) : nullptr;
    BScanRange needed{request_.first, request_.count};
    if (method_) needed = with_context(*method_, request_.info, needed);
    block_.clear();
    scan.will_read(needed.first, needed.count);
    for (int index = needed.first; index < needed.first + needed.count; ++index) {
        block_.push_back(scan.read_bscan(index));
    }
    const BScanRange own{request_.first - needed.first, request_.count};
    Reply read{.last = !method_};
    for (const BScan& bscan : std::span(block_).subspan(own.first, own.count)) {
        read.hashes.push_back(hash_of(bscan));
        if (request_.send_pixels) read.images.push_back(bscan);
    }
    send_(std::move(read));
    if (!method_) return;

    job_ = method_->prepare_in_context(request_.info, block_, own);
    send_if_graded();
}

void ScanWorker::send_if_graded() {
    if (job_->pending()) return;
    Reply reply{.grading = Grading(), .on_gpu = on_gpu_};
    reply.grading->bscans = job_->take_result();
    const int before =
        request_.first -
        with_context(*method_, request_.info, {request_.first, request_.count}).first;
    read_signs(request_.info, std::span(block_).subspan(before), reply.grading->bscans);
    job_.reset();
    send_(std::move(reply));
}

}  // namespace ezmap
