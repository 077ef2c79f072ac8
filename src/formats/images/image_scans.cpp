#include "formats/images/image_scans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/common/metadata.hpp"
#include "formats/common/sampled_scan.hpp"
#include "formats/common/stated_scale.hpp"
#include "formats/common/text.hpp"
#include "formats/images/appearance.hpp"
#include "formats/images/heyex_picture.hpp"
#include "formats/images/numbering.hpp"
#include "formats/images/tiff_description.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

/// Of the infrared image in a picture. Only proportions count: the scale is still to be entered.
constexpr double nominal_side_mm = 8.8;

/// B-scans that are images, wherever those lie.
class ImageScan final : public SampledScan {
public:
    /// Empty for a B-scan that is missing.
    using Decoder = std::function<Samples()>;

    ImageScan(ScanInfo info, const ImageFile& example, std::vector<Decoder> decoders)
        : decoders_(std::move(decoders)) {
        info_ = std::move(info);
        info_.eye = eye_from_file_name(example.file.path);
        if (info_.eye == Eye::unknown) info_.eye = eye_from_file_name(info_.source);
        set_dimensions(info_, std::ssize(decoders_), example.width, example.height);
        std::vector<int> present;
        for (int index = 0; index < info_.bscans; ++index) {
            if (decoders_[index]) present.push_back(index);
        }
        set_present(std::move(present));
        if (example.tiff) read_scale(describe_tiff(*example.tiff));
        look_at_pictures();
        check_scale(info_, ScaleOrigin::read);
    }

    Image read_fundus() const override {
        return heyex_ ? heyex_->fundus(decoders_[middle_bscan()]()) : Image{};
    }

private:
    Samples decode(int index) const override {
        return heyex_ ? heyex_->bscan(decoders_[index]()) : decoders_[index]();
    }

    GreyWindow window_for(std::span<const float> values) const override {
        return window_by_range(values);
    }

    void look_at_pictures() {
        Samples example = decoders_[middle_bscan()]();
        heyex_ = HeyexPicture::recognise(example);
        if (heyex_) example = split_pictures(std::move(example));
        const double coloured_fraction = example.coloured_fraction;
        const Image bscan = to_grey(std::move(example));
        if (is_fundus(bscan)) throw NoScanError(photograph_refusal);
        if (coloured_fraction > 0.1) {
            throw InputError(
                "This is a colour photograph or a B-scan in false colour. Export the B-scans in "
                "grey.");
        }
        if (coloured_fraction > 0.0005) {
            info_.warnings.emplace_back(
                "The images have coloured marks drawn on them, which can mislead the analysis. "
                "Export them without overlays.");
        }
        if (info_.um_deep) return;
        info_.um_deep = shrunk_um_deep(white_on_black(bscan));
        if (!info_.um_deep) return;
        info_.warnings.push_back(fmt::format(
            "The B-scans look shrunk in depth, as in HEYEX's 1:1 µm view. Unless a depth is "
            "entered, a row is taken for {:.1f} µm.",
            *info_.um_deep));
    }

    /// Returns the middle B-scan.
    Samples split_pictures(Samples middle) {
        std::vector<Samples> pictures{std::move(middle)};
        const int last = info_.bscans - 1;
        for (const int end : {0, last}) {
            if (end != middle_bscan() && decoders_[end]) pictures.push_back(decoders_[end]());
        }
        heyex_->trim(pictures);
        Samples bscan = heyex_->bscan(pictures.front());
        set_dimensions(info_, info_.bscans, bscan.width, bscan.height);
        const std::vector<BScanPath> lines = heyex_->scan_lines(pictures);
        if (lines.size() == (info_.bscans == 1 ? 1 : 3)) place_on_fundus(lines);
        info_.fundus_size_mm = {nominal_side_mm, nominal_side_mm};
        if (!info_.paths.empty() || info_.pattern == Pattern::radial) return bscan;
        info_.warnings.emplace_back(
            "The infrared image beside the B-scans shows no horizontal scan line, so they cannot "
            "be placed on it.");
        return bscan;
    }

    /// From the lines of the middle, the first and the last picture.
    void place_on_fundus(std::vector<BScanPath> lines) {
        const Point along = lines[0].end_mm - lines[0].start_mm;
        const auto crosses = [along](const BScanPath& line) {
            const Point other = line.end_mm - line.start_mm;
            return std::abs(dot(other, along)) < 0.995 * length(other) * length(along);
        };
        if (std::ranges::any_of(lines, crosses)) {
            info_.pattern = Pattern::radial;
            return;
        }
        // Which way a vertical line runs is not known.
        if (std::abs(along.y) > along.x) return;
        const double pixel_mm = nominal_side_mm / heyex_->fundus_side();
        for (BScanPath& line : lines) {
            const Point centre = (line.start_mm + line.end_mm) * 0.5;
            line = {(centre - along * 0.5) * pixel_mm, (centre + along * 0.5) * pixel_mm};
        }
        const std::optional<double> um_between = info_.um_between;
        set_layout(info_, even_raster(lines[lines.size() / 2], lines.back(), info_.bscans));
        info_.um_between = um_between;
    }

    void read_scale(const TiffDescription& description) {
        if (description.channels > 1) {
            throw InputError("This stack has several channels. Save the OCT channel alone.");
        }
        info_.um_across = um_from_mm(description.across_mm);
        info_.um_deep = um_from_mm(description.deep_mm);
        info_.um_between = um_from_mm(description.between_mm);
        drop_unlikely_scale(info_);
        if (info_.um_between) info_.pattern = Pattern::raster;
    }

    std::vector<Decoder> decoders_;
    std::optional<HeyexPicture> heyex_;
};

ScanPointer open_stack(const ImageFile& image) {
    const TiffIndex& tiff = *image.tiff;
    ScanInfo info{.source = image.file.path, .format = "tiff-stack"};
    // A fundus image may come first.
    const TiffPage typical = tiff.pages[tiff.pages.size() / 2];
    ImageFile example = image;
    example.width = typical.width;
    example.height = typical.height;

    std::vector<ImageScan::Decoder> decoders;
    const auto add = [&](const TiffPage& page, std::uint64_t shift) {
        decoders.emplace_back(
            [bytes = image.file.bytes, page, shift] { return decode_tiff(bytes, page, shift); });
    };
    for (const TiffPage& page : tiff.pages) {
        if (page.width == typical.width && page.height == typical.height) add(page, 0);
    }
    if (decoders.size() < tiff.pages.size()) {
        info.warnings.push_back(fmt::format("Pages of another size were left out: {}.",
                                            tiff.pages.size() - decoders.size()));
    }
    const TiffDescription description = describe_tiff(tiff);
    if (description.pages > std::ssize(tiff.pages)) {
        set_dimensions(info, description.pages, typical.width, typical.height);
        // ImageJ stores the pages back to back, and may describe only the first.
        for (int page = 1; tiff.pages.size() == 1 && tiff.plain_offset && page < info.bscans;
             ++page) {
            const std::uint64_t shift = page * tiff.page_bytes;
            if (fits(*tiff.plain_offset + shift, tiff.page_bytes, image.file.bytes->size())) {
                add(typical, shift);
            }
        }
        decoders.resize(info.bscans);
    } else if (tiff.cut_off) {
        decoders.emplace_back();
        info.warnings.emplace_back("The file is cut off, and does not say how much is lost.");
    }
    return std::make_shared<ImageScan>(std::move(info), example, std::move(decoders));
}

ScanPointer open_sequence(ScanInfo info, const ImageSequence& sequence) {
    info.format = "images";
    std::vector<ImageScan::Decoder> decoders;
    for (const ImageFile* image : sequence.images) {
        decoders.emplace_back();
        if (!image) continue;
        decoders.back() = [file = image->file, width = image->width, height = image->height] {
            return decode_bscan_image(file, width, height);
        };
    }
    if (!sequence.numbered) {
        info.warnings.emplace_back(
            "The images are not numbered in sequence, so they are taken in the order of their "
            "names, and a missing one would go unnoticed.");
    }
    return std::make_shared<ImageScan>(std::move(info), *sequence.images.front(),
                                       std::move(decoders));
}

}  // namespace

bool is_stack(const ImageFile& image) {
    if (!image.tiff) return false;
    const TiffIndex& tiff = *image.tiff;
    if (tiff.pages.size() > 1 || tiff.cut_off) return true;
    return describe_tiff(tiff).pages > 1;
}

ScanPointer open_image(const ImageFile& image) {
    if (is_stack(image)) return open_stack(image);
    return std::make_shared<ImageScan>(
        ScanInfo{.source = image.file.path, .format = "image"}, image,
        std::vector<ImageScan::Decoder>{[image] { return image.decode(); }});
}

void catalog_image_folder(const std::vector<ImageFile>& images, std::string_view only_series,
                          Catalog& catalog) {
    const std::string& first_path = images.front().file.path;
    std::string folder(folder_of(first_path));
    if (folder.size() > 1) folder.pop_back();

    SortedImages sorted;
    try {
        sorted = find_sequences(images);
    } catch (const InputError& error) {
        catalog.failures.push_back({folder.empty() ? first_path : folder, error.what()});
    }
    for (const ImageSequence& sequence : sorted.sequences) {
        const ImageFile& first = *sequence.images.front();
        const bool alone = sequence.images.size() == 1;
        ScanInfo named{.source = alone || folder.empty() ? first.file.path : folder};
        const std::string pattern = to_utf8(sequence.pattern);
        if (!alone && (sorted.sequences.size() > 1 || pattern == only_series)) {
            named.series = pattern;
        }
        const auto open = [&] {
            CatalogEntry entry{alone ? open_image(first) : open_sequence(named, sequence)};
            for (const ImageFile* image : sequence.images) {
                if (image) entry.paths.push_back(image->file.path);
            }
            return entry;
        };
        add_series(catalog, named, open, first.file.role);
    }
    catalog.left_out.insert(catalog.left_out.end(), sorted.left_out.begin(), sorted.left_out.end());
}

}  // namespace ezmap
