#include "segment/default_method.hpp"

#include <algorithm>
#include <optional>

#include "scan/error.hpp"
#include "segment/band.hpp"
#include "segment/neighbours.hpp"
#include "segment/slips.hpp"
#include "segment/tracing.hpp"

namespace ezmap {
namespace {

/// Less than this is taken for a chance likeness to a retina.
constexpr double least_graded_share = 0.1;

class DefaultJob final : public BlockJob {
public:
    DefaultJob(const ScanInfo& info, std::span<const BScan> block, std::string tracer)
        : tracer_(std::move(tracer)),
          grid_(info),
          width_(info.width),
          result_(block.size(), ungradable_bscan(info.width)) {
        Tensor overviews;
        for (std::size_t i = 0; i < block.size(); ++i) {
            if (!block[i].image.empty()) {
                batch_.push_back({i, WorkingImage(block[i], grid_), {}, false});
                const std::vector<float>& overview = batch_.back().image.overview();
                overviews.values.insert(overviews.values.end(), overview.begin(), overview.end());
            }
        }
        if (!batch_.empty()) {
            overviews.shape = {std::ssize(batch_), 1, grid_.overview_rows, grid_.overview_columns};
            pending_ = Inference{locator_file, std::move(overviews)};
        }
    }

    [[nodiscard]] const Inference* pending() const override {
        return pending_ ? &*pending_ : nullptr;
    }

    void accept(std::vector<Tensor> outputs) override {
        const bool located = pending_->network == locator_file;
        const NetworkOutput output(*pending_, std::move(outputs),
                                   located ? locator_lines : static_cast<int>(all_lines.size()));
        for (int i = 0; i < std::ssize(batch_); ++i) {
            if (located) {
                accept_location(std::move(batch_[i]), locate_retina(output, i, grid_));
            } else {
                accept_tracing(std::move(batch_[i]), Tracing(output, i));
            }
        }
        start_next_batch();
    }

    std::vector<GradedBScan> take_result() override { return std::move(result_); }

private:
    struct Item {
        std::size_t index;
        WorkingImage image;
        Band band;
        bool corrected;
    };

    void accept_location(Item item, Location location) {
        result_[item.index].upside_down = location.upside_down;
        if (location.band) {
            item.band = std::move(*location.band);
            waiting_.push_back(std::move(item));
        }
    }

    void accept_tracing(Item item, const Tracing& tracing) {
        if (auto better = item.corrected ? std::nullopt : corrected_band(tracing, item.band)) {
            item.band = std::move(*better);
            item.corrected = true;
            waiting_.push_back(std::move(item));
            return;
        }
        GradedBScan graded = graded_bscan(tracing, item.band, item.image, grid_, width_);
        if (shows_retina(graded)) {
            result_[item.index] = std::move(graded);
        }
    }

    /// Only bands of one height share a batch, so no B-scan's result depends on another's.
    void start_next_batch() {
        batch_.clear();
        pending_.reset();
        if (waiting_.empty()) {
            return;
        }
        const int rows = waiting_.front().band.rows;
        std::vector<Item> later;
        for (Item& item : waiting_) {
            (item.band.rows == rows ? batch_ : later).push_back(std::move(item));
        }
        waiting_ = std::move(later);
        Tensor bands{{std::ssize(batch_), 1, rows, grid_.columns}, {}};
        bands.values.reserve(batch_.size() * rows * grid_.columns);
        for (const Item& item : batch_) {
            item.image.append_band(item.band.top_rows, rows, bands.values);
        }
        pending_ = Inference{tracer_, std::move(bands)};
    }

    std::string tracer_;
    WorkingGrid grid_;
    int width_;
    std::vector<GradedBScan> result_;
    std::vector<Item> batch_;  ///< The images in `pending_`.
    std::vector<Item> waiting_;
    std::optional<Inference> pending_;
};

}  // namespace

std::vector<std::string> DefaultMethod::networks() const { return {locator_file, tracer_}; }

std::unique_ptr<BlockJob> DefaultMethod::prepare(const ScanInfo& info,
                                                 std::span<const BScan> block) const {
    return std::make_unique<DefaultJob>(info, block, tracer_);
}

void DefaultMethod::finish(const ScanInfo& info, Grading& grading) const {
    require_upright_retina(grading);
    reconcile_neighbours(info, grading);
    doubt_slipped_layers(info, grading);
}

GradedBScan ungradable_bscan(int width) {
    GradedBScan bscan(width, EzState::ungradable);
    bscan.ez_probability.assign(width, 0);
    return bscan;
}

bool shows_retina(const GradedBScan& bscan) {
    const auto traced =
        std::ranges::count_if(bscan.ez, [](EzState one) { return one != EzState::ungradable; });
    return static_cast<double>(traced) >= least_graded_share * static_cast<double>(bscan.ez.size());
}

void require_upright_retina(const Grading& grading) {
    const auto upright = std::ranges::count_if(grading.bscans, shows_retina);
    if (std::ranges::count_if(grading.bscans, &GradedBScan::upside_down) > upright) {
        throw InputError(
            "The retina is upside down, so nothing was measured. Flip the images so that the "
            "vitreous is at the top.");
    }
    if (upright == 0) {
        throw InputError(
            "No retina was found, so nothing was measured. This is not a retinal OCT B-scan, or "
            "its signal is too poor, or its scale is wrong.");
    }
}

}  // namespace ezmap
