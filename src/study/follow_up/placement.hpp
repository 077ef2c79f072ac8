#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "measure/alignment/alignment.hpp"
#include "study/study.hpp"

// Where each visit of an eye lies on its baseline.
namespace ezmap {

struct EyeId {
    PatientId patient{};
    Eye eye = Eye::unknown;

    friend auto operator<=>(const EyeId&, const EyeId&) = default;
};

/// Every eye that has a scan, by patient as people count.
std::vector<EyeId> eyes_of(const Study& study);

/// As in "P-3F2A OS". It holds no identity.
std::string eye_title(const Study& study, EyeId eye);

/// The eye's volumes and lines that have a scale and a grading of record. The first is its
/// baseline: of those not left out, the one chosen, or else the earliest volume of the eye that
/// most of them show. The rest follow by date. Until all vessels are fitted, the baseline is only
/// the next to try.
std::vector<ScanId> placeable_visits(const Study& study, EyeId eye);

struct Placement {
    Alignment::Basis basis = Alignment::Basis::fovea;
    std::optional<double> fit;   ///< Of the vessels, if they were compared.
    Affine baseline_from_visit;  ///< Between map spaces, at the scans' present scales.
    /// What the visit's lengths are multiplied by to be in the baseline's scale.
    double scale = 1;
    /// One of the two has no infrared image, and their B-scans do not show them to be one eye.
    bool is_unconfirmed = false;

    /// The infrared images were compared, and are not of one eye or are too poor to tell.
    [[nodiscard]] bool is_mismatch() const { return basis == Alignment::Basis::fovea && fit; }
};

/// By the stored alignment, or else by the foveas. Both scans are among `placeable_visits`.
Placement place_visit(const Study& study, ScanId baseline, ScanId visit);

/// In map space.
Point fovea_mm(const Study& study, ScanId scan);

/// Whether the two's vessels are yet to be compared.
bool awaits_vessel_fit(const Study& study, ScanId baseline, ScanId visit);

/// Whether that is so, and the study has the vessels of both: see `Study::set_fundus`.
bool can_fit_vessels(const Study& study, ScanId baseline, ScanId visit);

/// Needs `can_fit_vessels`. Empty while they are still being fetched.
std::optional<VesselAligner> start_vessel_fit(const Study& study, ScanId baseline, ScanId visit);

void store_vessel_fit(Study& study, ScanId baseline, ScanId visit, const VesselFit& fit);

/// All of that at once, for each visit that awaits it. `fundus_of` is asked for the scans that
/// lack vessels, and may give an empty image.
void fit_all_vessels(Study& study, EyeId eye, const std::function<Image(ScanId)>& fundus_of = {});

/// The same for many eyes. `for_each(count, work)` may call `work` on several threads at once.
using ForEach = std::function<void(std::size_t, const std::function<void(std::size_t)>&)>;
void fit_all_vessels(Study& study, const std::vector<EyeId>& eyes,
                     const std::function<Image(ScanId)>& fundus_of, const ForEach& for_each);

/// Moves the visit on the baseline, and turns it about the baseline's fovea. The alignment is then
/// the user's own, even if nothing moved.
void nudge_visit(Study& study, ScanId baseline, ScanId visit, Point shift_mm, double degrees);

}  // namespace ezmap
