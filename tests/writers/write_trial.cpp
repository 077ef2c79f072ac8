// write_trial FILE.ezmap SCANS: a trial's study for tests and benchmarks. Each scan is 121 x 1536,
// with an automatic grading and two readers' signed corrections of it.

#include <fmt/format.h>

#include <fstream>
#include <random>

#include "simulate/simulated_eye.hpp"
#include "study/editor.hpp"
#include "study/edits.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

constexpr int visits = 3;

/// A network's lines use every bit of their numbers, so they pack far worse than the truth does.
Grading as_from_model(Grading grading, std::minstd_rand& random) {
    grading.origin = {.method = "default", .model_name = "simulated"};
    grading.fovea.reset();
    std::uniform_real_distribution step_px(-0.05F, 0.05F);
    for (GradedBScan& bscan : grading.bscans) {
        for (std::vector<float>& line : bscan.lines) {
            float offset_px = 0;
            for (float& row : line) row += offset_px = 0.95F * offset_px + step_px(random);
        }
        for (const EzState state : bscan.ez)
            bscan.ez_probability.push_back((state == EzState::present ? 252 : 0) + random() % 4);
    }
    return grading;
}

/// Moves both ends of the EZ in every B-scan that has any.
void correct(Grading& grading, std::minstd_rand& random) {
    for (GradedBScan& bscan : grading.bscans) {
        for (const Columns run : stretches_of(bscan.ez, EzState::present)) {
            const int columns = 1 + static_cast<int>(random() % 12);
            mark(bscan, {run.first, run.first + columns}, EzState::absent);
            mark(bscan, {run.end, run.end + columns}, EzState::present);
        }
    }
}

void write_trial(const std::string& path, int scans) {
    std::vector<Grading> truths;
    EyeRecipe recipe{.bscans = 121, .width = 1536};
    for (int visit = 0; visit < visits; ++visit) {
        recipe.ez_area_mm2 = 12 - visit;
        truths.push_back(SimulatedEye(recipe).truth());
    }
    const SimulatedEye eye(recipe);
    const Image fundus = eye.fundus();
    std::minstd_rand random(1);
    Study study;
    for (int index = 0; index < scans; ++index) {
        ScanInfo info = without_identity(eye.info());
        info.eye = index / visits % 2 == 0 ? Eye::right : Eye::left;
        info.date = Date{2020 + index % visits, 3, 1};
        const ScanId id = study.add_scan(info);
        study.set_fingerprint(id, fmt::format("{:016x}", index));
        study.assign_patient(id, fmt::format("RP{}", 1 + index / (2 * visits)));
        study.set_fundus(id, fundus);
        const GradingId automatic =
            study.add_result(id, as_from_model(truths[index % visits], random));
        for (const char* reader : {"Reader A", "Reader B"}) {
            study.set_reader(reader);
            Editor editor(study);
            editor.show(id, automatic);
            editor.apply(id, "Moved the EZ's ends",
                         [&](Grading& grading) { correct(grading, random); });
            study.sign_off(id, editor.shown(id)->id);
        }
    }
    study.set_left_out(study.scans().front().id, "Poor fixation");
    study.set_rate_plan({.noise = {0.3}});
    study.set_agreement_plan({.gradings = {{"Reader A"}, "Reader B", "ez_max_width_um"}});
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    StudyWriter(study, false, [&](const Bytes& piece) { file << as_text(piece); }).finish();
}

}  // namespace
}  // namespace ezmap

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    ezmap::write_trial(argv[1], std::stoi(argv[2]));
}
