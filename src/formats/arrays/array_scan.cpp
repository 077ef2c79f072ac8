#include "formats/arrays/array_scan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

#include "formats/common/metadata.hpp"
#include "formats/common/stated_scale.hpp"
#include "formats/common/text.hpp"
#include "formats/images/appearance.hpp"
#include "formats/limits.hpp"

namespace ezmap {
namespace {

constexpr int least_side = 16;
constexpr int surveyed_planes = 9;

double spread(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    return std::sqrt(squares / count);
}

/// Slices that were left blank say nothing about their axis.
double spread_of_filled(std::vector<double> sums) {
    std::erase(sums, 0.0);
    return sums.empty() ? 0 : spread(sums);
}

/// The user's answer to `ask_for_depth`.
std::optional<int> depth_axis_named(std::string_view path) {
    const std::string name = lower_case(file_name_of(path));
    for (const std::string_view word : split(name, " _-.")) {
        if (is_any_of(word, {"depth1", "depth2", "depth3"})) return word.back() - '1';
    }
    return std::nullopt;
}

[[noreturn]] void ask_for_depth(const std::array<int, 3>& sizes) {
    throw InputError(fmt::format(
        "Which of this array's axes is the depth? They have {} values, and these leave it in "
        "doubt. Add _depth1, _depth2 or _depth3 to the file's name to say which.",
        fmt::join(sizes, ", ")));
}

/// Labels take a few values, in patches.
bool is_mask(std::span<const float> values) {
    constexpr std::size_t most_labels = 32;
    std::set<float> labels;
    std::size_t changes = 0;
    for (std::size_t at = 1; at < values.size() && labels.size() <= most_labels; ++at) {
        if (values[at] == values[at - 1]) continue;
        labels.insert(values[at]);
        ++changes;
    }
    return labels.size() <= most_labels && changes < values.size() / 4;
}

/// From values of more than 8 bits to greys.
class GreyCurve {
public:
    GreyCurve() = default;
    explicit GreyCurve(std::vector<float> values) {
        std::ranges::sort(values);
        const auto at = [&](double share) {
            return values[static_cast<std::size_t>(share * values.size())];
        };
        // Intensities that were never compressed for display leave all but the brightest band
        // black.
        linear_ = values.front() >= 0 && at(0.95) - at(0.3) < 0.2 * (at(0.999) - at(0.3));
        compress(values);
        window_ = window_by_range(values);
    }

    [[nodiscard]] Image apply(Samples samples) const {
        compress(samples.deep);
        return to_grey(std::move(samples), window_);
    }

private:
    void compress(std::vector<float>& values) const {
        if (!linear_) return;
        for (float& value : values) value = std::sqrt(std::sqrt(std::max(value, 0.F)));
    }

    bool linear_ = false;
    GreyWindow window_;
};

class ArrayScan final : public IndexedScan {
public:
    ArrayScan(ScanInfo named, StoredArray array) : array_(std::move(array)) {
        info_ = std::move(named);
        info_.eye = eye_from_file_name(info_.source);
        read_sizes();
        survey();
        set_dimensions(info_, sizes_[between_], sizes_[across_], sizes_[deep_]);
        if (between_ != 2 && planes_ < sizes_[2]) throw InputError(cut_off_refusal);
        note_missing_bscans(info_, present());
        read_scale();
    }

    BScan read_bscan(int index) const override {
        if (index >= present()) return {};
        Image image = stored_bscan(index);
        for (int y = 0; y < image.height / 2 && is_upside_down(); ++y) {
            std::swap_ranges(image.row(y), image.row(y + 1), image.row(image.height - 1 - y));
        }
        return {.image = std::move(image)};
    }

private:
    [[nodiscard]] int present() const { return between_ == 2 ? planes_ : info_.bscans; }
    [[nodiscard]] std::size_t plane_values() const {
        return std::size_t{1} * sizes_[0] * sizes_[1];
    }
    [[nodiscard]] std::uint64_t plane_bytes() const {
        return std::uint64_t{plane_values()} * bytes_per_sample(array_.type);
    }

    void read_sizes() {
        const std::uint64_t all_bytes = array_.byte_count();
        std::erase_if(array_.axes, [](const ArrayAxis& axis) { return axis.size == 1; });
        if (array_.axes.size() < 2 || all_bytes == 0) throw NoScanError(no_bscans_refusal);
        if (array_.axes.size() > 3) {
            throw NoScanError(
                "This array has more than three dimensions. Save one volume, with one channel.");
        }
        array_.axes.resize(3, {.size = 1});
        require_image_size(array_.axes[0].size, array_.axes[1].size);
        require_image_size(array_.axes[2].size, 1);
        std::ranges::transform(array_.axes, sizes_.begin(), &ArrayAxis::size);
        require_range(array_.offset, 0, array_.bytes->size());
        planes_ = static_cast<int>(std::min(all_bytes, array_.bytes->size() - array_.offset) /
                                   plane_bytes());
        if (planes_ == 0) throw InputError(cut_off_refusal);
    }

    [[nodiscard]] Samples read_plane(int index) const {
        Bytes bytes =
            read_bytes(*array_.bytes, array_.offset + index * plane_bytes(), plane_bytes());
        const std::size_t size = bytes_per_sample(array_.type);
        for (std::size_t at = 0; array_.big_endian && size > 1 && at < bytes.size(); at += size) {
            std::ranges::reverse(std::span(bytes).subspan(at, size));
        }
        return samples_from(bytes, array_.type, sizes_[0], sizes_[1]);
    }

    void survey() {
        const int count = std::min(planes_, surveyed_planes);
        const int step = static_cast<int>(plane_values() >> 15) | 1;
        std::array means{std::vector<double>(sizes_[0]), std::vector<double>(sizes_[1]),
                         std::vector<double>(count)};
        std::vector<float> some;
        bool only_labels = true;
        for (int plane = 0; plane < count; ++plane) {
            Samples samples = read_plane((2 * plane + 1) * planes_ / (2 * count));
            std::vector<float>& values = samples.deep;
            if (values.empty()) values.assign(samples.grey.begin(), samples.grey.end());
            only_labels = only_labels && is_mask(values);
            for (std::size_t at = 0; at < values.size(); at += step) some.push_back(values[at]);
            for (int y = 0; y < sizes_[1]; ++y) {
                const float* row = &values[static_cast<std::size_t>(y) * sizes_[0]];
                for (int x = 0; x < sizes_[0]; ++x) means[0][x] += row[x];
                const double sum = std::accumulate(row, row + sizes_[0], 0.0);
                means[1][y] += sum;
                means[2][plane] += sum;
            }
        }
        if (only_labels) throw NoScanError("This is a mask or a map of labels, not an OCT scan.");
        const double least_change =
            0.08 * spread({some.begin(), some.end()}) * count * static_cast<double>(plane_values());
        if (array_.type != SampleType::u8) curve_ = GreyCurve(std::move(some));

        std::array<double, 3> change{};
        for (int axis = 0; axis < 3; ++axis) {
            change[axis] = spread_of_filled(means[axis]) * means[axis].size();
        }
        choose_axes(change, least_change);
    }

    /// The mean brightness changes most along the depth, and a scan has no more B-scans than
    /// A-scans.
    void choose_axes(const std::array<double, 3>& change, double least_change) {
        constexpr double clearly = 1.25;
        const std::optional<int> named = depth_axis_named(info_.source);
        deep_ = named.value_or(std::ranges::max_element(change) - change.begin());
        across_ = deep_ == 0 ? 1 : 0;
        between_ = deep_ == 2 ? 1 : 2;
        if (sizes_[between_] > sizes_[across_]) std::swap(across_, between_);
        if (std::min(sizes_[deep_], sizes_[across_]) < least_side ||
            !(change[deep_] > clearly * least_change)) {
            throw NoScanError(no_bscans_refusal);
        }
        if (!named && change[deep_] <= clearly * std::max(change[across_], change[between_])) {
            ask_for_depth(sizes_);
        }
    }

    void read_scale() {
        const auto spacing_mm = [this](int axis) { return array_.axes[axis].spacing_mm; };
        // Writers that take no unit put down mm, whatever they were given.
        const double stated = spacing_mm(across_).value_or(0);
        const bool is_in_um = is_likely_width(stated, info_.width);
        const auto um = [&](int axis) {
            return um_from_mm(spacing_mm(axis).value_or(0) / (is_in_um ? 1000 : 1));
        };
        info_.um_across = um(across_);
        info_.um_deep = um(deep_);
        info_.um_between = um(between_);
        drop_unlikely_scale(info_);
        if (info_.um_between) info_.pattern = Pattern::raster;
        check_scale(info_, ScaleOrigin::read);
    }

    /// For B-scans that are strewn over the whole file. A cohort has hundreds of these readers, so
    /// only the volume that a thread used last stays in memory.
    [[nodiscard]] std::shared_ptr<const Bytes> whole_volume() const {
        thread_local std::shared_ptr<const Bytes> latest;
        const std::scoped_lock lock(mutex_);
        latest = volume_.lock();
        if (latest) return latest;
        Bytes greys;
        greys.reserve(plane_values() * planes_);
        for (int plane = 0; plane < planes_; ++plane) {
            const Image image = curve_.apply(read_plane(plane));
            greys.insert(greys.end(), image.pixels.begin(), image.pixels.end());
        }
        volume_ = latest = std::make_shared<const Bytes>(std::move(greys));
        return latest;
    }

    [[nodiscard]] Image stored_bscan(int index) const {
        const std::array<std::size_t, 3> strides{1, static_cast<std::size_t>(sizes_[0]),
                                                 plane_values()};
        const auto gathered = [&](const std::uint8_t* first) {
            Image image(info_.width, info_.height);
            for (int y = 0; y < image.height; ++y) {
                const std::uint8_t* from = first + y * strides[deep_];
                std::uint8_t* row = image.row(y);
                for (int x = 0; x < image.width; ++x) row[x] = from[x * strides[across_]];
            }
            return white_on_black(std::move(image));
        };
        if (between_ == 2) return gathered(curve_.apply(read_plane(index)).pixels.data());
        return gathered(whole_volume()->data() + index * strides[between_]);
    }

    /// In doubt the rows stay as they are stored, and the analysis refuses them if that is wrong.
    [[nodiscard]] bool is_upside_down() const {
        const std::scoped_lock lock(side_mutex_);
        if (!upside_down_) {
            double upright = 1;
            for (const int quarter : {1, 2, 3}) {
                upright *= uprightness(stored_bscan(present() * quarter / 4));
            }
            upside_down_ = std::cbrt(upright) < 0.7;
        }
        return *upside_down_;
    }

    static constexpr const char* no_bscans_refusal =
        "This array shows no layers along any of its axes, so it holds no B-scans. Save the "
        "structural OCT volume.";

    StoredArray array_;
    std::array<int, 3> sizes_{};
    int planes_ = 0;  ///< Of the slowest axis, as far as the file holds them.
    int across_ = 0;
    int deep_ = 1;
    int between_ = 2;
    GreyCurve curve_;
    mutable std::mutex mutex_;
    mutable std::weak_ptr<const Bytes> volume_;
    mutable std::mutex side_mutex_;
    mutable std::optional<bool> upside_down_;
};

}  // namespace

std::uint64_t StoredArray::byte_count() const {
    double values = 1;
    for (const ArrayAxis& axis : axes) {
        if (axis.size < 0) throw InputError("The file is damaged: it gives its array no size.");
        values *= static_cast<double>(axis.size);
        if (values > limits::scan_voxels || values * bytes_per_sample(type) > limits::array_bytes) {
            throw InputError(
                fmt::format("The array is beyond the limit of {} million values and {} GB.",
                            limits::scan_voxels / 1'000'000, limits::array_bytes >> 30));
        }
    }
    return static_cast<std::uint64_t>(values) * bytes_per_sample(type);
}

ScanPointer open_array(ScanInfo named, StoredArray array) {
    return std::make_shared<ArrayScan>(std::move(named), std::move(array));
}

}  // namespace ezmap
