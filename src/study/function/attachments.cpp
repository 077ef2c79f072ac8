#include "study/function/attachments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include "formats/codecs/picture.hpp"
#include "perimetry/registering.hpp"
#include "scan/calendar.hpp"

namespace ezmap {

Uid uid_of(const Overlay& overlay) {
    std::string points;
    if (const Examination* examination = overlay.examination.get()) {
        points = title_of(examination);
        for (const TestPoint& point : examination->points)
            points += fmt::format(" {} {} {}", point.deg.x, point.deg.y, point.threshold_db);
    }
    return uid_from({points, as_text(overlay.picture.pixels)});
}

const Attachment* find_attachment(const StudyScan& scan, Uid uid) {
    const auto found = std::ranges::find(scan.kept.attachments, uid, &Attachment::uid);
    return found == scan.kept.attachments.end() ? nullptr : &*found;
}

std::string title_of(const Examination* examination) {
    if (!examination) return "Fundus picture";
    constexpr std::array devices{"MAIA", "Perimetry", "Simulated microperimetry"};
    std::string title = devices.at(static_cast<std::size_t>(examination->device));
    if (examination->scotopic) title += ", scotopic";
    if (examination->date) title += ", " + iso_text(*examination->date);
    return title;
}

std::string registration_text(const Registration& registration) {
    constexpr std::array bases{"by its vessels", "by hand", "on the fovea, by assumption"};
    const std::string basis = bases.at(static_cast<std::size_t>(registration.basis));
    return registration.match ? fmt::format("{} (match {:.2f})", basis, *registration.match)
                              : basis;
}

Image picture_of(const Study& study, const Attachment& attachment) {
    return attachment.picture ? to_grey(decode_picture(*study.bytes_of(attachment.picture)))
                              : Image();
}

std::optional<int> days_apart(const ScanInfo& info, const Examination* examination) {
    if (!examination || !examination->date || !info.date) return std::nullopt;
    return days_since_1970(*examination->date) - days_since_1970(*info.date);
}

std::vector<ScanId> visits_to_try(const Study& study, const Overlay& overlay, ScanId preferred) {
    const StudyScan* first = study.find(preferred);
    const auto rank = [&](const StudyScan* scan) {
        const auto days = days_apart(scan->info, overlay.examination.get());
        return std::tuple(!first || scan->patient != first->patient,
                          days ? std::abs(*days) : std::numeric_limits<int>::max(), scan != first,
                          !scan->info.macular, scan->id);
    };
    std::vector<const StudyScan*> scans;
    for (const StudyScan& scan : study.scans()) {
        if (obstacle_to(overlay, scan.info).empty()) scans.push_back(&scan);
    }
    std::ranges::sort(scans, {}, rank);
    std::set<std::pair<PatientId, Eye>> eyes;
    std::vector<ScanId> ids;
    for (const StudyScan* scan : scans) {
        if (eyes.emplace(scan->patient, scan->info.eye).second) ids.push_back(scan->id);
    }
    return ids;
}

}  // namespace ezmap
