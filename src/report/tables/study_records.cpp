#include "report/tables/study_records.hpp"

#include "measure/retina/sector_record.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

void append(Record& record, const Record& more) {
    record.insert(record.end(), more.begin(), more.end());
}

Field::Value date_value(const std::optional<Date>& date) {
    return text_value(date ? iso_text(*date) : "");
}

Field::Value id_value(Uid uid) { return text_value(uid == Uid{} ? "" : text_of(uid)); }

Record whose(const Study& study, const StudyScan& scan, bool with_identity) {
    Record record{{"patient", text_value(study.patient(scan.patient).name())}};
    if (!with_identity) return record;
    const Identity& identity = scan.info.identity;
    append(record, {{"source", text_value(scan.info.source)},
                    {"series", text_value(scan.info.series)},
                    {"name", text_value(identity.name)},
                    {"patient_number", text_value(identity.patient_number)},
                    {"birth_date", date_value(identity.birth_date)}});
    return record;
}

Record which_grading(const StudyScan& scan, const NamedGrading& grading) {
    const GradingRecord& made = grading.record;
    std::string authors;
    for (const Signature& author : authors_of(grading)) {
        if (!author.reader.empty()) authors += (authors.empty() ? "" : ";") + author.reader;
    }
    const Review review = made.reviews.empty() ? Review() : made.reviews.back();
    const bool exists = grading.id != GradingId{};
    return {{"grading", text_value(made.name)},
            {"corrected_by", text_value(authors)},
            {"signed_off_by", text_value(made.signed_off ? made.signed_off->reader : "")},
            {"status", text_value(exists ? name_of(made.status) : "")},
            {"review", text_value(made.reviews.empty() ? ""
                                  : review.approved    ? "approved"
                                                       : "returned")},
            {"reviewed_by", text_value(review.by.reader)},
            {"masked", text_value(!made.masked        ? ""
                                  : made.from_package ? "package"
                                                      : "worklist")},
            {"of_record", text_value(!exists                        ? ""
                                     : grading.id == scan.of_record ? "yes"
                                                                    : "no")},
            {"grading_id", id_value(grading.uid)},
            {"parent_id", id_value(grading.parent)}};
}

Record which_scan(const Study& study, const StudyScan& scan, const std::string& error) {
    return {{"scan_id", id_value(scan.fingerprint.empty() ? Uid{} : scan.uid)},
            {"patient_id", id_value(study.patient(scan.patient).uid)},
            {"visit", text_value(scan.visit.name)},
            {"arm", text_value(scan.visit.arm)},
            {"error", text_value(error)}};
}

}  // namespace

Record study_record(const Study& study, ScanId scan_id, GradingId grading_id, bool with_identity) {
    const StudyScan& scan = study.scan(scan_id);
    const NamedGrading& grading = study.grading(scan_id, grading_id);
    Record record = whose(study, scan, with_identity);
    append(record, result_record(study.info_of(scan_id, grading_id), grading.origin,
                                 study.numbers(scan_id, grading_id)));
    append(record, study.sector_fields(scan_id, grading_id));
    append(record, which_grading(scan, grading));
    append(record, which_scan(study, scan, ""));
    return record;
}

Record row_without_result(const Study& study, ScanId scan_id, bool with_identity,
                          const std::string& why) {
    const StudyScan& scan = study.scan(scan_id);
    Record record = whose(study, scan, with_identity);
    append(record, result_record(scan.info, {}, {}));
    add_sectors(record, std::nullopt);
    // A grading that was returned, or is to be signed again, is named without its numbers.
    append(record, which_grading(scan, scan.held_back() ? *scan.held_back() : NamedGrading()));
    append(record, which_scan(study, scan, why));
    return record;
}

Record result_row(const Study& study, ScanId scan_id, bool with_identity,
                  const std::string& failure) {
    const StudyScan& scan = study.scan(scan_id);
    if (scan.grading_of_record())
        return study_record(study, scan_id, scan.of_record, with_identity);
    return row_without_result(study, scan_id, with_identity,
                              failure.empty() ? why_no_record(scan) : failure);
}

Record audit_record(const Study& study, const AuditEntry& entry) {
    const StudyScan* scan = study.find(entry.scan);
    return {{"time", time_text(entry.by.time_s)},
            {"reader", text_value(entry.by.reader)},
            {"patient", text_value(scan ? study.patient(scan->patient).name() : "")},
            {"eye", text_value(scan ? name_of(scan->info.eye) : "")},
            {"date", date_value(scan ? scan->info.date : std::nullopt)},
            {"grading", text_value(entry.grading)},
            {"change", entry.what},
            {"old_value", text_value(entry.old_value)},
            {"new_value", text_value(entry.new_value)},
            {"scan_id", id_value(scan ? scan->uid : Uid{})}};
}

ScanReport report_of(const Study& study, ScanId scan, GradingId grading, const ScanPixels& pixels,
                     bool with_identity) {
    static const Image none;
    const Measurements& measured = study.measurements(scan, grading);
    const int bscan = report_bscan(measured);
    return {.info = study.info_of(scan, grading),
            .grading = study.content(scan, grading),
            .measurements = measured,
            .fundus = pixels.fundus,
            .bscan = bscan < std::ssize(pixels.bscans) ? pixels.bscans[bscan].image : none,
            .label = study.patient(study.scan(scan).patient).name(),
            .record = study.grading(scan, grading).record,
            .with_identity = with_identity,
            .of_record = study.scan(scan).of_record == grading};
}

}  // namespace ezmap
