#include <algorithm>
#include <cmath>

#include "formats/common/metadata.hpp"
#include "perimetry/examination.hpp"
#include "scan/calendar.hpp"
#include "scan/json_fields.hpp"
#include "scan/scan_json.hpp"
#include "study/file/manifest.hpp"

namespace ezmap {

using nlohmann::json;

// NOLINTBEGIN(misc-use-internal-linkage, modernize-avoid-c-arrays): the library finds these by type
NLOHMANN_JSON_SERIALIZE_ENUM(Registration::Basis,
                             {{Registration::Basis::fovea_assumed, "fovea_assumed"},
                              {Registration::Basis::vessels, "vessels"},
                              {Registration::Basis::by_hand, "by_hand"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Examination::Device, {{Examination::Device::other, "other"},
                                                   {Examination::Device::maia, "maia"},
                                                   {Examination::Device::simulated, "simulated"}})

// As a row: a trial has some hundred thousand.
void to_json(json& out, const TestPoint& point) {
    out = {point.id, point.deg.x, point.deg.y, point.threshold_db, point.red_threshold_db};
}
void from_json(const json& in, TestPoint& point) {
    point = {in.at(0).get<int>(),
             {in.at(1).get<double>(), in.at(2).get<double>()},
             in.at(3).get<double>(),
             in.at(4).get<std::optional<double>>()};
}

EZMAP_JSON_FIELDS(Warp, flat, centre, bend)
EZMAP_JSON_FIELDS(Examination, device, scotopic, date, points, fixation_deg,
                  fixation_losses_percent, has_picture, origin_pixel, pixels_per_degree)
// NOLINTEND(misc-use-internal-linkage, modernize-avoid-c-arrays)

namespace {

constexpr double most_pixels = 1e5;

bool is_sound(const Warp& warp) {
    const auto is_small = [](Point each) { return length(each) < most_pixels; };
    return warp.magnification() > 0.01 && std::ranges::all_of(warp.bend, is_small) &&
           std::ranges::all_of(
               std::array{warp.flat.x_axis, warp.flat.y_axis, warp.flat.origin, warp.centre},
               is_small);
}

bool is_sound(const Examination& examination) {
    const auto is_near = [](Point deg) { return length(deg) < 4 * Examination::farthest_deg; };
    const auto is_possible = [&](const TestPoint& point) {
        return is_near(point.deg) && std::abs(point.threshold_db) <= Examination::most_db;
    };
    const double pixels_per_degree = examination.pixels_per_degree.value_or(1);
    return !examination.points.empty() && examination.points.size() <= Examination::most_points &&
           std::ranges::all_of(examination.points, is_possible) &&
           std::ranges::all_of(examination.fixation_cloud, is_near) &&
           is_near(examination.fixation_deg.value_or(Point{})) &&
           (!examination.date || is_valid(*examination.date)) && pixels_per_degree > 0 &&
           pixels_per_degree < most_pixels && length(examination.origin_pixel) < 10 * most_pixels;
}

}  // namespace

void to_json(json& out, const Registration& value) {
    out = {{"basis", value.basis},
           {"pixel_from_fundus", value.pixel_from_fundus},
           {"match", value.match}};
}

void from_json(const json& in, Registration& value) {
    in.at("basis").get_to(value.basis);
    in.at("pixel_from_fundus").get_to(value.pixel_from_fundus);
    in.at("match").get_to(value.match);
    if (!is_sound(value.pixel_from_fundus))
        refuse_damaged_study("an examination or picture has an impossible place");
}

json describe_examination(const Examination* examination) {
    if (!examination) return {};
    json out = *examination;
    out["eye"] = name_of(examination->eye);
    json& cloud = out["fixation_cloud"] = json::array();
    for (const Point deg : examination->fixation_cloud) {
        cloud.push_back(deg.x);
        cloud.push_back(deg.y);
    }
    return out;
}

std::shared_ptr<const Examination> read_examination(const json& in) {
    if (in.is_null()) return nullptr;
    auto examination = in.get<Examination>();
    examination.eye = eye_from(in.at("eye").get<std::string>());
    const auto cloud = in.at("fixation_cloud").get<std::vector<double>>();
    for (std::size_t i = 0; i + 1 < cloud.size(); i += 2)
        examination.fixation_cloud.push_back({cloud[i], cloud[i + 1]});
    if (!is_sound(examination)) refuse_damaged_study("an examination has impossible numbers");
    return std::make_shared<const Examination>(std::move(examination));
}

}  // namespace ezmap
