#include "formats/vol_writer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "formats/common/metadata.hpp"
#include "formats/heidelberg/conventions.hpp"
#include "formats/heidelberg/vol_layout.hpp"

namespace ezmap {
namespace {

constexpr int slot_offset = 256;

template <typename Number>
void put(Bytes& bytes, std::size_t offset, Number value) {
    std::memcpy(&bytes[offset], &value, sizeof value);
}

void put_text(Bytes& bytes, std::size_t offset, std::string_view text) {
    std::ranges::copy(text, &bytes[offset]);
}

int bscan_header_bytes(const ScanInfo& info) { return slot_offset + 4 * info.width * vol::slots; }

int pattern_number(Pattern pattern) {
    constexpr std::array numbers{0, vol::pattern::volume, vol::pattern::line, vol::pattern::radial,
                                 vol::pattern::circle};
    return numbers.at(static_cast<std::size_t>(pattern));
}

void put_fundus_fields(Bytes& header, const ScanInfo& info, const Image& fundus) {
    if (fundus.empty()) return;
    const Point size_mm = info.fundus_size_mm.value_or(Point{});
    put(header, vol::file::fundus_width, fundus.width);
    put(header, vol::file::fundus_height, fundus.height);
    put(header, vol::file::fundus_x_mm, size_mm.x / fundus.width);
    put(header, vol::file::fundus_y_mm, size_mm.y / fundus.height);
    if (!info.width_degrees || !info.um_across) return;
    const double degrees = *info.width_degrees * size_mm.x / (*info.um_across / 1000 * info.width);
    put(header, vol::file::field_degrees, static_cast<int>(std::lround(degrees)));
}

}  // namespace

Bytes vol_file_header(const ScanInfo& info, const Image& fundus, std::optional<ScanPoint> fovea) {
    Bytes header(vol::file::size);
    put_text(header, 0, "HSF-OCT-103");
    put(header, vol::file::width, info.width);
    put(header, vol::file::bscans, info.bscans);
    put(header, vol::file::height, info.height);
    put(header, vol::file::across_mm, info.um_across.value_or(0) / 1000);
    put(header, vol::file::between_mm, info.um_between.value_or(0) / 1000);
    put(header, vol::file::deep_mm, info.um_deep.value_or(0) / 1000);
    put_fundus_fields(header, info, fundus);
    put_text(header, vol::file::eye, name_of(info.eye));
    put(header, vol::file::pattern, pattern_number(info.pattern));
    put(header, vol::file::bscan_header_size, bscan_header_bytes(info));
    if (info.simulated) put_text(header, vol::file::scan_id, vol::simulated_scan_id);
    put_text(header, vol::file::patient_id, info.identity.patient_number.substr(0, 20));
    if (info.identity.birth_date) {
        put(header, vol::file::birth_date, ole_days(*info.identity.birth_date));
    }
    if (info.date) {
        put(header, vol::file::exam_time, filetime_ticks(*info.date));
        put(header, vol::file::visit_date, ole_days(*info.date));
    }
    if (fovea) {
        header[vol::file::has_fovea] = 1;
        put(header, vol::file::fovea, *fovea);
    }
    return header;
}

Bytes vol_bscan_header(const ScanInfo& info, int index, const GradedBScan& lines) {
    Bytes header(slot_offset);
    put_text(header, 0, "HSF-BS-103");
    put(header, vol::bscan::header_size, bscan_header_bytes(info));
    if (index < std::ssize(info.paths)) {
        put(header, vol::bscan::start, info.paths[index].start_mm);
        put(header, vol::bscan::end, info.paths[index].end_mm);
    }
    put(header, vol::bscan::slot_count, lines.ez.empty() ? 0 : vol::slots);
    put(header, vol::bscan::slot_offset, slot_offset);
    put(header, vol::bscan::quality,
        static_cast<float>(info.quality_db.value_or(heidelberg::no_data)));

    std::vector<float> slots(vol::slots * info.width, heidelberg::no_data);
    for (std::size_t line = 0; line < all_lines.size(); ++line) {
        std::ranges::replace_copy_if(
            lines.lines[line], &slots[heidelberg::line_numbers[line] * info.width],
            [](float row) { return std::isnan(row); }, heidelberg::no_data);
    }
    const auto slot_bytes = bytes_of(slots);
    header.insert(header.end(), slot_bytes.begin(), slot_bytes.end());
    return header;
}

Bytes vol_bscan_pixels(const BScan& bscan) {
    const Image& image = bscan.image;
    std::array<float, 256> table{};
    for (int grey = 0; grey < 256; ++grey) table[grey] = heidelberg::intensity_of(grey);
    Bytes bytes(sizeof(float) * image.pixels.size());
    std::uint8_t* next = bytes.data();
    for (const std::uint8_t grey : image.pixels) {
        std::memcpy(next, &table[grey], sizeof(float));
        next += sizeof(float);
    }
    for (int x = 0; x < std::ssize(bscan.valid_rows); ++x) {
        const auto clear = [&](int first, int end) {
            for (int y = first; y < end; ++y) {
                put(bytes, sizeof(float) * (y * image.width + x), heidelberg::no_data);
            }
        };
        clear(0, bscan.valid_rows[x].first);
        clear(bscan.valid_rows[x].end, image.height);
    }
    return bytes;
}

VolWriter::VolWriter(ScanInfo info, const Image& fundus, Sink sink, std::optional<ScanPoint> fovea)
    : info_(std::move(info)), sink_(std::move(sink)) {
    sink_(vol_file_header(info_, fundus, fovea));
    if (!fundus.empty()) sink_(fundus.pixels);
}

void VolWriter::write(const BScan& bscan, const GradedBScan& lines) {
    if (written_ >= info_.bscans || bscan.image.width != info_.width ||
        bscan.image.height != info_.height) {
        throw std::logic_error("The B-scan does not fit the scan being written.");
    }
    sink_(vol_bscan_header(info_, written_++, lines));
    sink_(vol_bscan_pixels(bscan));
}

}  // namespace ezmap
