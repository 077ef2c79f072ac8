#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "perimetry/registration.hpp"
#include "scan/entered_values.hpp"
#include "scan/grading.hpp"
#include "scan/scan.hpp"
#include "study/ids.hpp"
#include "study/plan.hpp"
#include "study/trial/protocol.hpp"

// What a study holds. Only `Study` changes any of it.
namespace ezmap {

/// Sorts things as they were made, the same in every copy of a study: µs since 1970, and later
/// than all that the study held then.
using Order = std::int64_t;

/// Who did something, and when.
struct Signature {
    std::string reader;       ///< Empty if no name was given.
    std::int64_t time_s = 0;  ///< Since 1970, UTC.

    friend bool operator==(const Signature&, const Signature&) = default;
};

/// One line of the record of who changed what when. It holds no identity, though it may a label.
struct AuditEntry {
    enum class Topic : std::uint8_t { grading, record, scan, patient, plan, trial };

    Signature by;
    ScanId scan{};
    std::string grading;  ///< Its name at the time.
    std::string what;
    std::string old_value;  ///< Both are empty for a change that has no value, such as signing.
    std::string new_value;

    Topic topic = Topic::scan;
    Uid subject{};           ///< The grading or patient, for those topics.
    bool automatic = false;  ///< Done by the program, and so no unsaved work.
    Uid uid{};
    Order order = 0;
    std::vector<Uid> replaces;  ///< The changes whose values this one put an end to.
    /// The study's revision when it was made or restored here; 0 if it came from a study file.
    std::uint64_t made_at = 0;
};

/// A value, and the change that set it.
template <typename T>
struct Version {
    T value{};
    Uid change{};
    Order order = 0;
    bool automatic = false;
};

/// The values that no change has replaced: one, or several after merging copies that were changed
/// apart. A person's come first, and the latest of them first.
template <typename T>
using Versions = std::vector<Version<T>>;

/// Something large, known by a hash of its bytes. Without `bytes`, it is still in its file.
struct Part {
    Uid hash{};
    std::shared_ptr<const std::vector<std::uint8_t>> bytes;

    explicit operator bool() const { return hash != Uid{}; }
};

struct Review {
    Signature by;
    bool approved = false;
    std::string comment;
    Order order = 0;

    friend bool operator==(const Review&, const Review&) = default;
};

enum class GradingStatus : std::uint8_t { draft, signed_off, approved, returned, superseded };

/// "draft", "signed", "approved", "returned" or "superseded".
std::string_view name_of(GradingStatus status);

/// All that is known about a grading besides its lines and map.
struct GradingRecord {
    std::string name;      ///< Unique within its scan. It is for people; ids are for the program.
    std::string based_on;  ///< The present name of its parent, if it has one.
    /// Its author, and the time of the last change. An author who has a name never changes.
    Signature made;
    /// Made in a worklist, without leaving it, by a reader who was shown nobody's earlier work.
    bool masked = false;
    bool from_package = false;  ///< And so without its reader ever having the study.
    std::string unmasked;       ///< Why one that was begun in a worklist is not masked.
    /// Those who corrected what it was copied from, and whether its author only signed it.
    std::vector<Signature> earlier_authors;
    bool untouched = false;
    std::optional<Signature> signed_off;
    std::vector<Review> reviews;  ///< The latest last.
    /// Superseded by a copy that its author has signed since, or by a later run of its method.
    GradingStatus status = GradingStatus::draft;
    /// It keeps the numbers that were signed, which are then no longer the scan's.
    bool signed_at_other_scale = false;

    friend bool operator==(const GradingRecord&, const GradingRecord&) = default;
};

struct GradingCache;

/// `Study::content` has its lines and map.
struct NamedGrading {
    GradingId id{};
    Uid uid{};     ///< Names it within its scan.
    Uid parent{};  ///< The grading that it was copied from, which may have gone.
    GradingRecord record;
    GradingOrigin origin;
    /// The scan's entered values when a method made it, or when it was signed.
    EnteredValues made_with;
    /// While a method is still filling it in. It is then drawn, but neither edited nor saved.
    bool partial = false;
    /// Changes whenever its lines, map or measurements may have. Unique in the study.
    std::uint64_t revision = 0;

    struct Kept {
        Uid change{};  ///< That made it what it is. None while a reader has only begun it.
        Order since = 0;
        std::string name;  ///< Without the number that makes it unique.
        Order named = 0;
        std::string parent_name;
        bool outdated = false;
        std::optional<ScanPoint> fovea;
        Part base;  ///< What `changes` apply to; without it, to a blank.
        Part changes;
        std::vector<Uid> mean_of;  ///< Two readings, if it has the mean of their numbers.
    } kept;
    mutable std::shared_ptr<GradingCache> cache;

    /// Whether it is part of the study: neither partial, nor a copy that is as yet untouched.
    [[nodiscard]] bool is_kept() const { return kept.change != Uid{}; }
};

/// Where a visit lies on another of the same eye.
struct Alignment {
    /// `fovea` says that the vessels were compared, and do not match.
    enum class Basis : std::uint8_t { vessels, fovea, manual };

    Uid baseline{};
    /// Between the map spaces of the two scans as read, so that it outlasts an entered scale.
    Affine baseline_from_scan;
    Basis basis = Basis::fovea;
    std::optional<double> fit;  ///< How well the images agree there.

    friend bool operator==(const Alignment&, const Alignment&) = default;
};

struct Examination;

/// An examination, a fundus picture or both, laid on a scan. study/function/attachments.hpp has its
/// operations.
struct Attachment {
    Uid uid{};  ///< From its content.
    std::shared_ptr<const Examination> examination;
    Part picture;  ///< A JPEG. A file has it only if it was saved with images.
    Versions<Registration> registration;  ///< Never empty.
};

/// A scan's place in a trial, as a manifest gives it.
struct TrialVisit {
    std::string name;  ///< Such as "Month 6".
    std::string arm;

    friend bool operator==(const TrialVisit&, const TrialVisit&) = default;
};

/// What is final for a scan under a protocol. It holds while its readings stand.
struct Decision {
    Uid grading{};
    std::vector<Uid> readings;
    Uid rule{};  ///< From `rule_uid`; none if a person decided.
    std::string adjudicator;
    std::string comment;

    friend bool operator==(const Decision&, const Decision&) = default;
};

/// A person's word that a scan counts despite these checks.
struct Waiver {
    std::string reason;
    std::vector<std::string> checks;

    friend bool operator==(const Waiver&, const Waiver&) = default;
};

/// A locking or an unlocking.
struct Lock {
    bool locked = false;
    std::string reason;  ///< For unlocking.
    std::string table;   ///< The final table as it was locked, in lines of JSON.
    Uid uid{};
    Order order = 0;
    Signature by;
    std::string program;
    std::string rules;
};

/// What makes a study a masked package.
struct Package {
    Uid uid{};
    std::string reader;

    friend bool operator==(const Package&, const Package&) = default;
};

/// Why a scan that has been graded has no grading of record.
enum class NoRecord : std::uint8_t { other, returned, signed_at_other_scale, not_final, withheld };

struct Patient {
    PatientId id{};
    Uid uid{};
    std::string pseudonym;  ///< From the first scan's fingerprint; empty until that is known.
    std::string label;      ///< The user's own.

    /// What every list, message and export calls the patient.
    [[nodiscard]] const std::string& name() const { return label.empty() ? pseudonym : label; }

    friend bool operator==(const Patient&, const Patient&) = default;
};

/// Whom one scan's file says that it is of, or someone whom a user has added. A patient is all
/// those who share a key or a label, or are `same_as` each other.
struct Person {
    PatientId id{};
    PatientId patient{};
    Uid uid{};
    Order since = 0;
    std::string pseudonym;
    std::set<std::string> keys;  ///< From `identity_key`.
    std::set<Uid> same_as;
    Versions<std::string> label;
};

/// One visit of one eye. Its pixels are held elsewhere, by its id.
struct StudyScan {
    ScanId id{};
    Uid uid{};  ///< From its content, once it has a fingerprint.
    PatientId patient{};
    ScanInfo as_read;
    EnteredValues entered;
    ScanInfo info;            ///< `as_read` with `entered`: the one to show and measure.
    std::string fingerprint;  ///< Empty until every B-scan has been read.
    /// It came from a study file, and its images have not been read since.
    bool awaits_images = false;
    bool awaits_files = false;  ///< Likewise, but it stays set if the study file had the images.

    std::vector<NamedGrading> gradings;  ///< The oldest first.
    /// The one that counts, in tables and over time. It is never partial. None if the analysis has
    /// not ended or has failed, if `record_disputed`, or as `no_record` says.
    GradingId of_record{};
    NoRecord no_record = NoRecord::other;
    std::optional<Decision> decision;  ///< Under a protocol, nothing else makes a record.
    bool is_withheld =
        false;  ///< It fails the protocol's checks or is left out: see `withhold_failed`.
    bool record_disputed = false;   ///< Merged files disagree, until `choose_record`.
    bool entered_disputed = false;  ///< Likewise until `set_entered_values`; the latest are used.

    TrialVisit visit;
    std::optional<std::string> left_out;  ///< Of rates, by a person. Their reason may be empty.
    bool is_baseline = false;             ///< Chosen as its eye's; otherwise the earliest is.
    std::optional<Alignment> aligned_by_hand;
    std::vector<Alignment> vessel_fits;  ///< One for each baseline that it was compared with.

    std::uint64_t revision = 0;  ///< Changes with anything above.

    struct Kept {
        Order since = 0;
        Versions<Uid> moved_to;  ///< A person; without one, the person with the scan's own uid.
        Versions<EnteredValues> entered;
        Versions<Uid> record;
        Versions<Decision> decision;
        Versions<Waiver> waiver;
        Versions<TrialVisit> visit;
        Versions<std::optional<std::string>> left_out;
        Versions<bool> is_baseline;
        Versions<std::optional<Alignment>> aligned_by_hand;
        Part vessels;
        std::vector<Attachment> attachments;  ///< By uid.
        bool has_no_fundus = false;
        bool has_had_record = false;
    } kept;

    /// Each is null if there is none.
    [[nodiscard]] const NamedGrading* find(GradingId grading) const;
    [[nodiscard]] const NamedGrading* find(Uid grading) const;
    [[nodiscard]] const NamedGrading* find(const std::string& name) const;
    [[nodiscard]] const NamedGrading* grading_of_record() const { return find(of_record); }
    /// The one that would be of record, were it not returned or signed at another scale.
    [[nodiscard]] const NamedGrading* held_back() const;
};

inline bool same_size(const ScanInfo& a, const ScanInfo& b) {
    return a.bscans == b.bscans && a.width == b.width && a.height == b.height;
}

/// The parts that are still in an opened study file.
class PartSource {
public:
    virtual ~PartSource() = default;

    /// Whether `read` can answer now. If not, the member is being fetched: ask again later. One
    /// that cannot be fetched counts as at hand, and `read` then throws.
    [[nodiscard]] virtual bool fetch(const std::string& /*member*/) const { return true; }
    /// Throws InputError.
    [[nodiscard]] virtual std::vector<std::uint8_t> read(const std::string& member) const = 0;
};

/// All that a study file holds, from which a `Study` derives the rest.
struct StudyData {
    struct File {
        std::shared_ptr<const PartSource> source;
        std::set<Uid> parts;
    };

    std::vector<Person> people;
    std::vector<StudyScan> scans;  ///< By ascending id.
    std::vector<AuditEntry> log;   ///< By order.
    Versions<RatePlan> rate_plan;
    Versions<AgreementPlan> agreement_plan;
    Versions<CohortPlan> cohort_plan;
    std::vector<File> files;  ///< The last opened last.

    Versions<std::optional<Protocol>> protocol;
    std::vector<Lock> locks;  ///< By order.
    std::optional<Package> package;
};

}  // namespace ezmap
