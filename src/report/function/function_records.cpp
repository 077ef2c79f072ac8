#include <array>

#include "report/function/function_report.hpp"
#include "study/function/attachments.hpp"
#include "study/function/visit_function.hpp"

namespace ezmap {
namespace {

Field::Value count_value(int count) { return std::int64_t{count}; }

Record record_of(const PointOnScan& point) {
    const TestPoint& test = point.test;
    const auto place = [&](double ScanPoint::* part) {
        return point.on_scan ? Field::Value(*point.on_scan.*part) : Field::Value();
    };
    return {{"id", count_value(test.id)},
            {"x_deg", test.deg.x},
            {"y_deg", test.deg.y},
            {"threshold_db", test.threshold_db},
            {"seen", test.seen()},
            {"red_threshold_db", number_value(test.red_threshold_db)},
            {"bscan", place(&ScanPoint::bscan)},
            {"column", place(&ScanPoint::column)},
            {"ez_share", number_value(point.ez_share)},
            {"ez_edge_distance_um", number_value(point.ez_edge_distance_um)},
            {"edge_may_be_nearer",
             point.zone ? Field::Value(point.edge_may_be_nearer) : Field::Value()},
            {"zone", text_value(point.zone ? name_of(*point.zone) : "")},
            {"os_thickness_um", number_value(point.os_thickness_um)},
            {"outer_nuclear_thickness_um", number_value(point.outer_nuclear_thickness_um)},
            {"retinal_thickness_um", number_value(point.retinal_thickness_um)}};
}

}  // namespace

std::vector<Record> point_records(const StructureFunction& laid) {
    std::vector<Record> records;
    records.reserve(laid.points.size());
    for (const PointOnScan& point : laid.points) records.push_back(record_of(point));
    return records;
}

Record summary_record(const FunctionReport& report) {
    constexpr std::array devices{"maia", "other", "simulated"};
    constexpr std::array bases{"vessels", "by_hand", "fovea_assumed"};
    const auto& [examination, registration, info, origin, measurements, laid, notes] = report;
    const std::optional<int> days = days_apart(info, &examination);
    const MeanSensitivity all = laid.mean(std::nullopt);
    Record record{
        {"summary", true},
        {"match", number_value(registration.match)},
        {"fixation_from_fovea_um", number_value(laid.fixation_from_fovea_um)},
        {"placed_by", text_value(bases.at(static_cast<std::size_t>(registration.basis)))},
        {"perimeter", text_value(devices.at(static_cast<std::size_t>(examination.device)))},
        {"scotopic", examination.scotopic},
        {"eye", text_value(name_of(info.eye == Eye::unknown ? examination.eye : info.eye))},
        {"examination_date", text_value(examination.date ? iso_text(*examination.date) : "")},
        {"days_after_scan", days ? count_value(*days) : Field::Value()},
        {"fixation_losses_percent", number_value(examination.fixation_losses_percent)},
        {"points", count_value(all.points)},
        {"points_seen", count_value(all.seen)}};
    for (const Zone zone : all_zones)
        record.push_back(
            {"points_" + std::string(name_of(zone)), count_value(laid.mean(zone).points)});
    for (const FunctionMeasure& measure : function_measures())
        record.push_back({std::string(measure.key), number_value(laid.mean(measure.zone).db)});

    std::vector<std::string> flags;
    flags.reserve(measurements.flags.size());
    for (const Flag flag : measurements.flags) flags.emplace_back(name_of(flag));
    std::vector<std::string> warnings = cautions_on(&examination, registration, info);
    if (laid.fixation_from_fovea_um && measurements.has(Flag::fovea_uncertain))
        warnings.emplace_back(
            "The fovea is uncertain, and so is the distance of fixation from it.");
    warnings.insert(warnings.end(), notes.begin(), notes.end());
    record.insert(
        record.end(),
        {{"method", text_value(origin.method)}, {"flags", flags}, {"warnings", warnings}});
    return record;
}

}  // namespace ezmap
