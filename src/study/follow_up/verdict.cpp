#include "study/follow_up/verdict.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scan/calendar.hpp"
#include "study/follow_up/series_fit.hpp"

namespace ezmap {
namespace {

/// A table's column of areas is taken for the EZ's, unless it is called something that we know.
const Yardstick* yardstick_of(const SeriesKind& kind) {
    return find_yardstick(kind.key.empty() && kind.is_area() ? "ez_area_mm2" : kind.key);
}

/// Whether it says how much photoreceptor is left, so that a fall is loss and a rise is doubtful.
bool only_falls(const SeriesKind& kind) {
    const std::string_view key = kind.key;
    if (key.empty()) return kind.is_area();
    const auto has = [key](std::string_view part) { return key.find(part) != key.npos; };
    return (has("ez_") || has("os_")) && ends_at_zero(kind);
}

std::string signed_text(double value, int decimals) {
    const std::string text = decimal_text(value, decimals);
    return value > 0 && text != decimal_text(0, decimals) ? '+' + text : text;
}

std::string after_number(const std::string& unit) {
    return unit.empty() || unit == "°" ? unit : ' ' + unit;
}

int decimals_of(const SeriesKind& kind, double value) {
    return kind.decimals.value_or(kind.is_area() ? 2 : decimals_for(value / 10));
}

std::string month_text(const SeriesKind& kind, double years) {
    const std::string text = time_text(kind, years);
    return kind.dated ? text.substr(0, text.rfind('-')) : text;
}

std::string change_text(const SeriesKind& kind, const Verdict& verdict, int decimals) {
    const Estimate& change = verdict.difference;
    std::string text =
        fmt::format("a change of {}{} (95 % interval {} to {})",
                    signed_text(change.value, decimals), after_number(kind.unit),
                    signed_text(change.ci->low, decimals), signed_text(change.ci->high, decimals));
    if (const auto& percent = verdict.percent) {
        text += fmt::format(", or {} % ({} to {})", signed_text(percent->value, 0),
                            signed_text(percent->ci->low, 0), signed_text(percent->ci->high, 0));
    }
    return text;
}

std::string_view meaning_of(const SeriesKind& kind, Change change) {
    if (change == Change::within_noise) return "so this change does not exceed the noise.";
    if (!only_falls(kind)) return "so this change exceeds the noise.";
    return change == Change::loss
               ? "so this loss exceeds the noise."
               : "so this gain exceeds the noise. EZ seldom returns: check both gradings.";
}

}  // namespace

std::optional<ChangeBand> band_of(const SeriesKind& kind) {
    if (kind.has_area_band()) return ChangeBand{kind.noise.root_area_mm, true};
    const Yardstick* yardstick = yardstick_of(kind);
    if (kind.own_band) return ChangeBand{*kind.own_band};
    return yardstick ? std::optional(yardstick->band) : std::nullopt;
}

std::optional<TypicalRate> typical_rate(const SeriesKind& kind) {
    const Yardstick* yardstick = yardstick_of(kind);
    return yardstick ? yardstick->typical : std::nullopt;
}

std::optional<Verdict> judge(const SeriesKind& kind, const Progression& fit) {
    const std::optional<ChangeBand> band = band_of(kind);
    const std::optional<Change> change = band ? judge_change(fit, *band) : std::nullopt;
    if (!change) return std::nullopt;
    const VisitMean& first = fit.visits.front();
    const double last = fit.visits.back().value;
    const Interval possible = band->around(last);
    Verdict verdict{
        *change,
        {last - first.value, Interval{possible.low - first.value, possible.high - first.value}}};
    // A share of a level in decibels means nothing.
    if (first.value > 0 && kind.unit != "dB") {
        verdict.percent =
            verdict.difference.transformed([&](double by) { return 100 * by / first.value; });
    }
    const std::optional<TypicalRate> typical = typical_rate(kind);
    if (!typical || change != Change::within_noise) return verdict;
    const auto leaves = [&](double bands) -> std::optional<double> {
        const auto years = years_to_show(first.value, typical->percent_per_year,
                                         {bands * band->size, band->on_root});
        return years ? std::optional(first.years + *years) : std::nullopt;
    };
    verdict.shows_by_years = leaves(1);
    verdict.certain_by_years = leaves(2);
    verdict.slower_than_typical =
        first.value * std::pow(1 + typical->percent_per_year / 100, fit.span_years()) <
        possible.low;
    return verdict;
}

std::string_view change_name(const SeriesKind& kind, const Progression& fit) {
    const auto verdict = judge(kind, fit);
    if (!verdict) return {};
    if (verdict->change == Change::within_noise) return "within_noise";
    return verdict->change == Change::loss ? "loss" : "gain";
}

std::string verdict_headline(const SeriesKind& kind, const Progression& fit) {
    const auto verdict = judge(kind, fit);
    if (!verdict) return {};
    const bool falls = verdict->change == Change::loss;
    if (verdict->change != Change::within_noise) {
        return fmt::format("{} beyond the noise", only_falls(kind) ? (falls ? "Loss" : "Gain")
                                                                   : (falls ? "Fall" : "Rise"));
    }
    // Oedema comes and goes, so waiting would tell no more.
    if (kind.key == "central_thickness_um" || kind.key.ends_with("retinal_thickness_um"))
        return "Within the noise";
    return verdict->slower_than_typical ? "Too early to tell, but slower than typical"
                                        : "Too early to tell";
}

std::string outlook_text(const SeriesKind& kind, const Progression& fit) {
    const auto verdict = judge(kind, fit);
    if (!verdict || verdict->change != Change::within_noise || !typical_rate(kind)) return {};
    if (!verdict->shows_by_years) return "So little is left that no loss can exceed the noise.";
    const std::string shows_by = month_text(kind, *verdict->shows_by_years);
    if (verdict->slower_than_typical && *verdict->shows_by_years < fit.visits.back().years)
        return fmt::format("A typical loss would have shown by {}.", shows_by);
    if (*verdict->shows_by_years > fit.visits.back().years)
        return fmt::format("A typical loss would show by {}.",
                           shows_by == month_text(kind, fit.visits.back().years)
                               ? time_text(kind, *verdict->shows_by_years + 1 / days_per_year)
                               : shows_by);
    return fmt::format(
        "A typical loss would have begun to show by {}, but noise can hide it{}.", shows_by,
        verdict->certain_by_years ? " until " + month_text(kind, *verdict->certain_by_years) : "");
}

std::string verdict_text(const SeriesKind& kind, const Progression& fit) {
    if (fit.visits.size() < 2) return "Change needs values on at least two dates.";
    const VisitMean& first = fit.visits.front();
    const VisitMean& last = fit.visits.back();
    const std::string went =
        fmt::format("{} went from {} ({}) to {} ({})", kind.quantity.empty() ? "It" : kind.quantity,
                    amount_text(kind, first.value), time_text(kind, first.years),
                    amount_text(kind, last.value), time_text(kind, last.years));
    const auto verdict = judge(kind, fit);
    if (!verdict) return went + ". This measure has no noise band, so that may be noise.";
    const int decimals = decimals_of(kind, first.value);
    const Interval unchanged = band_of(kind)->around(first.value);
    std::string outlook = outlook_text(kind, fit);
    // Many visits can show what two cannot.
    if (const auto& slope = fit.linear->slope.ci;
        verdict->change == Change::within_noise && slope && slope->high < 0)
        outlook = fmt::format("The trend over all {} visits does point to a fall.{}{}",
                              fit.visits.size(), outlook.empty() ? "" : " ", outlook);
    return fmt::format("{}, {}. An unchanged eye would measure {} to {}{}, {}{}{}", went,
                       change_text(kind, *verdict, decimals), decimal_text(unchanged.low, decimals),
                       decimal_text(unchanged.high, decimals), after_number(kind.unit),
                       meaning_of(kind, verdict->change), outlook.empty() ? "" : " ", outlook);
}

std::string typical_text(const SeriesKind& kind, const Progression& fit) {
    const std::optional<TypicalRate> typical = typical_rate(kind);
    const std::optional<Estimate> own = fit.percent_per_year();
    if (!typical || !own) return {};
    return fmt::format(
        "This eye's rate is {} % a year, and the typical one in X-linked RP {} % ({}).",
        signed_text(own->value, 1), decimal_text(typical->percent_per_year, 1), typical->source);
}

std::string band_text(const SeriesKind& kind) {
    const std::optional<ChangeBand> band = band_of(kind);
    if (!band) return {};
    if (kind.has_area_band()) {
        return fmt::format("±{} {}", decimal_text(band->size, kind.noise.is_default() ? 2 : 3),
                           yardstick_of(kind)->band_unit);
    }
    return fmt::format(
        "±{:g}{}", band->size,
        after_number(kind.own_band ? kind.unit : std::string(yardstick_of(kind)->band_unit)));
}

std::string noise_text(const SeriesKind& kind) {
    if (!band_of(kind)) return "Noise band: none, as we know of no published one for this measure.";
    if (kind.has_area_band() ? !kind.noise.is_default() : kind.own_band.has_value())
        return fmt::format("Noise band: {}, as entered.", band_text(kind));
    return fmt::format("Noise band: {}, the default, {}.", band_text(kind),
                       yardstick_of(kind)->band_source);
}

std::string amount_text(const SeriesKind& kind, double value) {
    return decimal_text(value, decimals_of(kind, value)) + after_number(kind.unit);
}

}  // namespace ezmap
