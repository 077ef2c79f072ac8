#include "formats/heidelberg/e2e.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "formats/common/indexed_scan.hpp"
#include "formats/common/metadata.hpp"
#include "formats/heidelberg/conventions.hpp"
#include "formats/heidelberg/e2e_database.hpp"
#include "formats/heidelberg/e2e_pixels.hpp"
#include "formats/limits.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

using namespace e2e;

class E2eScan final : public IndexedScan {
public:
    E2eScan(Database& database, Ids ids, const ScanInfo& named)
        : container_(database.container()), ids_(ids) {
        info_ = named;
        info_.format = "heidelberg-e2e";
        info_.device = "Heidelberg Spectralis";
        info_.eye = database.eye(ids);
        info_.identity = database.identity(ids);
        info_.has_stored_lines = !container_->find(ids, Type::line).empty();

        SeriesGeometry geometry{.descriptions = find_bscans(), .optics = database.optics(ids)};
        const Fields field = find_fundus();
        if (field.get_or<std::uint16_t>(24, 0) > 0) geometry.field_degrees = field.u16(24);
        if (fundus_) geometry.fundus_aspect = static_cast<double>(fundus_->height) / fundus_->width;
        geometry.baseline = database.baseline(ids, info_.warnings);
        find_gains(geometry.descriptions);
        read_quality(geometry.descriptions);

        std::optional<Date> taken = date_from_filetime(field.get_or<std::uint64_t>(4, 0));
        for (const Fields& description : geometry.descriptions) {
            if (!taken) taken = date_from_filetime(description.get_or<std::uint64_t>(88, 0));
        }
        info_.date = local_date(database.visit_date(ids), taken);
        read_pattern(database, geometry);
        note_damage();
    }

    BScan read_bscan(int index) const override {
        if (!images_.at(index)) return {};
        const std::vector<float> aligned = registration(index).aligned_pixels(
            read_intensities(*container_, *images_[index], gains_[index]));
        return heidelberg::display_bscan(aligned, info_.width, info_.height);
    }

    Image read_fundus() const override {
        return fundus_ ? read_grey(*container_, *fundus_) : Image{};
    }

    std::optional<Grading> read_stored_lines() const override {
        if (!info_.has_stored_lines) return std::nullopt;
        Grading lines(info_.bscans, info_.width, EzState::ungradable);
        for (const Record& record : container_->find(ids_, Type::line)) {
            const int index = record.bscan();
            if (index < info_.bscans && images_[index]) read_line(record, lines.bscans[index]);
        }
        return grading_from_stored_lines(std::move(lines), GradingOrigin::Kind::device);
    }

private:
    std::optional<Fields> read_or_count(const Record& record, std::uint32_t max_bytes) {
        std::optional<Fields> fields = container_->read(record, max_bytes);
        stray_entries_ += fields ? 0 : 1;
        return fields;
    }

    std::optional<StoredImage> image_in(const Record& record) {
        const std::optional<Fields> header = read_or_count(record, 20);
        return header ? stored_image(record, *header) : std::nullopt;
    }

    /// Joins images and descriptions by their slice, and returns the descriptions.
    std::vector<Fields> find_bscans() {
        std::map<int, Fields> descriptions;
        std::map<int, StoredImage> images;
        std::int64_t count = 0;
        for (const Record& record : container_->find(ids_, Type::image)) {
            if (!record.of_bscan) continue;
            const std::optional<StoredImage> image = image_in(record);
            if (image) images.emplace(record.bscan(), *image);
            if (image || record.bscan() < limits::bscans) count = record.bscan() + 1;
        }
        if (images.empty()) note_missing_bscans(info_, 0);
        for (const Record& record : container_->find(ids_, Type::description)) {
            if (record.bscan() >= limits::bscans) break;
            std::optional<Fields> description = read_or_count(record, 160);
            if (!description) continue;
            const std::int64_t planned = description->get_or<std::uint32_t>(64, 0);
            count = std::max<std::int64_t>(
                {count, record.bscan() + 1, planned <= limits::bscans ? planned : 0});
            descriptions.emplace(record.bscan(), std::move(*description));
        }
        set_dimensions(info_, count, images.begin()->second.width, images.begin()->second.height);
        std::erase_if(images, [this](const auto& entry) {
            return entry.second.width != info_.width || entry.second.height != info_.height;
        });
        note_missing_bscans(info_, static_cast<int>(images.size()));

        images_.resize(info_.bscans);
        for (const auto& [index, image] : images) images_[index] = image;
        std::vector<Fields> by_index(info_.bscans);
        for (auto& [index, description] : descriptions) by_index[index] = std::move(description);
        return by_index;
    }

    /// Takes the first of the series' fundus images, and returns the record of that one's field.
    Fields find_fundus() {
        for (const Record& record : container_->find(ids_, Type::image)) {
            if (!record.of_bscan && !fundus_) fundus_ = image_in(record);
        }
        Fields found;
        for (const Record& record : container_->find(ids_, Type::image_field)) {
            const bool own = fundus_ && record.slice == fundus_->record.slice;
            if (record.of_bscan || (found.size() > 0 && !own)) continue;
            found = container_->read(record).value_or(found);
            if (own) break;
        }
        return found;
    }

    /// The device scales each B-scan to fill its words, and its exports undo that.
    void find_gains(const std::vector<Fields>& descriptions) {
        const Fields scales =
            container_->read_first(ids_, Type::intensity_scales, 16 + 4 * info_.bscans);
        for (int index = 0; index < info_.bscans; ++index) {
            const float own = descriptions[index].get_or(32, 0.F);
            const float reference = scales.get_or(16 + 4 * index, 0.F);
            const float gain = reference > 0 ? own / reference : 0;
            gains_.push_back(gain > 1e-3F && gain < 1e3F ? gain : 1);
        }
    }

    void read_quality(const std::vector<Fields>& descriptions) {
        std::vector<double> qualities(descriptions.size());
        std::vector<double> frames(descriptions.size());
        for (std::size_t index = 0; index < descriptions.size(); ++index) {
            qualities[index] = descriptions[index].get_or(156, 0.F);
            frames[index] = descriptions[index].get_or<std::uint32_t>(120, 0);
        }
        info_.quality_db = heidelberg::mean_of_stated(qualities);
        info_.frames_averaged = heidelberg::mean_of_stated(frames);
    }

    void read_pattern(const Database& database, SeriesGeometry& geometry) {
        const std::string structure = database.name(ids_, Type::structure_name);
        const std::string pattern = database.name(ids_, Type::pattern_name);
        info_.macular = !names_other_structure(structure) && !contains(pattern, "circle");
        if (names_crossing_lines(pattern)) info_.pattern = Pattern::radial;
        // The eye model says nothing about the front of the eye.
        if (names_front_of_eye(structure)) geometry.descriptions.clear();
        set_geometry(info_, geometry);
    }

    void note_damage() {
        if (container_->recovered()) {
            info_.warnings.emplace_back(
                "The file's directory is broken, so its contents were found by searching. Check "
                "that the scan is complete.");
        }
        if (const int stray = stray_entries_ + container_->stray_entries(); stray > 0) {
            info_.warnings.push_back(fmt::format(
                "Entries in the file's directory that lead nowhere were skipped: {}.", stray));
        }
    }

    Registration registration(int index) const {
        for (const Type type : {Type::registration, Type::radial_registration}) {
            const auto records =
                std::ranges::equal_range(container_->find(ids_, type), index, {}, &Record::bscan);
            if (records.empty()) continue;
            if (const std::optional<Fields> fields = container_->read(records.back())) {
                return {*fields, info_.width, info_.height};
            }
        }
        return {{}, info_.width, info_.height};
    }

    void read_line(const Record& record, GradedBScan& bscan) const {
        constexpr std::uint32_t padded_start = 36;
        const std::uint32_t value_bytes = 4 * info_.width;
        const std::optional<Fields> fields = container_->read(record, padded_start + value_bytes);
        if (!fields || !fields->has(16, value_bytes) || fields->i32(12) != info_.width) return;
        const auto number = std::ranges::find(heidelberg::line_numbers, fields->i32(4));
        if (number == heidelberg::line_numbers.end()) return;
        const std::uint32_t start = fields->has(padded_start, value_bytes) ? padded_start : 16;
        bscan.lines[number - heidelberg::line_numbers.begin()] =
            registration(record.bscan()).aligned_line(fields->array<float>(start, info_.width));
    }

    std::shared_ptr<const Container> container_;
    Ids ids_;
    std::vector<std::optional<StoredImage>> images_;
    std::vector<float> gains_;
    std::optional<StoredImage> fundus_;
    int stray_entries_ = 0;
};

[[noreturn]] void refuse_without_oct(const Container& container) {
    const auto holds = [&container](Type type) {
        return std::ranges::count(container.records(), type, &Record::type) > 0;
    };
    if (holds(Type::flow_image)) throw NoScanError(flow_refusal);
    if (container.recovered() || container.stray_entries() > 0 || holds(Type::description)) {
        throw InputError(cut_off_refusal);
    }
    throw NoScanError(
        holds(Type::image)
            ? "This Heidelberg file holds fundus images, with no OCT in it. Export "
              "the OCT scan."
            : "This Heidelberg file holds a patient's or a visit's details, with no "
              "OCT in it. Open the .sdb files beside it, or export the scan as .e2e.");
}

}  // namespace

void catalog_e2e(const InputFile& file, const Folder& folder, std::string_view only_series,
                 Catalog& catalog) {
    Database database(file, folder);
    const std::vector<Ids>& all_series = database.oct_series();
    if (all_series.empty()) refuse_without_oct(*database.container());
    for (std::size_t index = 0; index < all_series.size(); ++index) {
        const ScanInfo named{.source = file.path,
                             .series = all_series.size() > 1 ? std::to_string(index + 1) : ""};
        if (!only_series.empty() && named.series != only_series) continue;
        add_series(catalog, named, [&] {
            auto scan = std::make_shared<E2eScan>(database, all_series[index], named);
            return CatalogEntry{std::move(scan), database.paths()};
        });
    }
}

}  // namespace ezmap
