#include "study/function/visit_function.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/alignment/picture_aligner.hpp"
#include "scan/geometry.hpp"
#include "study/agreement/left_out.hpp"
#include "study/function/attachments.hpp"

namespace ezmap {
namespace {

const Attachment* counted_examination(const StudyScan& scan) {
    const auto rank = [&](const Attachment* each) {
        return std::pair(std::abs(days_apart(scan.info, each->examination.get()).value_or(0)),
                         -each->registration.front().order);
    };
    const Attachment* best = nullptr;
    for (const Attachment& each : scan.kept.attachments) {
        if (!each.examination || each.examination->scotopic) continue;
        if (!best || rank(&each) < rank(best)) best = &each;
    }
    return best;
}

std::string reason_against(const StudyScan& scan, const Attachment* attachment) {
    if (!attachment) return "it has no mesopic examination";
    const Examination& examination = *attachment->examination;
    if (!scan.grading_of_record() || !ScanGeometry(scan.info).has_area()) return "it gives no area";
    if (examination.eye != Eye::unknown && scan.info.eye != Eye::unknown &&
        examination.eye != scan.info.eye)
        return "its examination is of the other eye";
    if (std::abs(days_apart(scan.info, &examination).value_or(0)) > most_days_apart)
        return fmt::format("its examination is over {} days from its scan", most_days_apart);
    if (registration_of(*attachment).basis == Registration::Basis::fovea_assumed)
        return "nobody has said where its examination's origin lies";
    return "";
}

}  // namespace

VisitSensitivity sensitivity_at(const Study& study, ScanId visit, const FunctionMeasure& measure) {
    const StudyScan& scan = study.scan(visit);
    const Attachment* attachment = counted_examination(scan);
    VisitSensitivity result{.why_none = reason_against(scan, attachment)};
    if (!result.why_none.empty()) return result;
    const Examination& examination = *attachment->examination;
    const Registration& registration = registration_of(*attachment);
    result.db = lay_on_ez(examination, registration, study.info_of(visit, scan.of_record),
                          study.measurements(visit, scan.of_record))
                    .mean(measure.zone)
                    .db;
    if (!result.db) result.why_none = "none of its examination's points lies there";
    const Examination kind{.device = examination.device};
    result.method =
        fmt::format("{}, {}", title_of(&kind), counted(examination.points.size(), "point"));
    result.flags = cautions_on(&examination, registration, scan.info);
    return result;
}

std::vector<std::string> cautions_on(const Examination* examination,
                                     const Registration& registration, const ScanInfo& info) {
    constexpr int notable_days = 30;
    constexpr double most_losses_percent = 30;
    std::vector<std::string> cautions;
    if (registration.basis == Registration::Basis::fovea_assumed) {
        cautions.emplace_back(
            "The examination has no picture, so its origin is assumed to lie on the fovea. If the "
            "eye fixated elsewhere, every point is misplaced.");
    }
    if (registration.match && *registration.match < PictureFit::least_match) {
        cautions.emplace_back(
            "The vessels do not confirm the landmarks: it may be another eye, or be misplaced.");
    }
    if (!examination) return cautions;
    if (const int days = days_apart(info, examination).value_or(0); std::abs(days) > notable_days) {
        cautions.push_back(fmt::format("The examination was {} days {} the scan.", std::abs(days),
                                       days > 0 ? "after" : "before"));
    }
    if (const double losses = examination->fixation_losses_percent.value_or(0);
        losses > most_losses_percent) {
        cautions.push_back(fmt::format(
            "{:g} % of the stimuli on the disc were answered, so the thresholds are unreliable.",
            losses));
    }
    if (examination->scotopic)
        cautions.emplace_back("It is scotopic. Colours and means are of the cyan stimulus.");
    return cautions;
}

}  // namespace ezmap
