// Examinations: a MAIA's files, and any perimeter's table.

#include "formats/codecs/picture.hpp"
#include "fuzz/targets.hpp"
#include "perimetry/reading/overlay_files.hpp"
#include "perimetry/structure_function.hpp"

namespace ezmap::testing {
namespace {

void read_and_lay(Input input) {
    std::vector<InputFile> files;
    for (const auto& [path, bytes] : unbundled(input))
        files.push_back({path, memory_source(bytes)});
    const ScanInfo info{.bscans = 4,
                        .width = 8,
                        .height = 8,
                        .pattern = Pattern::raster,
                        .um_across = 500,
                        .um_deep = 4,
                        .um_between = 1000};
    Grading grading(info.bscans, info.width, EzState::present);
    grading.fovea = {1, 4};
    for (const Overlay& overlay : read_examinations(files)) {
        const Examination& examination = *overlay.examination;
        expect(examination.fixation_cloud.size() <= Examination::most_fixation_samples,
               "a trace is thinned");
        const StructureFunction laid =
            lay_on_scan(examination, {}, info, grading, measure(info, grading));
        expect(std::abs(laid.mean(std::nullopt).db.value()) <= Examination::most_db,
               "an examination has a mean");
    }
}

std::vector<Bytes> examination_seeds() {
    const std::string header =
        "MAIA s/n:\n1\nPatient ID:\n7\nExpert Exam, ID:\n42\nEye:\nL\nExam date :\n2023-05-06 "
        "11:38\nPix2deg ratio:\n0.0356\nFixation Losses :\n25%\nAverage sensitivity :\n11.5\nPRL_i "
        "pos (deg) :\n17.00\n19.00\nPRL_f pos (deg) :\n17.50\n21.00\n\n";
    const Bytes picture = encode_png(Image(4, 4, 90));
    return {
        bundled(
            {{"a_threshold.txt",
              bytes_from(header + "ID\tx_deg\ty_deg\tC-Threshold\tR-Threshold\n0\t-14\t1\t0\t0\n"
                                  "1\t1.5\t-2\t24\t-1\n")},
             {"a_fixation.txt", bytes_from(header + "x_deg\ty_deg\ttime\n17\t19.5\t0\t#1\n")},
             {"MAIA_exam_7_42.png", picture}}),
        bundled({{"a.csv", bytes_from("id;eye;date;x;y_up;dB;seen\n1;OD;31.01.2024;1,5;2;24;yes\n"
                                      "2;OD;31.01.2024;0;3;<0;no\n")},
                 {"a.png", picture}})};
}

}  // namespace

std::vector<FuzzTarget> perimetry_targets() {
    return {{"examination", read_and_lay, examination_seeds}};
}

}  // namespace ezmap::testing
