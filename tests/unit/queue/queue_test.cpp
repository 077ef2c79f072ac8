#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <deque>
#include <numeric>
#include <random>

#include "measure/measurements.hpp"
#include "queue/analysis_queue.hpp"
#include "queue/known_block.hpp"
#include "queue/scan_worker.hpp"
#include "study/fingerprint.hpp"
#include "study/study_file.hpp"

using namespace ezmap;
using Kind = Request::Kind;
using State = AnalysisQueue::State;

namespace {

constexpr int bscans = 22;
constexpr int width = 16;

/// Files whose names begin alike have the same images.
BScan bscan_at(int index, char file = 'a') {
    BScan bscan{.image = Image(width, 8, index + 1)};
    bscan.image.pixels[0] = file;
    return bscan;
}

ScanInfo info_of(const std::string& path) {
    return {.source = path,
            .macular = path != "disc",
            .bscans = bscans,
            .width = width,
            .height = 8,
            .pattern = Pattern::raster,
            .um_across = 50,
            .um_deep = 4,
            .um_between = 100,
            .width_degrees = 3,
            .has_stored_lines = path.ends_with("lines")};
}

/// Stands in for the page's workers: every file but "bad" is a scan whose B-scan i has its ILM at
/// row i, though "cut" cannot be read to its end. Requests and replies pass through their packed
/// form.
struct Pool {
    Study study;
    std::vector<std::deque<Request>> inboxes;
    AnalysisQueue queue{study, [this](int worker, const Request& request) {
                            inboxes[worker].push_back(unpack_request(pack(request)));
                        }};
    int bscans_sent = 0;

    explicit Pool(int workers) : inboxes(workers) {
        for (int worker = 0; worker < workers; ++worker) queue.worker_ready(worker);
    }

    void reply(int worker, Reply answer) {
        queue.worker_replied(worker, unpack_reply(pack(std::move(answer))));
    }

    void answer_block(int worker, const Request& request) {
        const char file = request.scan.source.front();
        if (request.scan.source.starts_with("cut") && request.first + request.count == bscans) {
            reply(worker, {.error = "Cut off."});
            return;
        }
        Reply read{.last = !request.method};
        Reply graded{.grading = Grading(request.count, width, EzState::present)};
        for (int offset = 0; offset < request.count; ++offset) {
            const int index = request.first + offset;
            read.hashes.push_back(hash_of(bscan_at(index, file)));
            if (request.send_pixels) read.images.push_back(bscan_at(index, file));
            graded.grading->bscans[offset].line(Line::ilm).assign(width, static_cast<float>(index));
        }
        bscans_sent += static_cast<int>(read.images.size());
        reply(worker, read);
        if (!read.last) reply(worker, graded);
    }

    void step(int worker) {
        queue.dispatch();
        if (inboxes[worker].empty()) return;
        const Request request = inboxes[worker].front();
        inboxes[worker].pop_front();
        if (request.kind == Kind::block) {
            answer_block(worker, request);
            return;
        }
        Reply answer;
        if (request.kind == Kind::finish) answer.grading = request.grading;
        if (request.kind == Kind::stored_lines) {
            answer.grading = Grading(bscans, width, EzState::absent);
            answer.grading->origin.kind = GradingOrigin::Kind::file;
        }
        if (request.kind == Kind::fundus) answer.images = {bscan_at(0)};
        for (const FileRef& file :
             request.kind == Kind::catalog ? request.scan.files : std::vector<FileRef>()) {
            if (file.path == "bad") {
                answer.failures.push_back({file.path, "Damaged."});
            } else {
                answer.scans.push_back({info_of(file.path), {file.path}});
            }
        }
        reply(worker, answer);
    }

    void run(unsigned seed = 0) {
        std::mt19937 random(seed);
        for (queue.dispatch(); queue.busy(); queue.dispatch())
            step(static_cast<int>(random() % inboxes.size()));
    }

    ScanId id(int index) const { return study.scans().at(index).id; }
    const Grading& result(int index) const {
        return study.content(id(index), study.scans().at(index).of_record);
    }

    std::vector<QueueEvent> events(QueueEvent::Kind kind) {
        std::vector<QueueEvent> found = queue.take_events();
        std::erase_if(found, [kind](const QueueEvent& event) { return event.kind != kind; });
        return found;
    }
};

std::vector<FileRef> files(const std::vector<std::string>& paths) {
    std::vector<FileRef> refs;
    refs.reserve(paths.size());
    for (const auto& path : paths) refs.push_back({.path = path});
    return refs;
}

void check_graded(const Pool& pool, int scan) {
    REQUIRE(pool.study.scans().at(scan).gradings.size() == 1);
    for (int index = 0; index < bscans; ++index) {
        CHECK(pool.result(scan).bscans[index].line(Line::ilm)[3] == index);
    }
}

}  // namespace

TEST_CASE("the result depends neither on the number of workers nor on their order") {
    Pool alone(1);
    alone.queue.open(files({"a"}));
    alone.run();
    check_graded(alone, 0);

    for (unsigned seed = 0; seed < 5; ++seed) {
        Pool many(4);
        many.queue.open(files({"a"}));
        many.run(seed);
        CHECK(many.result(0) == alone.result(0));
        CHECK(many.study.scans()[0].fingerprint == alone.study.scans()[0].fingerprint);
    }
}

TEST_CASE("only wanted scans send pixels, and the oldest are dropped") {
    Pool pool(2);
    pool.queue.open(files({"a", "b", "c"}));
    for (int step = 0; step < 3; ++step) pool.step(0);
    pool.queue.pixels(pool.id(0));
    pool.run();
    CHECK(pool.bscans_sent == bscans + 1);  // The middle one also comes ahead of its block.
    CHECK(pool.queue.pixels(pool.id(0)).bscans[21] == bscan_at(21));

    pool.queue.pixels(pool.id(1));
    pool.queue.pixels(pool.id(2));
    pool.run();
    CHECK(pool.queue.has_pixels(pool.id(2)));
    CHECK_FALSE(pool.queue.has_pixels(pool.id(0)));
    pool.run();
    CHECK(pool.queue.pixels(pool.id(0)).bscans[0] == bscan_at(0));
}

TEST_CASE("cancelling leaves no partial grading, and the scan can be analysed again") {
    Pool pool(1);
    pool.queue.open(files({"a"}));
    for (int step = 0; step < 3; ++step) pool.step(0);
    REQUIRE(pool.queue.status(pool.id(0)).state == State::running);
    pool.queue.cancel();
    CHECK_FALSE(pool.queue.analysing());
    CHECK(pool.study.scans()[0].gradings.empty());

    pool.queue.analyse(pool.id(0));
    pool.run();
    check_graded(pool, 0);
}

TEST_CASE("a bad file and a crashed worker each cost only their own scan") {
    Pool pool(1);
    pool.queue.open(files({"a", "bad", "crashes", "b"}));
    const auto crash = [&](const std::string& path) {
        pool.queue.dispatch();
        pool.inboxes[0].clear();
        pool.queue.worker_crashed(0, path);
        pool.queue.worker_ready(0);
    };
    crash("crashes");
    pool.step(0);
    crash("a");
    pool.run();

    std::vector<std::string> failed;
    for (const QueueEvent& event : pool.queue.take_events()) {
        if (event.kind == QueueEvent::Kind::failed) failed.push_back(event.source);
    }
    CHECK(failed == std::vector<std::string>{"crashes", "bad", "a"});
    CHECK(pool.queue.status(pool.id(0)).state == State::failed);
    CHECK(pool.study.scans()[0].gradings.empty());
    check_graded(pool, 1);
}

TEST_CASE("a stopped worker's requests are done by another") {
    Pool pool(2);
    pool.queue.open(files({"a"}));
    pool.step(0);
    pool.queue.dispatch();
    pool.inboxes[1].clear();
    pool.queue.worker_stopped(1);
    pool.run();
    check_graded(pool, 0);
}

TEST_CASE("a scale entered midway is the one that the result is made with") {
    Pool pool(1);
    pool.queue.open(files({"a"}));
    pool.step(0);
    pool.study.set_entered_values(pool.id(0), {.um_across = 10});
    std::optional<double> finished_with;
    while (pool.queue.busy()) {
        pool.queue.dispatch();
        if (pool.inboxes[0].front().kind == Kind::finish)
            finished_with = pool.inboxes[0].front().info.um_across;
        pool.step(0);
    }
    CHECK(finished_with == 10);
    check_graded(pool, 0);
}

TEST_CASE("cancelling another analysis keeps the finished result") {
    Pool pool(1);
    pool.queue.open(files({"a"}));
    pool.run();
    const GradingId finished = pool.study.scans()[0].of_record;
    for (const char* method : {"default", "unet"}) {
        pool.queue.analyse(pool.id(0), {.name = method});
        pool.step(0);
        REQUIRE(pool.queue.partial(pool.id(0)) != GradingId{});
        CHECK(pool.study.scans()[0].of_record == finished);
        pool.queue.cancel();
        pool.run();
        CHECK(pool.study.scans()[0].of_record == finished);
        check_graded(pool, 0);
    }
}

TEST_CASE("a method chosen while scans wait is the one that they get") {
    Pool pool(1);
    pool.queue.open(files({"a", "b", "c"}));
    while (pool.events(QueueEvent::Kind::analysed).empty()) pool.step(0);
    REQUIRE(pool.queue.status(pool.id(1)).state == State::running);
    pool.queue.set_method({.name = "unet"});
    pool.run();
    for (int scan = 0; scan < 3; ++scan) {
        check_graded(pool, scan);
        CHECK(pool.result(scan).origin.method == (scan == 0 ? "default" : "unet"));
        CHECK(pool.study.scans()[scan].grading_of_record()->record.name ==
              (scan == 0 ? "Automatic" : "Automatic (unet)"));
    }
}

TEST_CASE("the file's own lines do not stand in for a failed analysis") {
    Pool pool(1);
    pool.queue.open(files({"cut, with lines"}));
    pool.step(0);
    pool.queue.pixels(pool.id(0));
    pool.run();
    CHECK(pool.queue.status(pool.id(0)).error == "Cut off.");
    REQUIRE(pool.study.scans()[0].gradings.size() == 1);
    CHECK(pool.study.scans()[0].gradings[0].origin.kind == GradingOrigin::Kind::file);
    CHECK(pool.study.scans()[0].grading_of_record() == nullptr);
}

TEST_CASE("one scan under two names counts once, and keeps the lines of both files") {
    for (unsigned seed = 0; seed < 4; ++seed) {
        Pool pool(3);
        pool.queue.open(files({"a", "b", "a copy"}));
        pool.run(seed);
        REQUIRE(pool.study.scans().size() == 2);
        check_graded(pool, 0);
        check_graded(pool, 1);
        const auto duplicates = pool.events(QueueEvent::Kind::duplicate);
        REQUIRE(duplicates.size() == 1);
        CHECK_FALSE(pool.study.find(duplicates[0].gone));

        pool.queue.open(files({"again, with lines"}));
        pool.run(seed);
        CHECK(pool.study.scans().size() == 2);
        const StudyScan& kept = pool.study.scan(duplicates[0].scan);
        CHECK(kept.gradings.size() == 2);
        CHECK(kept.grading_of_record()->record.name == "Automatic");
    }
}

TEST_CASE("an axial length replaces each method's result, and the record stays with its method") {
    Pool pool(2);
    pool.queue.open(files({"a"}));
    pool.run();
    const ScanId id = pool.id(0);
    const GradingId automatic = pool.study.scan(id).of_record;
    pool.queue.analyse(id, {.name = "unet"});
    pool.run();
    CHECK(pool.result(0).origin.method == "unet");
    pool.study.choose_record(id, automatic);

    pool.study.set_entered_values(id, {.axial_length_mm = 26});
    REQUIRE(pool.study.is_stale(id, automatic));
    pool.queue.analyse(id);
    pool.run();
    REQUIRE(pool.study.scan(id).gradings.size() == 2);
    for (const NamedGrading& each : pool.study.scan(id).gradings)
        CHECK_FALSE(pool.study.is_stale(id, each.id));
    CHECK(pool.study.scan(id).grading_of_record()->record.name == "Automatic");
}

TEST_CASE(
    "a manifest names the patients of a folder, whose results and disc scans are passed over") {
    Pool pool(1);
    const Manifest manifest = read_manifest(
        read_pasted_cells("path,patient,visit\na,RP1,Month 0\nb,RP1,Month 6"), "list.csv");
    pool.queue.open(files({"a", "b", "disc", "list.csv", "out/a.map.png"}), false, manifest);
    pool.run();
    REQUIRE(pool.study.scans().size() == 3);
    CHECK(pool.study.scans()[0].patient == pool.study.scans()[1].patient);
    CHECK(pool.study.patient(pool.study.scans()[1].patient).name() == "RP1");
    CHECK(pool.study.scans()[1].visit.name == "Month 6");
    CHECK(pool.study.scans()[2].gradings.empty());
}

TEST_CASE("a large study's gradings come from a worker when they are wanted") {
    Pool made(1);
    made.queue.open(files({"a"}));
    made.run();
    const InputFile file{"large.ezmap", memory_source(study_bytes(made.study))};

    Study study;
    std::deque<Request> inbox;
    AnalysisQueue queue(study, [&](int, const Request& request) {
        inbox.push_back(unpack_request(pack(request)));
    });
    ScanWorker worker([&](Reply reply) {
        for (FoundStudy& found : reply.studies) found.members = read_study_members(file, 0);
        queue.worker_replied(0, unpack_reply(pack(std::move(reply))));
    });
    const auto run = [&] {
        for (queue.dispatch(); queue.busy(); queue.dispatch()) {
            worker.begin(inbox.front(), [&](std::size_t) { return file.bytes; }, false);
            inbox.pop_front();
        }
    };
    queue.worker_ready(0);
    queue.open(files({file.path}));
    run();
    const StudyScan& scan = study.scans().at(0);
    CHECK(study.numbers(scan.id, scan.of_record).ez_area_mm2 == Catch::Approx(0.8 * 2.2));
    CHECK_FALSE(study.fetch_content(scan.id, scan.of_record));
    run();
    REQUIRE(study.fetch_content(scan.id, scan.of_record));
    CHECK(study.content(scan.id, scan.of_record) == made.result(0));
}

TEST_CASE("the GPU's check notices shifted lines, lost lines and other states") {
    std::vector rows(2, GradedBScan(100, EzState::present));
    CHECK_FALSE(results_agree(rows, rows));
    for (auto& row : rows) row.line(Line::bm).assign(100, 200);
    CHECK(results_agree(rows, rows));

    auto other = rows;
    SECTION("shifted") { other[1].line(Line::bm).assign(100, 200.3F); }
    SECTION("lost") { other[1].line(Line::bm).assign(100, NAN); }
    SECTION("states") { std::fill_n(other[0].ez.begin(), 2, EzState::absent); }
    CHECK_FALSE(results_agree(rows, other));
}
