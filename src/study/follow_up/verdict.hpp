#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "study/follow_up/rates.hpp"
#include "study/follow_up/yardsticks.hpp"

// What can be said of one eye's change, and what cannot yet.
namespace ezmap {

/// The site's own, or else the published one. Empty where there is neither.
std::optional<ChangeBand> band_of(const SeriesKind& kind);
std::optional<TypicalRate> typical_rate(const SeriesKind& kind);

/// From the first visit to the last.
struct Verdict {
    Change change = Change::within_noise;
    Estimate difference;              ///< Its interval is what the noise band allows.
    std::optional<Estimate> percent;  ///< Of the first value, if that is above zero.
    /// While the change is within the noise: when a typical rate leaves the band, as a time of the
    /// series. Empty without a typical rate, and for a value so small that nothing leaves its band.
    std::optional<double> shows_by_years;
    /// When it is so far out that noise cannot hide it.
    std::optional<double> certain_by_years;
    /// A typical loss lies outside the interval.
    bool slower_than_typical = false;
};

/// Needs a band and two visits.
std::optional<Verdict> judge(const SeriesKind& kind, const Progression& fit);

/// "loss", "gain" or "within_noise", for JSON and CSV. Like the next, empty without a verdict.
std::string_view change_name(const SeriesKind& kind, const Progression& fit);

/// In a few words, such as "Loss beyond the noise" or "Too early to tell".
std::string verdict_headline(const SeriesKind& kind, const Progression& fit);

/// The change with its interval, whether it exceeds the noise, and if not when it would.
std::string verdict_text(const SeriesKind& kind, const Progression& fit);

/// As in "A typical loss would show by 2027-03." Empty unless it is too early to tell.
std::string outlook_text(const SeriesKind& kind, const Progression& fit);

/// The eye's rate beside the published one. Empty without either.
std::string typical_text(const SeriesKind& kind, const Progression& fit);

/// As in "±124 µm". Empty without a band.
std::string band_text(const SeriesKind& kind);

/// Which band it is and where it comes from, or that there is none.
std::string noise_text(const SeriesKind& kind);

/// As in "24.63 mm²".
std::string amount_text(const SeriesKind& kind, double value);

}  // namespace ezmap
