#include "study/follow_up/verdict.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "scan/calendar.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

namespace {

const SeriesKind area{"EZ area", "mm²", true};

Progression from_2020(double first, int year, double last) {
    return fit_progression(
        {{years_since_1970({2020, 1, 1}), first}, {years_since_1970({year, 1, 1}), last}});
}

}  // namespace

TEST_CASE("A small island that lost 36 % is too early to tell, and never unchanged") {
    const Progression fit = from_2020(0.9, 2022, 0.576);
    CHECK(change_name(area, fit) == "within_noise");
    CHECK(verdict_headline(area, fit) == "Too early to tell");
    // (√0.576 ± 0.2)² is 0.312 to 0.920. At 16.5 % a year, 0.9 takes 2.63 years to fall to (√0.9 −
    // 0.2)².
    CHECK_THAT(verdict_text(area, fit),
               ContainsSubstring("−0.32 mm² (95 % interval −0.59 to +0.02), or −36 % (−65 to +2)"));
    CHECK_THAT(*judge(area, fit)->shows_by_years - fit.visits.front().years,
               WithinAbs(2.626, 0.001));
    CHECK(outlook_text(area, fit) == "A typical loss would show by 2022-08.");
    CHECK_THAT(typical_text(area, fit),
               ContainsSubstring("−20.0 % a year") && ContainsSubstring("−16.5 %"));
}

TEST_CASE("Once that date has passed, the verdict says whether a typical loss is ruled out") {
    CHECK(verdict_headline(area, from_2020(9, 2025, 8.9)) ==
          "Too early to tell, but slower than typical");
    CHECK(outlook_text(area, from_2020(9, 2025, 8.9)) ==
          "A typical loss would have shown by 2020-10.");
    CHECK(verdict_headline(area, from_2020(9, 2021, 8)) == "Too early to tell");
    CHECK_THAT(outlook_text(area, from_2020(9, 2021, 8)),
               ContainsSubstring("hide it until 2021-08"));
    CHECK_THAT(outlook_text(area, from_2020(0.03, 2025, 0.01)),
               ContainsSubstring("no loss can exceed"));
    CHECK(outlook_text(area, from_2020(9, 2021, 5)).empty());
}

TEST_CASE("A steady fall within the band is pointed out") {
    const auto text = [](double third) {
        return verdict_text(area, fit_progression({{50, 9}, {51, 8.8}, {52, third}, {53, 8.4}}));
    };
    CHECK_THAT(text(8.61), ContainsSubstring("does point to a fall"));
    CHECK_THAT(text(9.3), !ContainsSubstring("does point to a fall"));
}

TEST_CASE("A measure without a band has no verdict, and says so") {
    const SeriesKind other{"Acuity", "letters", true};
    CHECK_FALSE(judge(other, from_2020(80, 2022, 20)));
    CHECK_THAT(verdict_text(other, from_2020(80, 2022, 20)), ContainsSubstring("no noise band"));
}
