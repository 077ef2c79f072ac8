#include "session/computer.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "session/page_text.hpp"
#include "study/fingerprint.hpp"
#include "study/island.hpp"

namespace ezmap::test {

using Kind = Request::Kind;

ScanFile visit_file(const std::string& patient, int year, int bscans_with_ez) {
    ScanFile file{small_raster(), square_island(), year % 100 + 20 * (patient.back() - '0')};
    file.info.identity.patient_number = patient;
    file.info.date = Date{year, 1, 1};
    file.info.width_degrees = 7;
    // From both ends in turn, so that the island stays about the fovea.
    for (int lost = 0; lost < 11 - bscans_with_ez; ++lost) {
        file.result.bscans[lost % 2 == 0 ? 15 - lost / 2 : 5 + lost / 2] = file.result.bscans[0];
    }
    return file;
}

std::vector<std::string> Computer::three_visits() {
    scans["2021.vol"] = visit_file("RP-7", 2021, 11);
    scans["2022.vol"] = visit_file("RP-7", 2022, 9);
    scans["2023.vol"] = visit_file("RP-7", 2023, 5);
    return {"2021.vol", "2022.vol", "2023.vol"};
}

Tab::Tab(Computer& computer) : computer_(computer), page_load_(++computer.page_loads) {
    computer.tabs.insert(this);
    session.runtime.workers = 1;
    session.runtime.page_locked = true;
    session.worker_ready(0, true, false);
}

Tab::Tab(Computer& computer, const std::vector<std::string>& paths) : Tab(computer) { open(paths); }

Tab::~Tab() { computer_.tabs.erase(this); }

void Tab::run(const Session::Command& command, int answers) {
    session.run(command);
    for (; answers > 0; --answers) {
        const bool has_more = session.advance();
        if (due_.empty() && !has_more) return;
        if (due_.empty()) continue;
        const std::function<void()> next = std::move(due_.front());
        due_.pop_front();
        next();
    }
    session.advance();
}

void Tab::open(const std::vector<std::string>& paths, int answers) {
    std::vector<FileRef> files;
    files.reserve(paths.size());
    for (const std::string& path : paths) files.push_back({.path = path});
    run([&](Session& it) { it.opening.open(files); }, answers);
}

std::string Tab::save() {
    run([](Session& it) { it.saving.begin(); });
    REQUIRE(session.saving.stage() == Saving::Stage::idle);
    return saved_path_;
}

void Tab::erase_bscan(ScanId scan, int bscan) {
    run([&](Session& it) {
        it.open_scan(scan);
        it.desk.tools.mark_whole(scan, bscan, EzState::absent);
    });
}

const ListedScan& Tab::row(std::size_t index) const {
    REQUIRE(index < session.list.rows().size());
    return session.list.rows()[index];
}

const StudyScan& Tab::scan(std::size_t index) const { return session.study().scan(row(index).id); }
double Tab::area_mm2(std::size_t index) const {
    return row(index).numbers.value().ez_area_mm2.value();
}

const FollowUp& Tab::follow_up() {
    run([](Session& it) { it.show(Screen::follow_up); });
    REQUIRE(session.follow_up.is_final());
    REQUIRE(session.follow_up.one_eye() != nullptr);
    return session.follow_up.one_eye()->follow_up;
}

double Tab::mm2_per_year() { return follow_up().series.fit.slope_per_year().value().value; }
std::string Tab::text() const { return page_text(session); }

void Tab::post(int /*worker*/, const Request& request) {
    due_.emplace_back([this, request] { answer(request); });
}

void Tab::answer(Request request) {
    Reply reply;
    if (request.kind == Kind::finish) {
        session.worker_replied(0, {.grading = std::move(request.grading)});
        return;
    }
    if (const auto file = computer_.scans.find(request.scan.source);
        file != computer_.scans.end()) {
        if (request.kind == Kind::block) {
            answer_block(request, file->second);
            return;
        }
        if (request.kind == Kind::fundus) reply.images = {{file->second.fundus}};
        if (request.kind == Kind::stored_lines) {
            reply.grading = file->second.result;
            reply.grading->origin = {.kind = file->second.info.simulated
                                                 ? GradingOrigin::Kind::simulation
                                                 : GradingOrigin::Kind::file};
        }
        session.worker_replied(0, std::move(reply));
        return;
    }
    // Study files are real, and go to a real worker.
    std::erase_if(request.scan.files, [&](const FileRef& file) {
        if (!computer_.scans.contains(file.path)) return false;
        reply.scans.push_back({computer_.scans.at(file.path).info, {file.path}});
        reply.scans.back().info.source = file.path;
        return true;
    });
    ScanWorker worker([&](Reply real) {
        for (FoundStudy& study : real.studies) {
            std::erase_if(study.members, [&](const auto& member) {
                return takes_studies_for_large && member.first.starts_with(study_parts_folder);
            });
        }
        real.scans.insert(real.scans.end(), reply.scans.begin(), reply.scans.end());
        session.worker_replied(0, std::move(real));
    });
    const auto open = [&](std::size_t index) {
        return memory_source(computer_.files.at(request.scan.files.at(index).path));
    };
    parts_read += request.kind == Kind::part ? 1 : 0;
    worker.begin(request, open, false);
}

void Tab::answer_block(const Request& request, const ScanFile& file) {
    if (file.is_cut_short && request.first == 0) {
        session.worker_replied(0, {.error = "It is cut short."});
        return;
    }
    const BScan bscan{Image(file.info.width, file.info.height, file.shade)};
    Reply read{.last = !request.method};
    read.hashes.assign(request.count, hash_of(bscan));
    if (request.send_pixels) read.images.assign(request.count, bscan);
    session.worker_replied(0, std::move(read));
    if (!request.method) return;

    Reply graded{.grading = Grading()};
    for (int index = request.first; index < request.first + request.count; ++index) {
        const bool is_missed = request.method->name != "default" && index == 5;
        graded.grading->bscans.push_back(file.result.bscans[is_missed ? 0 : index]);
    }
    session.worker_replied(0, std::move(graded));
}

void Tab::add_model(const std::string& /*network*/, const Bytes& /*file*/,
                    std::function<void(std::optional<NetworkLayout>, const std::string&)> added) {
    due_.emplace_back([added = std::move(added)] { added({}, "There is no runtime here."); });
}

void Tab::read_whole(const FileRef& file, double /*most_bytes*/, Read read) {
    due_.emplace_back(
        [this, file, read = std::move(read)] { read(computer_.files.at(file.path)); });
}

void Tab::add_piece(const Bytes& piece) {
    pieces_.insert(pieces_.end(), piece.begin(), piece.end());
}

void Tab::save_pieces(const std::string& name, std::function<void(SaveOutcome)> saved) {
    if (save_outcome == SaveOutcome::written || save_outcome == SaveOutcome::downloaded) {
        saved_path_ = std::to_string(computer_.files.size()) + "-" + name;
        computer_.files[saved_path_] = pieces_;
    }
    due_.emplace_back([this, saved = std::move(saved)] { saved(save_outcome); });
}

void Tab::list_work(std::function<void(std::vector<StoredWork>, const std::string&)> listed) {
    due_.emplace_back([this, listed = std::move(listed)] {
        std::vector<StoredWork> all;
        all.reserve(computer_.storage.size());
        for (const auto& [key, record] : computer_.storage) all.push_back({key, record.label});
        listed(std::move(all), "");
    });
}

void Tab::store_work(const AutosaveRecord& record, Done stored) {
    due_.emplace_back([this, record, stored = std::move(stored)] {
        computer_.storage[std::to_string(page_load_) + " " + record.slot] = record;
        stored("");
    });
}

void Tab::load_work(const std::string& key, Read loaded) {
    due_.emplace_back([this, key, loaded = std::move(loaded)] {
        const auto found = computer_.storage.find(key);
        loaded(found == computer_.storage.end() ? std::nullopt
                                                : std::optional(found->second.bytes));
    });
}

void Tab::discard_work(const std::string& key) {
    computer_.storage.erase(key);
    tell_other_tabs();
}

void Tab::erase_all_work(Done erased) {
    due_.emplace_back([this, erased = std::move(erased)] {
        computer_.storage.clear();
        tell_other_tabs();
        erased("");
    });
}

void Tab::tell_other_tabs() {
    for (Tab* tab : computer_.tabs) {
        if (tab != this)
            tab->due_.emplace_back([tab] { tab->session.autosaving.erased_elsewhere(); });
    }
}

}  // namespace ezmap::test
