#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "session/computer.hpp"

namespace ezmap::test {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("The follow-up report names the patient only on request") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    Tab tab(computer, paths);
    tab.follow_up();
    const std::string number = tab.scan(0).info.identity.patient_number;
    const auto report = [&](bool with_identity) {
        return tab.session.follow_up.report({}, with_identity).bytes;
    };
    CHECK_THAT(report(true), ContainsSubstring("<td>" + number + "</td>"));
    CHECK_THAT(report(false),
               !ContainsSubstring(">" + number + "<") && !ContainsSubstring(paths[0]));
}

TEST_CASE("A noise band is followed as it is typed, and logged once") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    tab.follow_up();
    const std::size_t entries = tab.session.study().audit().size();
    for (const double typed_mm : {0.9, 0.95})
        tab.run([&](Session& it) { it.follow_up.try_plan({.noise = {typed_mm}}); });
    CHECK_THAT(tab.text(), ContainsSubstring("Too early to tell"));
    tab.run([](Session& it) { it.show(Screen::scan); });
    CHECK(tab.session.study().rate_plan().noise.root_area_mm == 0.95);
    CHECK(tab.session.study().audit().size() == entries + 1);
}

TEST_CASE("Visits that are held back count once they are confirmed") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    for (GradedBScan& bscan : computer.scans.at(paths[2]).result.bscans) {
        for (float& row : bscan.line(Line::dinl)) row += 3;
    }
    Tab tab(computer, paths);
    CHECK(tab.follow_up().visits[2].left_out == unconfirmed_reason);
    tab.run([](Session& it) { it.follow_up.confirm_visits(); });
    CHECK(tab.follow_up().compared_visits().size() == 3);
}

}  // namespace ezmap::test
