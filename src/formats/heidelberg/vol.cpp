#include "formats/heidelberg/vol.hpp"

#include <algorithm>

#include "formats/common/fields.hpp"
#include "formats/common/metadata.hpp"
#include "formats/heidelberg/conventions.hpp"
#include "formats/heidelberg/vol_layout.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

Point point_at(const Fields& fields, int offset) {
    return {fields.f64(offset), fields.f64(offset + 8)};
}

class VolScan final : public IndexedScan {
public:
    explicit VolScan(const InputFile& file)
        : bytes_(file.bytes), header_(read_fields(*bytes_, 0, vol::file::size)) {
        info_.source = file.path;
        info_.format = "heidelberg-vol";
        set_dimensions(info_, header_.i32(vol::file::bscans), header_.i32(vol::file::width),
                       header_.i32(vol::file::height));
        locate_blocks();
        read_metadata();
        read_geometry();
    }

    BScan read_bscan(int index) const override {
        if (index >= complete_bscans_) return {};
        // Kept between B-scans: fresh memory costs more than decoding does.
        thread_local std::vector<float> intensities;
        intensities.resize(static_cast<std::size_t>(info_.width) * info_.height);
        bytes_->read(block_offset(index) + bscan_header_bytes_, writable_bytes_of(intensities));
        return heidelberg::display_bscan(intensities, info_.width, info_.height);
    }

    void will_read(int first, int count) const override {
        bytes_->will_read({{{block_offset(first), count * block_bytes_}}});
    }

    Image read_fundus() const override {
        if (!info_.fundus_size_mm) return {};
        Image fundus(header_.i32(vol::file::fundus_width), header_.i32(vol::file::fundus_height));
        bytes_->read(vol::file::size, fundus.pixels);
        return fundus;
    }

    std::optional<Grading> read_stored_lines() const override {
        if (!info_.has_stored_lines) return std::nullopt;
        Grading lines(info_.bscans, info_.width, EzState::ungradable);
        will_read_headers(bscan_header_bytes_);
        for (int index = 0; index < complete_bscans_; ++index) {
            read_lines(index, lines.bscans[index]);
        }
        if (!info_.simulated) {
            return grading_from_stored_lines(std::move(lines), GradingOrigin::Kind::device);
        }
        const Point fovea = point_at(header_, vol::file::fovea);
        if (header_.u8(vol::file::has_fovea) != 0 && length(fovea) < 1e5) {
            lines.fovea = ScanPoint{.bscan = fovea.x, .column = fovea.y};
        }
        return grading_from_stored_lines(std::move(lines), GradingOrigin::Kind::simulation);
    }

private:
    std::uint64_t block_offset(int index) const { return first_block_ + index * block_bytes_; }

    void will_read_headers(std::uint64_t bytes_each) const {
        std::vector<ByteRange> headers(complete_bscans_);
        for (int index = 0; index < complete_bscans_; ++index) {
            headers[index] = {block_offset(index), bytes_each};
        }
        bytes_->will_read(headers);
    }

    void locate_blocks() {
        const int fundus_width = header_.i32(vol::file::fundus_width);
        const int fundus_height = header_.i32(vol::file::fundus_height);
        if (fundus_width != 0 || fundus_height != 0)
            require_image_size(fundus_width, fundus_height);
        bscan_header_bytes_ = header_.u32(vol::file::bscan_header_size);
        if (bscan_header_bytes_ < vol::bscan::size || bscan_header_bytes_ > 16 << 20) {
            throw InputError("The file is damaged: its B-scan headers have an impossible size.");
        }
        first_block_ = vol::file::size + static_cast<std::uint64_t>(fundus_width) * fundus_height;
        block_bytes_ = bscan_header_bytes_ + std::uint64_t{4} * info_.width * info_.height;
        const std::uint64_t available = bytes_->size() - std::min(bytes_->size(), first_block_);
        complete_bscans_ =
            static_cast<int>(std::min<std::uint64_t>(available / block_bytes_, info_.bscans));
        note_missing_bscans(info_, complete_bscans_);
    }

    void read_metadata() {
        info_.simulated = header_.text(vol::file::scan_id, 16) == vol::simulated_scan_id;
        info_.device = info_.simulated ? "Simulated eye" : "Heidelberg Spectralis";
        info_.eye = eye_from(header_.text(vol::file::eye, 4));
        info_.date = date_from_filetime(header_.get<std::uint64_t>(vol::file::exam_time));
        if (header_.text(0, 12) == "HSF-OCT-100") return;
        info_.date = local_date(date_from_ole(header_.f64(vol::file::visit_date)), info_.date);
        info_.identity.patient_number = header_.text(vol::file::patient_id, 21);
        info_.identity.birth_date = date_from_ole(header_.f64(vol::file::birth_date));
    }

    void read_geometry() {
        const int pattern = header_.i32(vol::file::pattern);
        int first_circle = pattern == vol::pattern::circle ? 0 : info_.bscans;
        if (pattern == vol::pattern::radial_and_circles) first_circle -= 3;

        std::vector<std::optional<BScanPath>> positions(info_.bscans);
        std::vector<double> qualities(complete_bscans_);
        will_read_headers(vol::bscan::size);
        for (int index = 0; index < complete_bscans_; ++index) {
            const Fields fields = read_fields(*bytes_, block_offset(index), vol::bscan::size);
            if (fields.text(0, 7) != "HSF-BS-") {
                throw InputError("The file is damaged: a B-scan is not where its header says.");
            }
            positions[index] = BScanPath{
                .start_mm = point_at(fields, vol::bscan::start),
                .end_mm = point_at(fields, vol::bscan::end),
                .shape = index < first_circle ? BScanPath::Shape::line : circle_shape(info_.eye)};
            info_.has_stored_lines |= fields.i32(vol::bscan::slot_count) > 0;
            qualities[index] = fields.f32(vol::bscan::quality);
        }
        if (header_.text(0, 12) != "HSF-OCT-100")
            info_.quality_db = heidelberg::mean_of_stated(qualities);
        if (pattern == vol::pattern::volume || pattern == vol::pattern::fast_volume) {
            info_.pattern = Pattern::raster;
        } else if (pattern != 0) {
            info_.pattern = pattern >= vol::pattern::radial ? Pattern::radial : Pattern::line;
        }
        info_.um_across = um_from_mm(header_.f64(vol::file::across_mm));
        info_.um_deep = um_from_mm(header_.f64(vol::file::deep_mm));
        info_.um_between = um_from_mm(header_.f64(vol::file::between_mm));
        set_layout(info_, positions);
        if (pattern == vol::pattern::radial_and_circles) info_.macular = false;

        const Point fundus_mm{
            header_.i32(vol::file::fundus_width) * header_.f64(vol::file::fundus_x_mm),
            header_.i32(vol::file::fundus_height) * header_.f64(vol::file::fundus_y_mm)};
        info_.fundus_size_mm = fundus_mm;
        if (info_.um_across && fundus_mm.x > 0) {
            info_.width_degrees = header_.i32(vol::file::field_degrees) * *info_.um_across / 1000 *
                                  info_.width / fundus_mm.x;
        }
        check_scale(info_, ScaleOrigin::read);
    }

    void read_lines(int index, GradedBScan& bscan) const {
        const Fields fields = read_fields(*bytes_, block_offset(index), bscan_header_bytes_);
        const std::uint64_t slot_bytes = 4 * info_.width;
        for (std::size_t line = 0; line < all_lines.size(); ++line) {
            const int slot = heidelberg::line_numbers[line];
            const std::uint64_t offset = fields.u32(vol::bscan::slot_offset) + slot * slot_bytes;
            if (slot >= fields.i32(vol::bscan::slot_count) || !fields.has(offset, slot_bytes)) {
                continue;
            }
            bscan.lines[line] = fields.array<float>(offset, info_.width);
            for (float& row : bscan.lines[line]) row = stored_row(row, info_.height);
        }
    }

    std::shared_ptr<const ByteSource> bytes_;
    Fields header_;
    std::uint64_t bscan_header_bytes_ = 0;
    std::uint64_t first_block_ = 0;
    std::uint64_t block_bytes_ = 0;
    int complete_bscans_ = 0;
};

}  // namespace

ScanPointer open_vol(const InputFile& file) {
    // Only its name tells an angiography export apart.
    if (lower_case(stem_of(file.path)).ends_with("angio")) throw NoScanError(flow_refusal);
    return std::make_shared<VolScan>(file);
}

}  // namespace ezmap
