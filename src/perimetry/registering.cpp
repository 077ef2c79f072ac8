#include "perimetry/registering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/alignment/alignment.hpp"
#include "scan/error.hpp"
#include "scan/geometry.hpp"

namespace ezmap {
namespace {

constexpr const char* no_infrared =
    "The scan has no infrared image, so there is nothing to register a fundus picture to.";

Affine fundus_from_pixel(const ScanInfo& info, const Image& infrared) {
    if (infrared.empty() || !info.fundus_size_mm) throw InputError(no_infrared);
    const Point size_mm = *info.fundus_size_mm;
    return {{size_mm.x / infrared.width, 0}, {0, size_mm.y / infrared.height}, {}};
}

std::optional<double> grey_at(const Image& image, Point pixel) {
    if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x < image.width && pixel.y < image.height))
        return std::nullopt;
    const Point from_centres{std::max(0., pixel.x - 0.5), std::max(0., pixel.y - 0.5)};
    const int x = static_cast<int>(from_centres.x);
    const int y = static_cast<int>(from_centres.y);
    const auto along = [&](int row) {
        const std::uint8_t* greys = image.row(std::min(row, image.height - 1));
        return greys[x] +
               (from_centres.x - x) * (greys[std::min(x + 1, image.width - 1)] - greys[x]);
    };
    return along(y) + (from_centres.y - y) * (along(y + 1) - along(y));
}

}  // namespace

double fundus_mm_per_degree(const ScanInfo& info) {
    constexpr double usual = 0.29;
    if (info.paths.empty() || !info.width_degrees) return usual;
    const double stated = length_mm(info.paths.front()) / *info.width_degrees;
    return stated > usual / 2 && stated < usual * 2 ? stated : usual;
}

std::string obstacle_to(const Overlay& overlay, const ScanInfo& info) {
    const Examination* examination = overlay.examination.get();
    const ScanGeometry geometry(info);
    if (examination) {
        const Eye eye = examination->eye;
        if (eye != Eye::unknown && info.eye != Eye::unknown && eye != info.eye) {
            return fmt::format("The examination is of another eye: it is {}, and the scan is {}.",
                               name_of(eye), name_of(info.eye));
        }
        if (!geometry.has_area()) return "Microperimetry needs a volume scan whose scale is known.";
        if (examination->device == Examination::Device::simulated && !info.simulated)
            return "A simulated examination goes only with a simulated eye.";
    }
    if (!overlay.picture.empty() && !info.fundus_size_mm) return no_infrared;
    if (!geometry.has_orientation())
        return "The scan does not say which way it lies on the fundus, so nothing can be laid on "
               "it.";
    return "";
}

PictureAligner aligner_for(const Overlay& overlay, const ScanInfo& info, const Image& infrared) {
    std::optional<double> width_mm;
    if (overlay.examination && overlay.examination->pixels_per_degree) {
        width_mm = overlay.picture.width / *overlay.examination->pixels_per_degree *
                   fundus_mm_per_degree(info);
    }
    return {{infrared, fundus_from_pixel(info, infrared)}, overlay.picture, width_mm};
}

Registration accepted(const PictureFit& fit) {
    if (fit.matches()) return {Registration::Basis::vessels, fit.pixel_from_mm, fit.match};
    const std::string shortfall = fit.match < PictureFit::least_match
                                      ? fmt::format("match {:.2f}, where {:.2f} is needed",
                                                    fit.match, PictureFit::least_match)
                                      : "they share too little retina";
    throw InputError(fmt::format(
        "The picture's vessels do not match the scan's ({}). It is of another eye, or one of the "
        "two images is too poor.",
        shortfall));
}

Registration register_overlay(const Overlay& overlay, const ScanInfo& info, const Image& infrared) {
    if (const std::string obstacle = obstacle_to(overlay, info); !obstacle.empty())
        throw InputError(obstacle);
    if (overlay.picture.empty()) return {};
    return accepted(aligner_for(overlay, info, infrared).finish());
}

Registration register_by_landmarks(const Overlay& overlay, const ScanInfo& info,
                                   const Image& infrared, std::span<const Landmark> landmarks) {
    constexpr double click_doubt_mm = 0.03;
    constexpr double most_miss_mm = 0.15;
    constexpr double least_span_mm = 2;
    double span_mm = 0;
    for (const Landmark& a : landmarks) {
        for (const Landmark& b : landmarks)
            span_mm = std::max(span_mm, length(a.from_mm - b.from_mm));
    }
    const std::optional<Warp> warp = fit_warp(landmarks, click_doubt_mm);
    if (landmarks.size() < fewest_landmarks || span_mm < least_span_mm || !warp) {
        throw InputError(
            "Mark at least three pairs of landmarks, spread over the image, 2 mm or more apart.");
    }
    // The stretch and bend would take up part of a slip, and so hide it.
    const Warp stiff = fit_warp(landmarks, most_miss_mm).value_or(*warp);
    const auto worst = std::ranges::max_element(
        landmarks, {}, [&](const Landmark& each) { return miss_mm(stiff, each); });
    if (!(miss_mm(stiff, *worst) < most_miss_mm && warp->magnification() > 0)) {
        throw InputError(fmt::format(
            "The landmarks contradict each other, most of all pair {}. Check that each pair marks "
            "one place, and that both images are of one eye.",
            worst - landmarks.begin() + 1));
    }
    return {Registration::Basis::by_hand, *warp,
            aligner_for(overlay, info, infrared).judge(*warp).match};
}

Registration register_by_origin(const ScanInfo& info, Point origin_map_mm) {
    const Point origin = ScanGeometry(info).map_from_fundus().inverse()(origin_map_mm);
    const double per_mm = 1 / fundus_mm_per_degree(info);
    return {Registration::Basis::by_hand, {{{per_mm, 0}, {0, per_mm}, origin * -per_mm}, origin}};
}

Image laid_on_infrared(const Image& picture, const Registration& registration, const ScanInfo& info,
                       const Image& infrared, int squares) {
    const Affine to_fundus = fundus_from_pixel(info, infrared);
    Image result = infrared;
    for (int y = 0; y < result.height; ++y) {
        for (int x = 0; x < result.width; ++x) {
            if ((x * squares / result.width + y * squares / result.width) % 2 != 0) continue;
            const Point pixel = registration.pixel_from_fundus(to_fundus({x + 0.5, y + 0.5}));
            if (const auto grey = grey_at(picture, pixel))
                result.row(y)[x] = static_cast<std::uint8_t>(std::lround(*grey));
        }
    }
    return result;
}

}  // namespace ezmap
