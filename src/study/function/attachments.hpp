#pragma once

#include <optional>
#include <string>
#include <vector>

#include "perimetry/examination.hpp"
#include "study/study.hpp"

namespace ezmap {

/// The id that it has as an `Attachment`.
Uid uid_of(const Overlay& overlay);

/// Null if there is none.
const Attachment* find_attachment(const StudyScan& scan, Uid uid);

/// Of several after a merge, the latest.
inline const Registration& registration_of(const Attachment& attachment) {
    return attachment.registration.front().value;
}

/// As in "MAIA, 2022-10-04" or "Fundus picture".
std::string title_of(const Examination* examination);

/// As in "by its vessels (match 0.91)".
std::string registration_text(const Registration& registration);

/// Empty if the study lacks it. It must have been fetched.
Image picture_of(const Study& study, const Attachment& attachment);

/// From the scan to the examination, if both are dated.
std::optional<int> days_apart(const ScanInfo& info, const Examination* examination);

/// The scans that it may be of, the likeliest first: of each eye the visit nearest in date. The
/// eye of `preferred` comes first, and that scan itself where dates do not decide.
std::vector<ScanId> visits_to_try(const Study& study, const Overlay& overlay, ScanId preferred);

}  // namespace ezmap
