#include "formats/devices/topcon.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>

#include "formats/codecs/jpeg2000.hpp"
#include "formats/common/fields.hpp"
#include "formats/common/metadata.hpp"
#include "formats/common/sampled_scan.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

namespace mode {
constexpr int line = 0, circle = 1, cube = 2, vertical_cube = 6, line_raster = 7;
constexpr int vertical_raster = 8, concentric = 9, concentric_too = 10;
}  // namespace mode

constexpr std::array photo_chunks{"@IMG_FUNDUS", "@IMG_OBS", "@IMG_TRC_02"};

struct Range {
    std::uint64_t offset = 0;
    std::uint64_t length = 0;  ///< As far as the file holds it.
};

class Chunks {
public:
    explicit Chunks(const std::shared_ptr<const ByteSource>& bytes)
        : bytes_(buffered_source(bytes, 1024)) {
        for (std::uint64_t at = 15, count = 0;; require_record_count(++count)) {
            const Fields head(read_up_to(*bytes_, at, 260));
            const std::size_t letters = head.get_or<std::uint8_t>(0, 0);
            ended_ = head.size() > 0 && letters == 0;
            if (letters == 0 || !head.has(1 + letters, 4) || head.u8(1) != '@') return;
            at += 5 + letters;
            const std::uint64_t length = head.u32(1 + letters);
            ranges_[head.text(1, letters)].push_back({at, std::min(length, bytes_->size() - at)});
            at += length;
        }
    }

    /// Whether the file goes on to its end mark.
    [[nodiscard]] bool ended() const { return ended_; }

    [[nodiscard]] std::span<const Range> all(const std::string& name) const {
        const auto found = ranges_.find(name);
        return found == ranges_.end() ? std::span<const Range>() : found->second;
    }
    [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }

    [[nodiscard]] Fields head(const Range& range) const {
        return read_fields(*bytes_, range.offset, std::min<std::uint64_t>(range.length, 128));
    }
    /// Of the first chunk of that name. Without one, no field is in it.
    [[nodiscard]] Fields head(const std::string& name) const {
        return has(name) ? head(all(name).front()) : Fields();
    }

    /// The bytes that follow a length at `at` in a chunk, if all are there.
    [[nodiscard]] std::optional<Range> counted(const Range& chunk, std::uint64_t at) const {
        if (!fits(at, 4, chunk.length)) return std::nullopt;
        const std::uint64_t length = read_fields(*bytes_, chunk.offset + at, 4).u32(0);
        if (length == 0 || !fits(at + 4, length, chunk.length)) return std::nullopt;
        return Range{chunk.offset + at + 4, length};
    }

private:
    std::shared_ptr<const ByteSource> bytes_;
    std::map<std::string, std::vector<Range>> ranges_;
    bool ended_ = false;
};

struct Photo {
    Range pixels;
    int width = 0;
    int height = 0;
    int channels = 1;
    bool compressed = false;
    Point scan_first;  ///< The corners of the scan on it, in pixels.
    Point scan_last;

    [[nodiscard]] bool shows_scan() const {
        const Point centre = (scan_first + scan_last) * 0.5;
        return scan_first.x < scan_last.x && scan_first.y < scan_last.y && centre.x < width &&
               centre.y < height;
    }
};

std::optional<Photo> find_photo(const Chunks& chunks, const std::string& name) {
    const Fields head = chunks.head(name);
    if (head.size() < 24) return std::nullopt;
    const bool infrared = name == "@IMG_TRC_02";
    const bool in_fda = name == "@IMG_FUNDUS";
    const std::optional<Range> pixels = chunks.counted(chunks.all(name).front(), in_fda ? 20 : 17);
    if (!pixels || !is_image_size(head.u32(0), head.u32(4))) return std::nullopt;
    Photo photo{.pixels = *pixels,
                .width = head.i32(0),
                .height = head.i32(4),
                .channels = head.u32(8) == 24 ? 3 : 1,
                .compressed = in_fda || (infrared && head.u8(16) == 1)};
    if (!photo.compressed) {
        photo.pixels.length =
            static_cast<std::uint64_t>(photo.width) * photo.height * photo.channels;
        if (photo.pixels.length > pixels->length) return std::nullopt;
    }
    const auto read_box = [&](const Fields& boxes, int offset) {
        if (photo.shows_scan() || !boxes.has(offset, 16)) return;
        const auto at = [&](int field) { return static_cast<double>(boxes.u32(offset + field)); };
        photo.scan_first = {at(0), at(4)};
        photo.scan_last = {at(8), at(12)};
    };
    read_box(chunks.head("@REGIST_INFO"), infrared ? 57 : 9);
    read_box(chunks.head("@REGIST_SCAN_02"), infrared ? 16 : 0);
    read_box(chunks.head("@EFFECTIVE_SCAN_RANGE"), infrared ? 16 : 0);
    return photo;
}

std::optional<Line> line_named(std::string_view name) {
    if (is_any_of(name, {"RETINA_1", "MULTILAYERS_1"})) return Line::ilm;
    if (name == "MULTILAYERS_8") return Line::dinl;
    if (is_any_of(name, {"RETINA_2", "MULTILAYERS_5"})) return Line::ez;
    if (is_any_of(name, {"RETINA_3", "MULTILAYERS_6"})) return Line::prpe;
    if (is_any_of(name, {"RETINA_4", "MULTILAYERS_7"})) return Line::bm;
    return std::nullopt;
}

class TopconScan final : public SampledScan {
public:
    explicit TopconScan(const InputFile& file) : bytes_(file.bytes) {
        const Chunks chunks(bytes_);
        compressed_ = chunks.has("@IMG_JPEG");
        if (!compressed_ && !chunks.has("@IMG_SCAN_03")) refuse_without_volume(chunks);
        info_.source = file.path;
        info_.format = compressed_ ? "topcon-fda" : "topcon-fds";
        const int scan_mode = find_bscans(chunks);
        read_metadata(chunks);
        find_contours(chunks);
        read_geometry(chunks, scan_mode);
    }

    Image read_fundus() const override {
        if (!photo_) return {};
        const Bytes stored = read(photo_->pixels);
        return to_grey(photo_->compressed
                           ? decode_jpeg2000(stored, photo_->width, photo_->height)
                           : samples_from(stored, photo_->width, photo_->height, photo_->channels));
    }

    std::optional<Grading> read_stored_lines() const override {
        if (!info_.has_stored_lines) return std::nullopt;
        Grading lines(info_.bscans, info_.width, EzState::ungradable);
        for (const auto& [line, contour] : contours_) {
            const Fields values(read(contour.values));
            for (int index = 0; index < std::ssize(bscans_); ++index) {
                // Contours run against the B-scans, and count from the bottom of the image.
                const std::uint64_t first = (info_.bscans - 1 - index) * info_.width;
                std::vector<float>& rows = lines.bscans[index].line(line);
                for (int x = 0; x < info_.width; ++x) {
                    const double value = contour.fractional
                                             ? values.f64(8 * (first + x))
                                             : values.get<std::int16_t>(2 * (first + x));
                    if (value > 0) rows[x] = stored_row(info_.height - value, info_.height);
                }
            }
        }
        return grading_from_stored_lines(std::move(lines), GradingOrigin::Kind::device);
    }

private:
    struct Contour {
        Range values;
        bool fractional = false;
    };

    [[noreturn]] static void refuse_without_volume(const Chunks& chunks) {
        if (!chunks.ended()) throw InputError(cut_off_refusal);
        const bool has_photo = std::ranges::any_of(
            photo_chunks, [&chunks](const char* name) { return chunks.has(name); });
        if (!has_photo || chunks.has("@IMG_MOT_COMP_03") || chunks.has("@CONTOUR_INFO")) {
            throw InputError(
                "This Topcon file is damaged, or holds its scan in a form that EZMap does not "
                "know. "
                "Export it again, or as DICOM.");
        }
        throw NoScanError(photograph_refusal);
    }

    Bytes read(const Range& range) const { return read_bytes(*bytes_, range.offset, range.length); }

    Samples decode(int index) const override {
        const Bytes stored = read(bscans_[index]);
        return compressed_ ? decode_jpeg2000(stored, info_.width, info_.height)
                           : samples_from(stored, SampleType::u16, info_.width, info_.height);
    }

    /// Returns the scan mode.
    int find_bscans(const Chunks& chunks) {
        const Range chunk = chunks.all(compressed_ ? "@IMG_JPEG" : "@IMG_SCAN_03").front();
        const Fields head = chunks.head(chunk);
        if (compressed_) {
            set_dimensions(info_, head.u32(17), head.u32(9), head.u32(13));
        } else {
            set_dimensions(info_, head.u32(13), head.u32(1), head.u32(5));
            if (head.u32(9) != 16) {
                throw InputError("This Topcon scan is not of 16 bits. Export it as .fda or DICOM.");
            }
        }
        const std::uint64_t plain_bytes = std::uint64_t{2} * info_.width * info_.height;
        for (std::uint64_t at = compressed_ ? 25 : 22; std::ssize(bscans_) < info_.bscans;) {
            std::optional<Range> next;
            if (compressed_) {
                next = chunks.counted(chunk, at);
            } else if (fits(at, plain_bytes, chunk.length)) {
                next = Range{chunk.offset + at, plain_bytes};
            }
            if (!next) break;
            bscans_.push_back(*next);
            at = next->offset + next->length - chunk.offset;
        }
        set_present_before(bscans_.size());
        return head.u8(0);
    }

    void read_metadata(const Chunks& chunks) {
        const auto date_at = [](const Fields& fields, int offset) -> std::optional<Date> {
            if (!fields.has(offset, 6)) return std::nullopt;
            return date_from(fields.u16(offset), fields.u16(offset + 2), fields.u16(offset + 4));
        };
        info_.device = device_name("Topcon", chunks.head("@HW_INFO_03").text(0, 16));
        const bool recent = chunks.has("@CAPTURE_INFO_02");
        const Fields capture = chunks.head(recent ? "@CAPTURE_INFO_02" : "@CAPTURE_INFO");
        const int eye = capture.get_or<std::uint8_t>(0, 2);
        if (eye < 2) info_.eye = eye == 0 ? Eye::right : Eye::left;
        info_.date = date_at(capture, recent ? 106 : 1);
        const Fields patient = chunks.head("@PATIENT_INFO_02");
        info_.identity = {.name = person_name(patient.text(64, 32), patient.text(32, 32)),
                          .patient_number = patient.text(0, 32),
                          .birth_date = date_at(patient, 105)};
    }

    void find_contours(const Chunks& chunks) {
        constexpr std::uint64_t values_start = 34;
        for (const Range& chunk : chunks.all("@CONTOUR_INFO")) {
            const Fields head = chunks.head(chunk);
            const std::string name = head.text(0, 20);
            if (name.starts_with("CORNEA")) info_.macular = false;
            const std::optional<Line> line = line_named(name);
            if (!line || head.size() < values_start || head.i32(22) != info_.width) continue;
            // A lone B-scan that was cut from a volume is its last, and so fits the first row.
            if (head.i32(26) != info_.bscans && info_.bscans > 1) continue;
            const bool fractional = head.u16(20) == 0x100;
            const std::uint64_t length = (fractional ? 8 : 2) * info_.bscans * info_.width;
            if (fits(values_start, length, chunk.length)) {
                contours_[*line] = {{chunk.offset + values_start, length}, fractional};
            }
        }
        info_.has_stored_lines = !contours_.empty();
    }

    void read_geometry(const Chunks& chunks, int scan_mode) {
        const bool recent = chunks.has("@PARAM_SCAN_04");
        const Fields sizes = chunks.head(recent ? "@PARAM_SCAN_04" : "@PARAM_SCAN_02");
        const int first = recent ? 12 : 21;
        const Point size_mm{sizes.get_or(first, 0.0), sizes.get_or(first + 8, 0.0)};
        constexpr int disc_fixation = 1;
        if (recent && sizes.get_or<std::uint8_t>(3, 0) == disc_fixation) info_.macular = false;
        info_.um_deep = um_from_mm(sizes.get_or(first + 16, 0.0) / 1000);
        info_.um_across = um_from_mm(size_mm.x / info_.width);
        info_.scale_note = "the device's nominal eye";

        switch (scan_mode) {
            case mode::cube:
            case mode::vertical_cube:
                info_.pattern = Pattern::raster;
                info_.um_between = um_from_mm(size_mm.y / std::max(info_.bscans - 1, 1));
                // Which way a vertical cube runs is not known, so it is not put on the fundus.
                if (scan_mode == mode::cube) place_on_photo(chunks, size_mm);
                break;
            case mode::line_raster:
            case mode::vertical_raster:
                break;  // The spacing is not known.
            case mode::line:
                info_.pattern = Pattern::line;
                break;
            case mode::circle:
                info_.pattern = Pattern::circle;
                info_.um_across = um_from_mm(std::numbers::pi * size_mm.x / info_.width);
                break;
            case mode::concentric:
            case mode::concentric_too:
                info_.pattern = Pattern::circle;
                info_.um_across.reset();
                break;
            default:
                info_.pattern = Pattern::radial;
        }
        check_scale(info_, ScaleOrigin::read);
    }

    void place_on_photo(const Chunks& chunks, Point size_mm) {
        for (const char* name : photo_chunks) {
            const std::optional<Photo> photo = find_photo(chunks, name);
            if (photo && (!photo_ || (photo->shows_scan() && !photo_->shows_scan())))
                photo_ = photo;
        }
        if (!info_.um_across || !info_.um_between || info_.bscans == 1) return;
        Point corner_mm;
        if (photo_ && photo_->shows_scan()) {
            const Point box = photo_->scan_last - photo_->scan_first;
            const Affine mm_from_pixels{{size_mm.x / box.x, 0}, {0, size_mm.y / box.y}, {}};
            corner_mm = mm_from_pixels(photo_->scan_first);
            info_.fundus_size_mm = mm_from_pixels({1.0 * photo_->width, 1.0 * photo_->height});
        }
        // The first B-scan is the highest.
        set_layout(info_, even_raster({corner_mm, corner_mm + Point{size_mm.x, 0}},
                                      {corner_mm + Point{0, size_mm.y}, corner_mm + size_mm},
                                      info_.bscans));
    }

    std::shared_ptr<const ByteSource> bytes_;
    bool compressed_ = false;
    std::vector<Range> bscans_;
    std::map<Line, Contour> contours_;
    std::optional<Photo> photo_;
};

}  // namespace

ScanPointer open_topcon(const InputFile& file) { return std::make_shared<TopconScan>(file); }

}  // namespace ezmap
