#include "segment/tracing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "scan/doubt.hpp"

namespace ezmap {
namespace {

constexpr float absent = std::numeric_limits<float>::quiet_NaN();
/// Lines are drawn through an ungradable stretch up to this long, such as a vessel's shadow.
constexpr double longest_bridged_um = 500;
/// With less of its probability near BM, the network has lost the outer retina.
constexpr float least_bm_confidence = 0.45F;
/// The same for the ILM in the disc, whose cup often sinks out of the band.
constexpr float least_cup_confidence = 0.7F;
/// A reading of the layers that is less likely than this is ruled out.
constexpr float least_reading_probability = 0.2F;

enum Answer : std::uint8_t { ez_present, ungradable, optic_disc };

void erase_lines_in_long_gaps(GradedBScan& bscan, double um_across) {
    const auto is_gap = [](EzState state) { return state == EzState::ungradable; };
    const auto begin = bscan.ez.begin();
    for (auto first = begin;
         (first = std::find_if(first, bscan.ez.end(), is_gap)) != bscan.ez.end();) {
        const auto end = std::find_if_not(first, bscan.ez.end(), is_gap);
        const bool at_side = first == begin || end == bscan.ez.end();
        if (at_side || static_cast<double>(end - first) * um_across > longest_bridged_um) {
            for (Curve& line : bscan.lines) {
                std::fill(line.begin() + (first - begin), line.begin() + (end - begin), absent);
            }
        }
        first = end;
    }
}

/// EZ needs a nuclear layer above it.
void require_nuclear_layer(GradedBScan& bscan, const Curve& nuclear_probability) {
    for (std::size_t x = 0; x < bscan.ez.size(); ++x) {
        const float nuclear = nuclear_probability[x];
        if (bscan.ez[x] == EzState::ungradable) {
            bscan.ez_probability[x] = 0;
        } else if (nuclear > 1 - least_reading_probability) {
            continue;
        } else if (bscan.ez[x] == EzState::present && nuclear > least_reading_probability) {
            mark_doubtful(bscan, x);
        } else {
            bscan.ez[x] = EzState::absent;
            bscan.ez_probability[x] =
                static_cast<std::uint8_t>(nuclear * static_cast<float>(bscan.ez_probability[x]));
            bscan.line(Line::ez)[x] = absent;
        }
    }
}

}  // namespace

Tracing::Tracing(const NetworkOutput& output, int image)
    : ez_logit(output.column_logits(image, ez_present)),
      ungradable_logit(output.column_logits(image, ungradable)),
      disc_logit(output.column_logits(image, optic_disc)) {
    // The most distinct lines come first, and each later one is sought between those found.
    const auto find = [&](Line which, const LineRules& rules) {
        FoundLine found = find_line(output.line_scores(image, static_cast<int>(which)), rules);
        lines[static_cast<std::size_t>(which)] = std::move(found.rows);
        return found.confidence;
    };
    const Curve bm_confidence = smoothed(find(Line::bm, {2, 1.5F}), 6);
    find(Line::prpe, {2, 1.5F, nullptr, &line(Line::bm)});
    find(Line::ez, {2, 1, nullptr, &line(Line::prpe)});
    const Curve ilm_confidence = smoothed(find(Line::ilm, {5, 0.5F, nullptr, &line(Line::ez)}), 2);
    const LineScores dinl_scores = output.line_scores(image, static_cast<int>(Line::dinl));
    lines[static_cast<std::size_t>(Line::dinl)] =
        find_line(dinl_scores, {3, 0.6F, &line(Line::ilm), &line(Line::ez)}).rows;
    Curve lowest_dinl = line(Line::ez);
    for (float& row : lowest_dinl) row -= static_cast<float>(least_nuclear_um / working_um_deep);
    nuclear_probability = smoothed(probability_above(dinl_scores, lowest_dinl), 2);

    for (std::size_t x = 0; x < bm_confidence.size(); ++x) {
        ungradable_logit[x] =
            std::max(ungradable_logit[x], 20 * (least_bm_confidence - bm_confidence[x]));
        if (disc_logit[x] > 0 && ilm_confidence[x] < least_cup_confidence) {
            lines[static_cast<std::size_t>(Line::ilm)][x] = absent;
        }
    }
}

std::optional<Band> corrected_band(const Tracing& tracing, const Band& band) {
    constexpr float tolerated_rows = 12;
    constexpr float least_headroom_rows = 4;
    constexpr float extra_headroom_rows = 40;
    const int cells = static_cast<int>(tracing.ez_logit.size());
    const Curve top = resampled(band.top_rows, cells);
    const auto expected_bm = static_cast<float>(band.rows - band_rows_below_bm);
    Curve ilm(cells, absent);
    Curve bm(cells, absent);
    int misplaced = 0;
    for (int x = 0; x < cells; ++x) {
        if (tracing.ungradable_logit[x] > 0 || tracing.disc_logit[x] > 0) {
            continue;
        }
        const bool cramped = tracing.line(Line::ilm)[x] < least_headroom_rows;
        const bool shifted = std::abs(tracing.line(Line::bm)[x] - expected_bm) > tolerated_rows;
        misplaced += cramped || shifted ? 1 : 0;
        ilm[x] = top[x] + tracing.line(Line::ilm)[x] - (cramped ? extra_headroom_rows : 0);
        bm[x] = top[x] + tracing.line(Line::bm)[x];
    }
    if (misplaced < 3) {
        return std::nullopt;
    }
    return band_around(ilm, std::move(bm), static_cast<int>(band.top_rows.size()));
}

GradedBScan graded_bscan(const Tracing& tracing, const Band& band, const WorkingImage& image,
                         const WorkingGrid& grid, int width) {
    GradedBScan bscan(width, EzState::absent);
    const Curve top = resampled(band.top_rows, width);
    for (const Line which : all_lines) {
        Curve& line = bscan.line(which) = resampled(tracing.line(which), width);
        for (int x = 0; x < width; ++x) {
            line[x] = (line[x] + top[x]) * static_cast<float>(grid.rows_per_row);
        }
    }
    const Curve ez = resampled(tracing.ez_logit, width);
    const Curve hidden = resampled(tracing.ungradable_logit, width);
    const Curve disc = resampled(tracing.disc_logit, width);
    auto& [ilm_rows, dinl_rows, ez_rows, prpe_rows, bm_rows] = bscan.lines;
    bscan.ez_probability.resize(width);
    for (int x = 0; x < width; ++x) {
        if (disc[x] > 0) {
            dinl_rows[x] = ez_rows[x] = prpe_rows[x] = bm_rows[x] = absent;
        } else {
            bscan.ez_probability[x] = static_cast<std::uint8_t>(255.99F / (1 + std::exp(-ez[x])));
            bscan.ez[x] = ez[x] >= 0 ? EzState::present : EzState::absent;
            ez_rows[x] = std::min(ez_rows[x], prpe_rows[x] - least_outer_segment_rows);
            dinl_rows[x] = std::min(dinl_rows[x], ez_rows[x]);
            ilm_rows[x] = std::min(ilm_rows[x], dinl_rows[x]);
        }
        const RowSpan valid = image.valid_rows(x);
        const bool cut_off = ez_rows[x] < valid.first || bm_rows[x] > valid.end;
        if (cut_off || valid.first == valid.end || (hidden[x] > 0 && disc[x] <= 0)) {
            bscan.ez[x] = EzState::ungradable;
        }
        ez_rows[x] = ez[x] >= 0 ? ez_rows[x] : absent;
        for (Curve& line : bscan.lines) {
            line[x] = line[x] >= valid.first && line[x] <= valid.end ? line[x] : absent;
        }
    }
    erase_lines_in_long_gaps(bscan, grid.um_across);
    require_nuclear_layer(bscan, resampled(tracing.nuclear_probability, width));
    return bscan;
}

}  // namespace ezmap
