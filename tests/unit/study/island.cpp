#include "study/island.hpp"

#include <algorithm>

#include "study/study_file.hpp"
#include "study/tools.hpp"

namespace ezmap::test {

ScanInfo small_raster() {
    return {.source = "visits/Mustermann_Erika.vol",
            .format = "vol",
            .eye = Eye::right,
            .date = Date{2021, 3, 4},
            .bscans = 21,
            .width = 200,
            .height = 120,
            .pattern = Pattern::raster,
            .um_across = 10,
            .um_deep = 4,
            .um_between = 100,
            .scale_origin = ScaleOrigin::read};
}

Grading square_island(bool speck) {
    Grading grading(21, 200, EzState::absent);
    grading.origin = {GradingOrigin::Kind::model, "default", "net", "abc123", "cpu"};
    grading.fovea = ScanPoint{10, 100};
    for (int index = 0; index < 21; ++index) {
        GradedBScan& bscan = grading.bscans[index];
        std::ranges::fill(bscan.line(Line::ilm), 20.F);
        std::ranges::fill(bscan.line(Line::dinl), 50.F);
        std::ranges::fill(bscan.line(Line::prpe), 86.F);
        std::ranges::fill(bscan.line(Line::bm), 92.F);
        bscan.ez_probability.assign(200, 20);
        for (int column = 0; column < 200; ++column) {
            const bool in_island = index >= 5 && index <= 15 && column >= 50 && column < 150;
            if (!in_island && !(speck && index == 1 && column >= 5 && column < 15)) continue;
            bscan.line(Line::ez)[column] = 80;
            bscan.ez[column] = EzState::present;
            bscan.ez_probability[column] = 230;
        }
    }
    return grading;
}

ScanId add_island(Study& study, const std::string& fingerprint, const Identity& identity) {
    ScanInfo info = small_raster();
    info.identity = identity;
    const ScanId scan = study.add_scan(info);
    const GradingId grading = study.begin_result(scan, square_island(true));
    const ScanId kept = study.set_fingerprint(scan, fingerprint);
    if (kept == scan) study.finish_result(scan, grading);
    return kept;
}

const NamedGrading& of_record(const Study& study, ScanId scan) {
    return study.grading(scan, study.scan(scan).of_record);
}

const Measurements& measured(const Study& study, ScanId scan) {
    return study.measurements(scan, study.scan(scan).of_record);
}

double area_mm2(const Study& study, ScanId scan) { return *measured(study, scan).ez_area_mm2; }

GradingId erase_bscan(Study& study, ScanId scan, int bscan, GradingId in) {
    Editor editor(study);
    editor.show(scan, in);
    Tools(editor).mark_whole(scan, bscan, EzState::absent);
    return editor.shown(scan)->id;
}

InputFile file_of(Bytes bytes, const std::string& path) {
    return {path, memory_source(std::move(bytes))};
}

Study reopened(const Study& study) { return read_study(file_of(study_bytes(study))); }

Study merged(const std::vector<Study>& studies) {
    Study all;
    for (const Study& study : studies) all.merge(reopened(study));
    return all;
}

std::string unpacked(const Bytes& file) {
    std::string all;
    for (const InputFile& member : list_zip(memory_source(file))) {
        all += member.path + std::string(as_text(read_all(*member.bytes, 1 << 24)));
    }
    return all;
}

}  // namespace ezmap::test
