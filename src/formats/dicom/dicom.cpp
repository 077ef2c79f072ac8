#include "formats/dicom/dicom.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/metadata.hpp"
#include "formats/common/sampled_scan.hpp"
#include "formats/common/text.hpp"
#include "formats/dicom/frames.hpp"
#include "formats/dicom/placement.hpp"
#include "formats/file_kind.hpp"
#include "formats/images/appearance.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

using namespace dicom;
using FilePointer = std::shared_ptr<const File>;

/// Modality OPT also appears on reports and screenshots, so the class decides.
void require_tomography(const File& file) {
    std::string uid = file.data.text(Tag::sop_class);
    if (uid.empty()) uid = file.data.text(Tag::stored_class);
    if (uid.empty()) throw InputError("The DICOM file is cut off or damaged: it has no class.");
    if (uid == "1.2.840.10008.1.3.10") {
        throw NoScanError("This is only the index of a DICOM folder. Open the whole folder.");
    }
    constexpr std::string_view root = "1.2.840.10008.5.1.4.1.1.";
    const std::string kind = uid.starts_with(root) ? uid.substr(root.size()) : "";
    const DataSet& orientation = file.holder(0, Tag::frame_location, Tag::orientation);
    const bool transverse = orientation.text(Tag::orientation) == "TRANSVERSE";
    // Converters have given their fundus images the class of the B-scans.
    if (is_any_of(kind, {"77.1.5.1", "77.1.5.2", "77.1.5.5", "77.1.5.6"}) ||
        (kind == "77.1.5.4" && file.data.text(Tag::modality) == "OP")) {
        throw NoScanError(photograph_refusal);
    }
    if (kind == "77.1.5.4" && !transverse) return;
    if (kind == "77.1.5.8") throw NoScanError(flow_refusal);
    if (kind == "66" && is_by_zeiss(file)) throw NoScanError(zeiss_refusal);

    std::string_view what = "an object of another kind";
    if (is_any_of(kind, {"77.1.5.4", "77.1.5.7"})) what = "an en face image";
    if (kind.starts_with("66.")) what = "a segmentation";
    if (kind == "66") what = "a maker's private raw data";
    if (kind.starts_with("104.") || kind.starts_with("88.")) what = "a report";
    if (kind == "7" || kind.starts_with("7.")) what = "a screenshot";
    throw NoScanError(fmt::format(
        "This DICOM file is {}, with no B-scans in it. Export the scan as Ophthalmic Tomography.",
        what));
}

std::optional<Date> date_in(const DataSet& data, Tag tag) {
    std::string digits = data.text(tag);
    std::erase_if(digits, [](char c) { return c == '.' || c == '-'; });
    if (digits.size() < 8) return std::nullopt;
    const auto number = [&](int at, int count) {
        return parse_integer(digits.substr(at, count)).value_or(0);
    };
    return date_from(number(0, 4), number(4, 2), number(6, 2));
}

/// From surname^first names^..., which other scripts may follow after '='.
std::string name_in(const DataSet& data) {
    const std::string written = data.text(Tag::patient_name);
    const std::vector<std::string_view> scripts = split(written, "=");
    const std::vector<std::string_view> parts = split(scripts.empty() ? "" : scripts[0], "^");
    return person_name(parts.empty() ? "" : parts[0], parts.size() > 1 ? parts[1] : "");
}

class DicomScan final : public SampledScan {
public:
    DicomScan(const std::vector<FilePointer>& files, const FilePointer& fundus) {
        info_.source = files.front()->input.path;
        info_.format = "dicom";
        std::map<const File*, std::shared_ptr<const Frames>> frames_of;
        std::vector<FrameOf> order;
        for (const FilePointer& file : files) {
            const auto frames = frames_of[file.get()] = std::make_shared<Frames>(*file);
            set_dimensions(info_, std::ssize(order) + frames->count(), frames->width(),
                           frames->height());
            for (int frame = 0; frame < frames->count(); ++frame) {
                order.push_back({file.get(), frame});
            }
        }
        read_metadata(*files.front());
        open_fundus(fundus.get());
        place_frames(info_, order, fundus_ ? fundus.get() : nullptr);

        std::vector<int> present;
        for (const FrameOf& frame : order) {
            const auto& frames = frames_of[frame.file];
            if (frame.frame < frames->complete()) present.push_back(std::ssize(bscans_));
            bscans_.emplace_back(frames, frame.frame);
        }
        set_present(std::move(present));
        if (info_.bscans == 1 && is_fundus(to_grey(decode(0))))
            throw NoScanError(photograph_refusal);
    }

    Image read_fundus() const override {
        return info_.fundus_size_mm ? to_grey(fundus_->decode(0)) : Image{};
    }

private:
    Samples decode(int index) const override {
        return bscans_[index].first->decode(bscans_[index].second);
    }

    GreyWindow window_for(std::span<const float> values) const override {
        return window_by_range(values);
    }

    void read_metadata(const File& file) {
        const DataSet& data = file.data;
        info_.device = device_name(data.text(Tag::maker), data.text(Tag::model));
        info_.identity = {.name = name_in(data),
                          .patient_number = data.text(Tag::patient_id),
                          .birth_date = date_in(data, Tag::birth_date)};
        for (const Tag tag : {Tag::image_laterality, Tag::frame_laterality, Tag::laterality}) {
            if (info_.eye != Eye::unknown) break;
            info_.eye = eye_from(file.holder(0, Tag::frame_anatomy, tag).text(tag));
        }
        for (const Tag tag :
             {Tag::acquisition_time, Tag::acquisition_date, Tag::study_date, Tag::series_date}) {
            if (!info_.date) info_.date = date_in(data, tag);
        }
        // Otherwise it is the day on which the file was converted.
        if (!info_.date && data.text(Tag::image_type).starts_with("ORIGINAL")) {
            info_.date = date_in(data, Tag::content_date);
        }
        const std::string protocol =
            fmt::format("{} {} {}", data.text(Tag::series_description), data.text(Tag::protocol),
                        data.item(Tag::anatomic_region).text(Tag::code_meaning));
        info_.macular = !names_other_structure(protocol);
        const std::string pattern =
            lower_case(data.item(Tag::scan_pattern).text(Tag::code_meaning));
        if (contains(pattern, "circle")) info_.pattern = Pattern::circle;
        if (names_crossing_lines(protocol + " " + pattern) ||
            contains_any(pattern, {"grid", "-raster"})) {
            info_.pattern = Pattern::radial;
        }
    }

    void open_fundus(const File* file) {
        if (!file) return;
        try {
            Frames frames(*file);
            if (frames.complete() == 0) throw InputError(cut_off_refusal);
            fundus_ = std::move(frames);
        } catch (const InputError&) {
            info_.warnings.emplace_back("The file of its fundus image cannot be read.");
        }
    }

    std::vector<std::pair<std::shared_ptr<const Frames>, int>> bscans_;
    std::optional<Frames> fundus_;
};

}  // namespace

void DicomFiles::add(const InputFile& input) {
    const auto file = std::make_shared<const File>(read_file(input));
    const DataSet& data = file->data;
    if (file->pixel_offset) images_by_uid_.emplace(data.text(Tag::instance_uid), file);
    require_tomography(*file);

    std::size_t scan = scans_.size();
    if (data.integer(Tag::frames).value_or(1) == 1 && !data.text(Tag::series_uid).empty()) {
        const std::string series = fmt::format(
            "{}{} {} {} {}", folder_of(input.path), data.text(Tag::series_uid),
            data.text(Tag::image_laterality), data.u16(Tag::rows), data.u16(Tag::columns));
        scan = scan_by_series_.emplace(series, scan).first->second;
    }
    if (scan == scans_.size()) scans_.emplace_back();
    scans_[scan].push_back(file);
}

FilePointer DicomFiles::find_fundus(const File& scan) {
    const std::string uid =
        scan.holder(0, Tag::frame_location, Tag::referenced_uid).text(Tag::referenced_uid);
    if (uid.empty()) return nullptr;
    for (; !images_by_uid_.contains(uid) && !candidates_.empty(); candidates_.pop_back()) {
        try {
            if (kind_of(candidates_.back()) != FileKind::dicom) continue;
            const auto file = std::make_shared<const File>(read_file(candidates_.back()));
            images_by_uid_.emplace(file->data.text(Tag::instance_uid), file);
        } catch (const InputError&) {
            continue;  // Nobody asked for this file.
        }
    }
    // Anonymising can give many files one UID, and another eye's picture is worse than none.
    const auto [first, end] = images_by_uid_.equal_range(uid);
    for (auto image = first; image != end; ++image) {
        if (folder_of(image->second->input.path) == folder_of(scan.input.path))
            return image->second;
    }
    return first != end && std::next(first) == end ? first->second : nullptr;
}

void DicomFiles::catalog_into(Catalog& catalog) {
    for (std::vector<FilePointer>& files : scans_) {
        std::ranges::stable_sort(files, {}, [](const FilePointer& file) {
            return file->data.integer(Tag::instance_number);
        });
        add_series(
            catalog, {.source = files.front()->input.path},
            [&] {
                FilePointer fundus = find_fundus(*files.front());
                if (std::ranges::count(files, fundus) > 0) fundus = nullptr;
                CatalogEntry entry{std::make_shared<DicomScan>(files, fundus)};
                for (const FilePointer& file : files) entry.paths.push_back(file->input.path);
                if (fundus) entry.paths.push_back(fundus->input.path);
                return entry;
            },
            files.front()->input.role);
    }
}

}  // namespace ezmap
