#include "formats/images/tiff_description.hpp"

#include <map>

#include "formats/common/stated_scale.hpp"
#include "formats/common/text.hpp"
#include "formats/common/xml.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

TiffDescription from_imagej(const TiffIndex& tiff) {
    std::map<std::string_view, std::string_view> values;
    for (const std::string_view line : split(tiff.description, "\r\n")) {
        const std::vector<std::string_view> parts = split(line, "=");
        if (parts.size() == 2) values[parts[0]] = parts[1];
    }
    const auto unit = [&values](std::string_view key) {
        return values[values.contains(key) ? key : "unit"];
    };
    const auto pixel_size = [](double pixels_per_unit) {
        return pixels_per_unit > 0 ? std::optional(1 / pixels_per_unit) : std::nullopt;
    };
    return {.across_mm = in_mm(pixel_size(tiff.x_pixels_per_unit), unit("unit")),
            .deep_mm = in_mm(pixel_size(tiff.y_pixels_per_unit), unit("yunit")),
            .between_mm = in_mm(parse_number(values["spacing"]), unit("zunit")),
            .pages = parse_integer(values["images"]).value_or(0),
            .channels = parse_integer(values["channels"]).value_or(1)};
}

TiffDescription from_ome(const TiffIndex& tiff) {
    pugi::xml_document document;
    try {
        parse_xml(document, bytes_of(tiff.description));
    } catch (const InputError&) {
        return {};
    }
    std::vector<pugi::xml_node> found = xml_elements(document, "Pixels");
    if (found.empty()) found = xml_elements(document, "ome:Pixels");
    if (found.empty()) return {};
    const pugi::xml_node pixels = found.front();
    const auto size_mm = [pixels](const std::string& name) {
        return in_mm(parse_number(pixels.attribute(name.c_str()).value()),
                     pixels.attribute((name + "Unit").c_str()).as_string("um"));
    };
    return {.across_mm = size_mm("PhysicalSizeX"),
            .deep_mm = size_mm("PhysicalSizeY"),
            .between_mm = size_mm("PhysicalSizeZ"),
            .channels = tiff.channels > 1 ? 1 : pixels.attribute("SizeC").as_int(1)};
}

}  // namespace

TiffDescription describe_tiff(const TiffIndex& tiff) {
    if (tiff.description.starts_with("ImageJ=")) return from_imagej(tiff);
    return contains(tiff.description, "PhysicalSize") ? from_ome(tiff) : TiffDescription{};
}

}  // namespace ezmap
