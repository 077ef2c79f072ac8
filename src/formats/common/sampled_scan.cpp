#include "formats/common/sampled_scan.hpp"

#include <algorithm>
#include <numeric>

#include "formats/images/appearance.hpp"
#include "scan/error.hpp"

namespace ezmap {

BScan SampledScan::read_bscan(int index) const {
    if (!std::ranges::binary_search(present_, index)) return {};
    Samples samples = decode(index);
    const GreyWindow shared = samples.deep.empty() ? GreyWindow{} : window();
    Image image = white_on_black(upright(to_grey(std::move(samples), shared)));
    if (image.width != info_.width || image.height != info_.height) {
        throw InputError("The file is damaged: a B-scan is not of the size that it states.");
    }
    return {.image = std::move(image)};
}

void SampledScan::set_present(std::vector<int> indices) {
    present_ = std::move(indices);
    note_missing_bscans(info_, static_cast<int>(present_.size()));
}

void SampledScan::set_present_before(std::uint64_t end) {
    std::vector<int> indices(std::min<std::uint64_t>(end, info_.bscans));
    std::iota(indices.begin(), indices.end(), 0);
    set_present(std::move(indices));
}

GreyWindow SampledScan::window() const {
    const std::scoped_lock lock(mutex_);
    if (window_) return *window_;
    // From three B-scans, since any one may be a blink.
    std::vector<float> values;
    for (const std::size_t quarter : {1, 2, 3}) {
        const std::vector<float> deep = decode(present_[present_.size() * quarter / 4]).deep;
        values.insert(values.end(), deep.begin(), deep.end());
    }
    return window_.emplace(window_for(values));
}

}  // namespace ezmap
