#include "intake/copies.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <vector>

#include "scan/error.hpp"
#include "study/fingerprint.hpp"

namespace ezmap {
namespace {

using Places = std::vector<std::size_t>;

int known_spacings(const ScanInfo& info) {
    return (info.um_across ? 1 : 0) + (info.um_deep ? 1 : 0) + (info.um_between ? 1 : 0);
}

std::uint64_t middle_hash(const ScanReader& reader) try {
    return hash_of(reader.read_bscan(reader.info().bscans / 2));
} catch (const InputError&) {
    return 0;  // Its analysis will say why.
}

}  // namespace

void put_scaled_copies_first(std::span<CatalogEntry> scans) {
    const auto known = [&](std::size_t at) { return known_spacings(scans[at].reader->info()); };
    std::map<std::array<int, 3>, Places> by_size;
    for (std::size_t at = 0; at < scans.size(); ++at) {
        const ScanInfo& info = scans[at].reader->info();
        by_size[{info.bscans, info.width, info.height}].push_back(at);
    }
    for (const auto& [size, alike] : by_size) {
        if (std::ranges::is_sorted(alike, std::greater(), known)) continue;
        std::map<std::uint64_t, Places> by_pixels;
        for (const std::size_t at : alike) by_pixels[middle_hash(*scans[at].reader)].push_back(at);
        for (const auto& [hash, copies] : by_pixels) {
            std::swap(scans[copies.front()], scans[std::ranges::max(copies, {}, known)]);
        }
    }
}

bool take_scale_of_copy(Study& study, ScanId id, const ScanInfo& copy) try {
    const ScanInfo& scan = study.scan(id).info;
    if (known_spacings(copy) <= known_spacings(scan)) return false;
    EnteredValues entered = study.scan(id).entered;
    if (!scan.um_across) entered.um_across = copy.um_across;
    // A depth alone was only estimated from the pictures.
    if (!scan.um_deep || (!scan.um_across && !entered.um_deep)) entered.um_deep = copy.um_deep;
    if (!scan.um_between) entered.um_between = copy.um_between;
    entered.from_preset = entered.from_preset || copy.scale_origin == ScaleOrigin::preset;
    study.set_entered_values(id, entered);
    return true;
} catch (const InputError&) {
    return false;  // As if a person had typed it, the study may refuse it.
}

}  // namespace ezmap
