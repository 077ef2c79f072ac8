#include "report/tables/study_records.hpp"

#include "measure/retina/sector_record.hpp"
#include "study/readers.hpp"

namespace ezmap {

Record study_record(const Study& study, ScanId scan_id, GradingId grading_id, bool with_identity) {
    const StudyScan& scan = study.scan(scan_id);
    const Grading& grading = study.grading(scan_id, grading_id).grading;
    const GradingRecord& made = study.grading(scan_id, grading_id).record;
    Record record{{"patient", text_value(study.patient(scan.patient).name())}};
    if (with_identity) {
        const Identity& identity = scan.info.identity;
        record.insert(record.end(),
                      {{"source", text_value(scan.info.source)},
                       {"series", text_value(scan.info.series)},
                       {"name", text_value(identity.name)},
                       {"patient_number", text_value(identity.patient_number)},
                       {"birth_date",
                        text_value(identity.birth_date ? iso_text(*identity.birth_date) : "")}});
    }
    const Measurements& measurements = study.measurements(scan_id, grading_id);
    const Record results = result_record(scan.info, grading.origin, measurements);
    record.insert(record.end(), results.begin(), results.end());
    add_sectors(record, measure_sectors(scan.info, grading, measurements));
    const bool corrected = grading.origin.kind == GradingOrigin::Kind::reader;
    record.insert(record.end(),
                  {{"grading", text_value(made.name)},
                   {"corrected_by", text_value(corrected ? made.made.reader : "")},
                   {"signed_off_by", text_value(made.signed_off ? made.signed_off->reader : "")}});
    return record;
}

std::vector<Record> study_records(const Study& study, bool with_identity) {
    std::vector<Record> records;
    for (const StudyScan& scan : study.scans()) {
        const NamedGrading* shown = scan.shown_grading();
        if (shown && !shown->partial)
            records.push_back(study_record(study, scan.id, shown->id, with_identity));
    }
    return records;
}

Record audit_record(const Study& study, const AuditEntry& entry) {
    const StudyScan* scan = study.find(entry.scan);
    return {
        {"time", time_text(entry.by.time_s)},
        {"reader", text_value(entry.by.reader)},
        {"patient", text_value(scan ? study.patient(scan->patient).name() : "")},
        {"eye", text_value(scan && scan->info.eye != Eye::unknown ? name_of(scan->info.eye) : "")},
        {"date", text_value(scan && scan->info.date ? iso_text(*scan->info.date) : "")},
        {"grading", text_value(entry.grading)},
        {"change", entry.what}};
}

ScanReport report_of(const Study& study, ScanId scan, GradingId grading, const ScanPixels& pixels,
                     bool with_identity) {
    static const Image none;
    const Measurements& measured = study.measurements(scan, grading);
    const int bscan = report_bscan(measured);
    return {.info = study.scan(scan).info,
            .grading = study.grading(scan, grading).grading,
            .measurements = measured,
            .fundus = pixels.fundus,
            .bscan = bscan < std::ssize(pixels.bscans) ? pixels.bscans[bscan].image : none,
            .label = study.patient(study.scan(scan).patient).name(),
            .record = study.grading(scan, grading).record,
            .with_identity = with_identity};
}

}  // namespace ezmap
