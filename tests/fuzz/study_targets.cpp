// Study files and gradings.

#include <fmt/format.h>

#include "formats/codecs/zip.hpp"
#include "formats/disk_files.hpp"
#include "fuzz/targets.hpp"
#include "measure/measurements.hpp"
#include "study/grading_files.hpp"
#include "study/listing.hpp"
#include "study/study_file.hpp"

namespace ezmap::testing {
namespace {

const Sample& tiny() {
    static const Sample sample = phantom(3, 8, 16);
    return sample;
}

void read_study_file(Input input) {
    const InputFile file = packed("a.ezmap", input);
    read_scans({file});
    Study study;
    study.merge(read_study(file));
    for (const StudyScan& scan : study.scans()) {
        for (const NamedGrading& grading : scan.gradings) {
            static_cast<void>(study.measurements(scan.id, grading.id));
            static_cast<void>(study.content(scan.id, grading.id));
        }
    }
    study.merge(read_study(file));
    disputes(study);
}

std::vector<Bytes> study_seeds() {
    ScanPixels pixels{.fundus = tiny().fundus};
    for (const Image& image : tiny().bscans) {
        pixels.bscans.push_back({image, std::vector<RowSpan>(8, {0, 15})});
    }
    ZipWriter zip;
    Bytes images;
    for (const Bytes& piece : add_study_images(zip, 1, tiny().info, pixels)) {
        append_piece(images, piece);
    }
    append_piece(images, zip.finish());
    // A study made here would have other ids and times on every run.
    Files members;
    for (const auto& archive :
         {file_source("tests/unit/study/version_2.ezmap"), memory_source(images)}) {
        for (const InputFile& member : list_zip(archive)) {
            members.push_back({member.path, read_all(*member.bytes, 1 << 20)});
        }
    }
    const std::string format_1 = fmt::format(
        R"({{"version":1,"patients":[{{"id":1,"pseudonym":"P-1","label":"a"}}],"scans":[{{"id":1,
        "patient":1,"fingerprint":"1","info":{{"bscans":3,"width":8,"height":16}},"entered":{{}},
        "alignment":null,"shown":1,"gradings":[{{"name":"a","based_on":"","fovea":null,"origin":
        {{"kind":"reader"}},"made":{0},"masked":false,"signed_off":{0},"review":{{"by":{0}}},
        "has_probability":false,"bscans_without_probability":[]}}]}}],"audit":[{{"by":{0},"scan":1,
        "grading":"a","what":"Signed off"}}]}})",
        R"({"reader":"a","time_s":1})");
    return {bundled(members),
            bundled({{std::string(study_manifest), {format_1.begin(), format_1.end()}},
                     {"gradings/1/1.ez.npy", ez_npy(measure(tiny().info, tiny().lines).map)},
                     {"gradings/1/1.lines.npy", lines_npy(tiny().lines)}})};
}

void read_gradings(Input input) {
    std::vector<InputFile> files;
    for (const auto& [path, bytes] : unbundled(input))
        files.push_back({path, memory_source(bytes)});
    if (!files.empty()) measure(tiny().info, read_grading_files(tiny().info, files));
}

std::vector<Bytes> grading_seeds() {
    const EzMap map = measure(tiny().info, tiny().lines).map;
    return {bundled({{"a.ez.npy", ez_npy(map)}, {"a.lines.npy", lines_npy(tiny().lines)}}),
            bundled({{"a.ez.npy", ez_npy(map)}}), bundled({{"mask.png", mask_png(map)}})};
}

}  // namespace

std::vector<FuzzTarget> study_targets() {
    return {{"study", read_study_file, study_seeds}, {"gradings", read_gradings, grading_seeds}};
}

}  // namespace ezmap::testing
