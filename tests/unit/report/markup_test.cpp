#include "report/drawing/markup.hpp"

#include <catch2/catch_test_macros.hpp>
#include <vector>

using namespace ezmap;

TEST_CASE("A data URL is padded base64, at every length") {
    const auto url = [](const std::vector<std::uint8_t>& bytes) { return data_url("a/b", bytes); };
    CHECK(url({}) == "data:a/b;base64,");
    CHECK(url({0xFF}) == "data:a/b;base64,/w==");
    CHECK(url({0xFB, 0xEF}) == "data:a/b;base64,++8=");
    CHECK(url({'E', 'Z', 'M', 'a', 'p', '!'}) == "data:a/b;base64,RVpNYXAh");
}
