#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "study/record.hpp"

namespace ezmap {

struct Field;
struct Measurements;
struct Overlay;

/// The document. Every change is a named operation that logs itself, as the present reader; one
/// that would change nothing does nothing. Which grading is shown is no part of it: see `Editor`.
///
/// References into it last until the next change; keep ids instead. An id that names nothing is a
/// bug, and throws std::out_of_range, except in `find`. Even reading it is for one thread at a
/// time.
class Study {
public:
    Study() = default;
    /// For the study file's reader: takes the scans' ids, and gives all others.
    explicit Study(StudyData data);

    // Reading. listing.hpp sorts patients and scans for people.

    [[nodiscard]] const std::vector<Patient>& patients() const { return patients_; }
    [[nodiscard]] const std::vector<StudyScan>& scans() const { return data_.scans; }
    /// Merging inserts entries by their time, so a position in it does not last.
    [[nodiscard]] const std::vector<AuditEntry>& audit() const { return data_.log; }
    [[nodiscard]] const StudyData& data() const { return data_; }
    [[nodiscard]] const Patient& patient(PatientId id) const;
    [[nodiscard]] const StudyScan& scan(ScanId id) const;
    [[nodiscard]] const StudyScan* find(ScanId id) const;
    [[nodiscard]] const StudyScan* find(Uid scan) const;
    [[nodiscard]] const NamedGrading& grading(ScanId scan, GradingId id) const;
    /// One eye's scans by date, the undated last.
    [[nodiscard]] std::vector<ScanId> visits(PatientId patient, Eye eye) const;
    [[nodiscard]] RatePlan rate_plan() const;
    [[nodiscard]] AgreementPlan agreement_plan() const;
    [[nodiscard]] CohortPlan cohort_plan() const;

    /// Null if there is none.
    [[nodiscard]] const Protocol* protocol() const;
    [[nodiscard]] const std::optional<Package>& package() const { return data_.package; }
    /// While it is, a person's change to anything but the analysis plan throws InputError.
    [[nodiscard]] bool is_locked() const;
    /// The version of the rules that its numbers were measured by: the lock's, or the program's.
    [[nodiscard]] std::string_view numbers_rules() const;
    /// What the grading is measured with: the scan's, or for a signed one the scale of that time.
    [[nodiscard]] const ScanInfo& info_of(ScanId scan, GradingId id) const;

    // What loads on demand. Each throws InputError if its file is damaged or has gone.

    /// The measurements without their map, for lists and tables: a study file has them ready.
    [[nodiscard]] const Measurements& numbers(ScanId scan, GradingId id) const;
    /// What `add_sectors` gives, likewise.
    [[nodiscard]] std::vector<Field> sector_fields(ScanId scan, GradingId id) const;
    /// With the map. The reference also ends once 256 other gradings' have been asked for.
    [[nodiscard]] const Measurements& measurements(ScanId scan, GradingId id) const;
    /// Lines and map. The reference also ends once 12 other gradings' have been asked for.
    [[nodiscard]] const Grading& content(ScanId scan, GradingId id) const;
    [[nodiscard]] std::shared_ptr<const std::vector<std::uint8_t>> bytes_of(const Part& part) const;

    // Whether those can answer now; if not, they have been asked for. Only a study whose
    // `PartSource` has to wait, which is a large one in the page, ever says no.

    [[nodiscard]] bool fetch_numbers(ScanId scan, GradingId id) const;  ///< The first three.
    [[nodiscard]] bool fetch_content(ScanId scan, GradingId id) const;
    [[nodiscard]] bool fetch(const Part& part) const;

    // Saving, and who is at work.

    /// Grows with every change.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// The revision of a person's last change that is still open. Analysing is no such change.
    [[nodiscard]] std::uint64_t last_work() const { return last_work_; }
    [[nodiscard]] bool has_unsaved_work() const { return last_work_ > saved_revision_; }
    /// A file holds the study as it was at that revision, or as it is now.
    void mark_saved(std::uint64_t revision) { saved_revision_ = revision; }
    void mark_saved() { mark_saved(revision_); }

    void set_reader(std::string name);
    [[nodiscard]] const std::string& reader() const { return reader_; }

    // Scans and patients.

    /// It joins a patient only if their identities show that they are the same person, also where
    /// the study was saved without them.
    ScanId add_scan(ScanInfo as_read);
    /// Call it once all B-scans are read. A study holds no content twice, so the scan may become
    /// one with another, with the work of both; this returns the id that is left. That is `id` if
    /// the other `awaits_files`. Otherwise `id` was a duplicate, and goes with its partial
    /// gradings.
    ScanId set_fingerprint(ScanId id, const std::string& fingerprint);
    void note_images_found(ScanId id);
    /// Keeps a coarse pattern of the infrared image's vessels, by which visits are aligned and
    /// other eyes told apart. Give it for every scan that `lacks_vessels`, before saving.
    void set_fundus(ScanId id, const Image& fundus);
    [[nodiscard]] bool lacks_vessels(ScanId id) const;
    /// With its part of the log. The plan goes with the last scan.
    void remove_scan(ScanId id);

    /// A preset stays one while any of its values does. Throws InputError for values that
    /// `with_entered_values` refuses, and then changes nothing.
    void set_entered_values(ScanId id, EnteredValues entered);
    void set_visit(ScanId id, const TrialVisit& visit);

    /// Moves a scan to another patient, or with none to a new one. Returns the patient.
    PatientId regroup(ScanId id, std::optional<PatientId> patient);
    /// For a manifest: the scan is of the patient so called, who is added if need be.
    PatientId assign_patient(ScanId id, const std::string& name);
    /// Throws InputError if another patient is called that.
    void set_label(PatientId id, const std::string& label);

    // Examinations and fundus pictures.

    /// One that the scan has already only gets its picture back, and stays where it lies.
    Uid attach(ScanId id, const Overlay& overlay, const Registration& registration);
    /// With no registration, it is taken off the scan.
    void place_attachment(ScanId id, Uid attachment,
                          const std::optional<Registration>& registration);

    // The analysis plan.

    /// Throws InputError for a noise band out of range, or a measure that cannot be followed.
    void set_rate_plan(const RatePlan& plan);
    void set_agreement_plan(const AgreementPlan& plan);
    /// Throws InputError for a trial that makes no sense.
    void set_cohort_plan(const CohortPlan& plan);
    /// With a reason, which may be empty, the visit is left out of rates; with none it counts.
    void set_left_out(ScanId id, const std::optional<std::string>& reason);
    /// Makes it its eye's baseline, or leaves that to the dates again.
    void set_baseline(ScanId id, bool is_baseline);
    /// With none, the vessels decide again.
    void align_by_hand(ScanId id, const std::optional<Alignment>& alignment);
    /// Remembers what comparing the vessels gave. It is a measurement, and is not logged.
    void note_vessel_fit(ScanId id, const Alignment& fit);

    // Gradings by the program. Those that take one throw InputError if it is not of the scan's
    // size.

    /// Whether a result takes the record from another method's. It never does from a person's work.
    enum class Takes : std::uint8_t { vacant_record, record_from_method };

    /// A method's result, or the file's lines where those were asked for as the result. A scan has
    /// one for each method and model: this replaces one made at another scale, under the same id,
    /// and otherwise the earlier stays. Returns the one that stands.
    GradingId add_result(ScanId scan, Grading grading, Takes takes = Takes::vacant_record);
    /// The same in steps: a partial grading, which changes nothing until it is finished.
    GradingId begin_result(ScanId scan, Grading blank);
    void fill_result(ScanId scan, GradingId partial, const std::function<void(Grading&)>& fill);
    GradingId finish_result(ScanId scan, GradingId partial, Takes takes = Takes::vacant_record);
    /// Takes away a partial grading, or a reader's that is not yet kept. Others stay.
    void discard(ScanId scan, GradingId id);
    /// Whether it is a method's result from before the scale was changed, and should be made again.
    [[nodiscard]] bool is_stale(ScanId scan, GradingId id) const;
    /// Lines that came with the scan. They are not added twice, and count only if they are chosen.
    GradingId add_stored_lines(ScanId scan, Grading grading);

    // Gradings by people. `Editor` corrects them, and readers.hpp says who may do what.

    /// Another program's work. It counts only if it is chosen.
    GradingId import_grading(ScanId scan, Grading grading, const std::string& name);
    /// A copy of the reader's, which measures as its original does. It is kept from its first
    /// change or its signing on.
    GradingId begin_copy(ScanId scan, GradingId original, bool masked = false);
    /// Likewise, without lines or EZ. B-scans that the file lacks are ungradable, if `pixels`
    /// tells.
    GradingId begin_blank(ScanId scan, const ScanPixels* pixels, bool masked = false);
    /// Freezes the grading. One that is not the reader's is accepted as it is, in a copy. Returns
    /// the signed grading. Like the next three, it throws any obstacle as an InputError.
    ///
    /// Correcting or signing makes the reader's grading the one of record, unless that is disputed
    /// or is another person's from which this was not copied. A masked one waits for its signing,
    /// and then disputes another person's. An empty blank is signed only `even_without_ez`.
    GradingId sign_off(ScanId scan, GradingId id, bool even_without_ez = false);
    void review(ScanId scan, GradingId id, bool approved, std::string comment);
    /// If it was the one of record, its parent becomes that, or else a method's result.
    void delete_grading(ScanId scan, GradingId id);
    void choose_record(ScanId scan, GradingId id);
    void rename_grading(ScanId scan, GradingId id, const std::string& name);

    // A trial. Each throws any obstacle as an InputError; the folder trial/ has the rest.

    void set_protocol(const std::optional<Protocol>& protocol);
    void set_waiver(ScanId id, const Waiver& waiver);
    void note_package(const std::string& summary);
    /// Makes two readings final if they are within the tolerance. False while they are being
    /// fetched.
    [[nodiscard]] bool apply_rule(ScanId id);
    /// Makes a reading final, or signs any other grading and makes it so. Returns the final one.
    GradingId adjudicate(ScanId scan, GradingId id, const std::string& comment);
    /// `table` is what report/trial makes of the study now.
    void lock(std::string table);
    void unlock(const std::string& reason);

    /// A union by id, which gives the same study in any order and any number of times. What one
    /// copy changed after the other replaces it; `disputes` lists what they changed apart. Returns
    /// the id here of each of the other's scans. Work that is `unsaved` is so here too.
    ///
    /// Of a masked package, only its reader's gradings are taken, each to its scan; one that has no
    /// scan here has no id. Throws InputError, and changes nothing, if it would change what is
    /// locked.
    std::vector<ScanId> merge(Study other, bool unsaved = false);
    /// For results that were made apart, of scans that are here: patients keep their pseudonyms.
    std::vector<ScanId> merge_results(Study other);

private:
    friend class Editor;
    friend class StudyChanges;

    StudyData data_;
    std::vector<Patient> patients_;
    std::string reader_;
    bool reader_is_masked_ = false;
    std::uint32_t last_id_ = 0;
    Order last_order_ = 0;
    std::uint64_t revision_ = 0;
    std::uint64_t last_work_ = 0;
    std::uint64_t saved_revision_ = 0;
    /// Whose content and maps are unpacked, the last used last.
    mutable std::deque<std::weak_ptr<GradingCache>> unpacked_contents_;
    mutable std::deque<std::weak_ptr<GradingCache>> unpacked_maps_;
};

}  // namespace ezmap
