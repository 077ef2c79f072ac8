#include "study/parts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "formats/study_archive.hpp"
#include "measure/alignment/alignment_vessels.hpp"

namespace ezmap {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are written as they lie");

/// The values of `count` A-scans follow it.
struct Stretch {
    std::uint16_t bscan = 0;
    std::uint16_t plane = 0;  ///< A line, or one of those below.
    std::uint16_t first = 0;
    std::uint16_t count = 0;
};
constexpr int state_plane = all_lines.size();
constexpr int probability_plane = state_plane + 1;
constexpr int first_sign_plane = probability_plane + 1;
constexpr float deepest_row = 1e6;

template <typename T>
void append(Bytes& bytes, std::span<const T> values) {
    const auto raw = bytes_of(values);
    bytes.insert(bytes.end(), raw.begin(), raw.end());
}

template <typename T>
void take(std::span<const std::uint8_t>& bytes, std::span<T> into) {
    if (bytes.size() < into.size_bytes()) refuse_damaged_study("a part of it is too short");
    if (!into.empty()) std::memcpy(into.data(), bytes.data(), into.size_bytes());
    bytes = bytes.subspan(into.size_bytes());
}

template <typename T>
void add_stretch(Bytes& bytes, int bscan, int plane, std::size_t first, std::span<const T> values) {
    const Stretch stretch{static_cast<std::uint16_t>(bscan), static_cast<std::uint16_t>(plane),
                          static_cast<std::uint16_t>(first),
                          static_cast<std::uint16_t>(values.size())};
    append(bytes, std::span(&stretch, 1));
    append(bytes, values);
}

template <typename T>
void add_changes(Bytes& bytes, int bscan, int plane, const std::vector<T>& now,
                 const std::vector<T>& before) {
    if (std::memcmp(now.data(), before.data(), now.size() * sizeof(T)) == 0) return;
    const auto differs = [&](std::size_t at) {
        return std::memcmp(bytes_of(now).data() + at * sizeof(T),
                           bytes_of(before).data() + at * sizeof(T), sizeof(T)) != 0;
    };
    constexpr std::size_t cheaper_to_bridge = sizeof(Stretch) / sizeof(T);
    for (std::size_t first = 0; first < now.size(); ++first) {
        if (!differs(first)) continue;
        std::size_t last = first;
        for (std::size_t at = first; at < now.size() && at <= last + cheaper_to_bridge + 1; ++at) {
            if (differs(at)) last = at;
        }
        add_stretch(bytes, bscan, plane, first, std::span(now).subspan(first, last + 1 - first));
        first = last;
    }
}

/// For a plane that a grading may lack.
void add_optional(Bytes& bytes, int bscan, int plane, const Bytes& now, const Bytes& before) {
    if (now.size() != before.size()) {
        add_stretch(bytes, bscan, plane, 0, std::span(now));
    } else if (!now.empty()) {
        add_changes(bytes, bscan, plane, now, before);
    }
}

/// Every absent row becomes the same NaN, so that equal gradings have equal bytes.
void make_plain(std::span<float> rows) {
    for (float& row : rows) {
        row = std::abs(row) <= deepest_row ? row : std::numeric_limits<float>::quiet_NaN();
    }
}

const PartSource& source_of(const Part& part, std::span<const StudyData::File> files) {
    for (std::size_t index = files.size(); index-- > 0;) {
        if (files[index].parts.contains(part.hash)) return *files[index].source;
    }
    refuse_damaged_study(member_of(part.hash) + " is missing");
}

}  // namespace

Part part_of(Bytes bytes) {
    bytes.shrink_to_fit();
    const Uid hash = uid_from({as_text(bytes)});
    return {hash, std::make_shared<const Bytes>(std::move(bytes))};
}

std::string member_of(Uid part) { return std::string(study_parts_folder) + text_of(part); }

std::shared_ptr<const Bytes> read_part(const Part& part, std::span<const StudyData::File> files) {
    if (part.bytes) return part.bytes;
    return std::make_shared<const Bytes>(source_of(part, files).read(member_of(part.hash)));
}

bool fetch_part(const Part& part, std::span<const StudyData::File> files) {
    return !part || part.bytes || source_of(part, files).fetch(member_of(part.hash));
}

Bytes pack_changes(const Grading& grading, const Grading* base) {
    const GradedBScan blank(grading.width(), EzState::absent);
    Bytes bytes;
    std::vector<float> rows;
    std::vector<float> rows_before;
    for (int bscan = 0; bscan < grading.bscan_count(); ++bscan) {
        const GradedBScan& now = grading.bscans[bscan];
        const GradedBScan& before = base ? base->bscans[bscan] : blank;
        for (int line = 0; line < state_plane; ++line) {
            make_plain(rows = now.lines[line]);
            make_plain(rows_before = before.lines[line]);
            add_changes(bytes, bscan, line, rows, rows_before);
        }
        add_changes(bytes, bscan, state_plane, now.ez, before.ez);
        add_optional(bytes, bscan, probability_plane, now.ez_probability, before.ez_probability);
        for (int sign = 0; sign < sign_count; ++sign)
            add_optional(bytes, bscan, first_sign_plane + sign, now.signs[sign],
                         before.signs[sign]);
    }
    return bytes;
}

void apply_changes(Grading& grading, std::span<const std::uint8_t> changes) {
    const auto refuse = [] { refuse_damaged_study("a grading does not fit its scan"); };
    while (!changes.empty()) {
        Stretch stretch;
        take(changes, std::span(&stretch, 1));
        if (stretch.bscan >= grading.bscan_count() ||
            stretch.plane >= first_sign_plane + sign_count ||
            stretch.first + stretch.count > grading.width()) {
            refuse();
        }
        const auto take_into = [&](auto& plane) {
            const auto values = std::span(plane).subspan(stretch.first, stretch.count);
            take(changes, values);
            return values;
        };
        GradedBScan& bscan = grading.bscans[stretch.bscan];
        if (stretch.plane < state_plane) {
            make_plain(take_into(bscan.lines[stretch.plane]));
        } else if (stretch.plane == state_plane) {
            const auto is_unknown = [](EzState state) { return state > EzState::excluded; };
            if (std::ranges::any_of(take_into(bscan.ez), is_unknown)) refuse();
        } else {
            Bytes& plane = stretch.plane == probability_plane
                               ? bscan.ez_probability
                               : bscan.signs[stretch.plane - first_sign_plane];
            plane.resize(stretch.count == 0 ? 0 : grading.width());
            if (stretch.count > 0) take_into(plane);
        }
    }
}

// Each run is a uint32: four times its length, plus its state.
Bytes pack_map(const EzMap& map) {
    std::vector<std::uint32_t> runs;
    for (auto first = map.values.begin(); first != map.values.end();) {
        const auto end =
            std::find_if(first, map.values.end(), [&](EzState state) { return state != *first; });
        runs.push_back(4 * (end - first) + static_cast<std::uint32_t>(*first));
        first = end;
    }
    const auto bytes = bytes_of(runs);
    return {bytes.begin(), bytes.end()};
}

bool is_packed_map(std::span<const std::uint8_t> runs, const ScanInfo& info) {
    std::int64_t ascans = 0;
    for (std::uint32_t run = 0; runs.size() >= sizeof run; ascans += run / 4) {
        take(runs, std::span(&run, 1));
    }
    return runs.empty() && ascans == std::int64_t{info.bscans} * info.width;
}

EzMap unpack_map(std::span<const std::uint8_t> runs, const ScanInfo& info) {
    EzMap map(info.bscans, info.width);
    auto next = map.values.begin();
    for (std::uint32_t run = 0; !runs.empty();) {
        take(runs, std::span(&run, 1));
        next = std::fill_n(next, run / 4, static_cast<EzState>(run % 4));
    }
    return map;
}

Bytes pack_vessels(const Image& fundus) {
    constexpr double longer_side = 256;
    constexpr float greys = 8;
    const double shrink = std::min(1.0, longer_side / std::max(fundus.width, fundus.height));
    const auto new_per_old = [&](int side) {
        return std::max(1.0, std::round(side * shrink)) / side;
    };
    const Affine new_from_old{{new_per_old(fundus.width), 0}, {0, new_per_old(fundus.height)}, {}};
    const VesselImage detail = vessel_levels({fundus, new_from_old}, 1, 1).front();
    const std::array size{static_cast<std::uint16_t>(detail.width),
                          static_cast<std::uint16_t>(detail.height)};
    Bytes bytes;
    append<std::uint16_t>(bytes, size);
    for (const float value : detail.values) {
        const float share = (value / VesselImage::largest + 1) / 2;
        bytes.push_back(static_cast<std::uint8_t>(std::round(share * greys) * (248 / greys)));
    }
    return bytes;
}

Image unpack_vessels(std::span<const std::uint8_t> vessels) {
    std::array<std::uint16_t, 2> size{};
    take<std::uint16_t>(vessels, size);
    if (vessels.empty() || vessels.size() != std::size_t{size[0]} * size[1]) {
        refuse_damaged_study("a scan's vessels have the wrong size");
    }
    Image image(size[0], size[1]);
    std::ranges::copy(vessels, image.pixels.begin());
    return image;
}

}  // namespace ezmap
