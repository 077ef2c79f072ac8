#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/developers/validation/evidence.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "measure/retina/sectors.hpp"
#include "scan/error.hpp"
#include "scan/geometry.hpp"

namespace ezmap {
namespace {

/// HEYEX's names of `right_eye_sectors`.
constexpr std::array zones{"C0", "S1", "N1", "I1", "T1", "S2", "N2", "I2", "T2"};

double stored_um(const std::string& xml, const char* zone) {
    constexpr std::string_view tag = "<AvgThickness>";
    const std::size_t place = xml.find(tag, xml.find(fmt::format("<Name>{}</Name>", zone)));
    if (place == std::string::npos) throw InputError("The export has no thickness grid.");
    return 1000 * std::stod(xml.substr(place + tag.size(), 16));
}

}  // namespace

void validate_on_device_thickness(const std::string& data_folder, Evidence& evidence) {
    for (const char* file :
         {"rp-volume/export/0005E7E0.xml", "structure-function/healthy/oct/15D4EB20.xml",
          "structure-function/atrophy-1/oct/EB339BC0.xml",
          "structure-function/atrophy-2/oct/EFAEECB0.xml"}) {
        const std::string path = data_folder + '/' + file;
        const Catalog catalog = find_scans({path});
        if (catalog.scans.empty()) throw InputError("There is no scan in " + path);
        const LoadedScan scan = load_scan(*catalog.scans.front().reader);
        const auto bytes = read_file(path);
        const std::string xml(bytes.begin(), bytes.end());
        const Grading found = evidence.grade(scan);
        const Measurements ours = measure(scan.info, found);
        const ScanGeometry geometry(scan.info);
        const Point centre_mm = geometry.map_from_fundus()(scan.info.grid_centre_mm.value());
        const SectorGrid grid = measure_sectors(scan.info, found, ours, centre_mm).value();

        evidence.begin_section(
            fmt::format("Real: ILM to BM against the device's values, in {}", file));
        evidence.add_figure("the device's central subfield", stored_um(xml, zones[0]), "µm");
        evidence.add_figure("ours on the device's centre",
                            grid[0].retinal_thickness_um.value_or(NAN), "µm");
        evidence.add_figure("ours on our fovea",
                            value_of("central_thickness_um", ours).value_or(NAN), "µm");
        evidence.add_figure("from that centre to our fovea",
                            length(geometry.position_mm(*ours.fovea) - centre_mm), "mm");
        double largest_um = 0;
        for (std::size_t i = 0; i < zones.size(); ++i) {
            if (const auto um = sector_named(grid, right_eye_sectors[i]).retinal_thickness_um)
                largest_um = std::max(largest_um, std::abs(*um - stored_um(xml, zones[i])));
        }
        evidence.add_figure("the largest difference in any sector", largest_um, "µm");
        evidence.add_figure("flagged for cysts", ours.has(Flag::oedema_cysts) ? 1 : 0);
    }
}

}  // namespace ezmap
