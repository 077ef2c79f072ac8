// Scans in formats that store less than the device's own.

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "formats/common/text.hpp"
#include "formats/npy.hpp"
#include "session/computer.hpp"

namespace ezmap::test {

TEST_CASE("A scan without a scale takes that of its copy in another format") {
    Computer computer;
    ScanFile bare = computer.scans["eye.nii"] = visit_file("RP-7", 2021, 11);
    bare.info.um_across = bare.info.um_deep = bare.info.um_between = std::nullopt;
    bare.info.scale_origin = ScaleOrigin::unknown;
    bare.info.pattern = Pattern::unknown;
    computer.scans["eye.mat"] = bare;

    Tab tab(computer, {"eye.mat"});
    CHECK_FALSE(tab.row(0).numbers.value().ez_area_mm2);
    tab.open({"eye.nii"});
    CHECK(tab.session.list.rows().size() == 1);
    CHECK(tab.area_mm2(0) == Catch::Approx(1.1));
    CHECK(contains(tab.text(), "scale was entered from this file"));

    Tab together(computer, {"eye.mat", "eye.nii"});
    CHECK(together.area_mm2(0) == Catch::Approx(1.1));
}

TEST_CASE("Beside an open scan, a .npy volume is another scan and a .npy map its grading") {
    Computer computer;
    computer.scans["a.vol"] = visit_file("RP-7", 2021, 11);
    const ScanInfo info = computer.scans["a.vol"].info;
    computer.scans["b.npy"] = visit_file("RP-7", 2022, 9);
    computer.files["b.npy"] = npy_bytes({16, 16, 16}, Bytes(4096));
    computer.files["map.npy"] =
        npy_bytes({info.bscans, info.width}, Bytes(info.bscans * info.width));

    Tab tab(computer, {"a.vol"});
    tab.open({"map.npy"});
    CHECK(tab.scan(0).gradings.size() == 2);
    tab.open({"b.npy"});
    CHECK(tab.session.list.rows().size() == 2);
}

}  // namespace ezmap::test
