#include "formats/heidelberg/xml_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/common/indexed_scan.hpp"
#include "formats/common/metadata.hpp"
#include "formats/common/text.hpp"
#include "formats/common/xml.hpp"
#include "formats/heidelberg/conventions.hpp"
#include "formats/heidelberg/renamed_images.hpp"
#include "formats/images/appearance.hpp"
#include "formats/images/image_file.hpp"
#include "formats/limits.hpp"
#include "scan/error.hpp"
#include "scan/geometry.hpp"

namespace ezmap {
namespace {

using Node = pugi::xml_node;

Node context_of(Node image) { return xml_child(image, "OphthalmicAcquisitionContext"); }

int integer_at(Node parent, std::string_view path) {
    return parse_integer(xml_child(parent, path).child_value()).value_or(0);
}

std::optional<Point> point_at(Node parent, std::string_view name) {
    const Node point = xml_child(parent, name);
    const std::optional<double> x = xml_number(point, "Coord/X");
    const std::optional<double> y = xml_number(point, "Coord/Y");
    if (!x || !y) return std::nullopt;
    return Point{*x, *y};
}

std::optional<Date> date_at(Node parent, std::string_view path) {
    const Node date = xml_child(parent, path);
    return date_from(integer_at(date, "Year"), integer_at(date, "Month"), integer_at(date, "Day"));
}

bool is_bscan(Node image) {
    const std::string type = xml_text(image, "ImageType/Type");
    return type.empty() ? !xml_child(context_of(image), "Start").empty()
                        : equal_ignoring_case(type, "OCT");
}

/// The last part of a path on the exporting computer.
std::string image_name(Node image) {
    const std::string url = xml_text(image, "ImageData/ExamURL");
    return url.substr(url.find_last_of("\\/") + 1);
}

/// Calls `use` with the index in `all_lines` and the element of each line that we know.
template <typename Use>
void for_each_line(Node image, const Use& use) {
    for (const Node stored : xml_elements(xml_child(image, "Segmentation"), "SegLine")) {
        const std::string name = xml_text(stored, "Name");
        for (std::size_t line = 0; line < all_lines.size(); ++line) {
            if (equal_ignoring_case(name, heidelberg::line_names[line])) use(line, stored);
        }
    }
}

class XmlScan final : public IndexedScan {
public:
    XmlScan(std::shared_ptr<const pugi::xml_document> document, Node series, const ScanInfo& named,
            Folder& folder)
        : document_(std::move(document)) {
        info_ = named;
        info_.format = "heidelberg-xml";
        for (const Node image : xml_elements(series, "Image")) {
            if (is_bscan(image)) {
                bscans_.push_back(image);
            } else if (!fundus_) {
                fundus_ = image;
            }
        }
        const Node first = context_of(bscans_.front());
        set_dimensions(info_, std::ssize(bscans_), integer_at(first, "Width"),
                       integer_at(first, "Height"));
        find_images(folder);
        read_metadata(series);
        read_geometry(series);
    }

    /// The images that were found.
    std::vector<std::string> paths;

    BScan read_bscan(int index) const override {
        if (!images_.at(index)) return {};
        return {.image = white_on_black(
                    to_grey(decode_bscan_image(*images_[index], info_.width, info_.height)))};
    }

    Image read_fundus() const override {
        return fundus_image_ ? to_grey(ImageFile(*fundus_image_).decode()) : Image{};
    }

    std::optional<Grading> read_stored_lines() const override {
        if (!info_.has_stored_lines) return std::nullopt;
        Grading lines(info_.bscans, info_.width, EzState::ungradable);
        auto kind = GradingOrigin::Kind::device;
        for (int index = 0; index < info_.bscans; ++index) {
            if (!images_[index]) continue;
            for_each_line(bscans_[index], [&](std::size_t line, Node stored) {
                read_rows(xml_child(stored, "Array").child_value(),
                          lines.bscans[index].lines[line]);
                if (all_lines[line] == Line::ez && xml_child(stored, "Manual").text().as_bool()) {
                    kind = GradingOrigin::Kind::file;
                }
            });
        }
        return grading_from_stored_lines(std::move(lines), kind);
    }

private:
    void read_rows(std::string_view text, std::vector<float>& rows) const {
        const std::vector<std::string_view> numbers = split(text, " \t\r\n");
        if (numbers.empty()) return;
        if (numbers.size() != rows.size()) {
            throw InputError(fmt::format("A stored line has {} points, but its B-scan {} A-scans.",
                                         numbers.size(), rows.size()));
        }
        std::ranges::transform(numbers, rows.begin(), [this](std::string_view number) {
            return stored_row(parse_number(number).value_or(-1), info_.height);
        });
    }

    void find_images(Folder& folder) {
        std::vector<const Folder*> places{&folder};
        const std::string first_name = image_name(bscans_.front());
        const auto has_first = [&](const Folder* place) {
            return place->find(first_name) != nullptr;
        };
        if (!has_first(&folder) && std::ranges::count_if(folder.subfolders, has_first) == 1) {
            places.push_back(*std::ranges::find_if(folder.subfolders, has_first));
        }
        const auto named = [&places](Node image) -> std::optional<InputFile> {
            const std::string name = image_name(image);
            for (const Folder* place : places) {
                if (const InputFile* file = place->find(name)) return *file;
            }
            return std::nullopt;
        };
        for (const Node image : bscans_) images_.push_back(named(image));
        fundus_image_ = named(fundus_);
        if (std::ranges::none_of(images_, [](const auto& image) { return image.has_value(); })) {
            find_renamed_images(folder);
        }
        const auto use = [&](const std::optional<InputFile>& image) {
            if (!image) return;
            folder.claim(*image);
            paths.push_back(image->path);
        };
        std::ranges::for_each(images_, use);
        const int present = static_cast<int>(paths.size());
        use(fundus_image_);
        if (present == 0) {
            throw InputError(fmt::format(
                "The {} B-scan images of this Heidelberg export are missing{}. Keep them in one "
                "folder with the XML file, and open them together.",
                info_.bscans, first_name.empty() ? "" : ", such as " + first_name));
        }
        note_missing_bscans(info_, present);
    }

    /// Published data sets number the B-scans, and may strip the export of their names.
    void find_renamed_images(const Folder& folder) {
        // Numbered images could be any series', or any export's.
        if (!info_.series.empty()) return;
        const Node fundus = context_of(fundus_);
        RenamedImages found = find_numbered_images(
            folder, info_, {integer_at(fundus, "Width"), integer_at(fundus, "Height")});
        if (found.bscans.empty()) return;
        images_ = std::move(found.bscans);
        if (!fundus_image_) fundus_image_ = std::move(found.fundus);
        info_.warnings.emplace_back(
            "The images do not have the names that the export gave them, so they are taken in the "
            "order of their numbers.");
    }

    void read_metadata(Node series) {
        const Node study = series.parent();
        const Node patient = study.parent();
        info_.identity = {
            .name = person_name(xml_text(patient, "LastName"), xml_text(patient, "FirstNames")),
            .patient_number = xml_text(patient, "PatientID"),
            .birth_date = date_at(patient, "Birthdate/Date")};
        info_.date = date_at(study, "StudyDate/Date");
        info_.eye = eye_from(xml_text(series, "Laterality"));
        if (info_.eye == Eye::unknown) info_.eye = eye_from(xml_text(bscans_[0], "Laterality"));
        info_.device = "Heidelberg Spectralis";
        info_.quality_db = mean_of("ImageQuality");
        info_.frames_averaged = mean_of("NumAve");
        info_.macular = !names_other_structure(xml_text(series, "ExaminedStructure"));
        for (const Node image : bscans_) {
            for_each_line(image, [this](std::size_t, Node) { info_.has_stored_lines = true; });
            if (info_.has_stored_lines) break;
        }
    }

    std::optional<double> mean_of(std::string_view name) const {
        std::vector<double> values;
        values.reserve(bscans_.size());
        for (const Node image : bscans_)
            values.push_back(xml_number(context_of(image), name).value_or(0));
        return heidelberg::mean_of_stated(values);
    }

    void read_geometry(Node series) {
        std::vector<std::optional<BScanPath>> positions;
        for (const Node image : bscans_) {
            const Node context = context_of(image);
            const std::optional<Point> start = point_at(context, "Start");
            const std::optional<Point> end = point_at(context, "End");
            const std::optional<Point> centre = point_at(context, "Center");
            positions.emplace_back();
            if (start && centre) positions.back() = {*start, *centre, circle_shape(info_.eye)};
            if (start && end) positions.back() = BScanPath{*start, *end};
        }
        const Node first = context_of(bscans_.front());
        info_.um_across = um_from_mm(xml_number(first, "ScaleX"));
        info_.um_deep = um_from_mm(xml_number(first, "ScaleY"));
        set_layout(info_, positions);
        if (info_.pattern == Pattern::raster) {
            info_.width_degrees = xml_number(series, "OCTFieldSize/Width");
        }
        read_fundus_geometry(series);
        check_scale(info_, ScaleOrigin::read);
    }

    void read_fundus_geometry(Node series) {
        const Node fundus = context_of(fundus_);
        const Point pixels{xml_number(fundus, "Width").value_or(0),
                           xml_number(fundus, "Height").value_or(0)};
        double pixel_mm = xml_number(fundus, "ScaleX").value_or(0);
        const double field_degrees = xml_number(fundus, "Angle").value_or(0);
        if (!(pixels.x > 0 && pixel_mm > 0)) return;
        if (info_.um_across && field_degrees > 0) {
            // The fundus scale has only four decimals; the pattern's whole degrees refine it.
            const double mm = *info_.um_across / 1000 * info_.width;
            const double degrees = mm / (pixels.x * pixel_mm) * field_degrees;
            const double stated = info_.width_degrees.value_or(std::round(degrees));
            info_.width_degrees = std::abs(stated / degrees - 1) < 0.011 ? stated : degrees;
            pixel_mm *= degrees / *info_.width_degrees;
        }
        if (fundus_image_) info_.fundus_size_mm = pixels * pixel_mm;
        const std::optional<Point> centre = point_at(series, "ThicknessGrid/CenterPos");
        if (centre && length(*centre * pixel_mm) < 1000) info_.grid_centre_mm = *centre * pixel_mm;
    }

    std::shared_ptr<const pugi::xml_document> document_;
    std::vector<Node> bscans_;
    Node fundus_;
    std::vector<std::optional<InputFile>> images_;
    std::optional<InputFile> fundus_image_;
};

}  // namespace

void catalog_xml_export(const InputFile& file, Folder& folder, Catalog& catalog) {
    const auto document = std::make_shared<pugi::xml_document>();
    parse_xml(*document, read_all(*file.bytes, limits::xml_bytes));
    std::vector<Node> all_series = xml_elements(*document, "Series");
    if (all_series.empty()) all_series.push_back(*document);
    bool has_images = false;
    std::erase_if(all_series, [&](Node series) {
        const std::vector<Node> images = xml_elements(series, "Image");
        for (const Node image : images) {
            has_images = true;
            if (const InputFile* found = folder.find(image_name(image))) folder.claim(*found);
        }
        return std::ranges::none_of(images, is_bscan);
    });
    if (all_series.empty()) {
        if (has_images) throw NoScanError(photograph_refusal);
        throw InputError("This XML file lists no images. Export the OCT scan as XML again.");
    }
    require_series_count(all_series.size());
    for (std::size_t index = 0; index < all_series.size(); ++index) {
        const ScanInfo named{.source = file.path,
                             .series = all_series.size() > 1 ? std::to_string(index + 1) : ""};
        add_series(catalog, named, [&] {
            auto scan = std::make_shared<XmlScan>(document, all_series[index], named, folder);
            std::vector<std::string> paths = std::move(scan->paths);
            paths.insert(paths.begin(), file.path);
            return CatalogEntry{std::move(scan), std::move(paths)};
        });
    }
}

}  // namespace ezmap
