// Reading a study. The operations that change one are in changes/.

#include "study/study.hpp"

#include <array>
#include <boost/algorithm/string/trim.hpp>

#include "measure/retina/sector_record.hpp"
#include "study/changes/changes.hpp"
#include "study/parts.hpp"
#include "study/trial/mean_reading.hpp"

namespace ezmap {
namespace {

constexpr std::size_t most_unpacked_contents = 12;
constexpr std::size_t most_unpacked_maps = 256;

/// Ids are handed out in order, so the lists of patients and scans are sorted by them.
template <typename List, typename Id>
auto* with_id(List& list, Id id) {
    const auto found = std::ranges::lower_bound(list, id, {}, [](const auto& x) { return x.id; });
    return found != list.end() && found->id == id ? &*found : nullptr;
}

template <typename List, typename Test>
auto* first_that(List& list, Test test) {
    const auto found = std::ranges::find_if(list, test);
    return found == list.end() ? nullptr : &*found;
}

/// Returns the cache that has now gone unused for too long, if there is one.
std::shared_ptr<GradingCache> note_use(std::deque<std::weak_ptr<GradingCache>>& used,
                                       const std::shared_ptr<GradingCache>& cache,
                                       std::size_t most) {
    if (!used.empty() && used.back().lock() == cache) return nullptr;
    std::erase_if(used, [&](const auto& each) { return each.expired() || each.lock() == cache; });
    used.push_back(cache);
    if (used.size() <= most) return nullptr;
    std::shared_ptr<GradingCache> oldest = used.front().lock();
    used.pop_front();
    return oldest;
}

/// The two readings whose mean it is; none for any other grading.
std::vector<GradingId> averaged(const StudyScan& scan, const NamedGrading& grading) {
    std::vector<GradingId> ids;
    for (const Uid uid : grading.kept.mean_of) {
        const NamedGrading* reading = scan.find(uid);
        if (reading && reading->kept.mean_of.empty()) ids.push_back(reading->id);
    }
    return ids.size() == 2 ? ids : std::vector<GradingId>();
}

}  // namespace

std::string_view name_of(GradingStatus status) {
    constexpr std::array names{"draft", "signed", "approved", "returned", "superseded"};
    return names.at(static_cast<std::size_t>(status));
}

const NamedGrading* StudyScan::find(GradingId grading) const {
    return first_that(gradings, [&](const NamedGrading& each) { return each.id == grading; });
}

const NamedGrading* StudyScan::find(Uid grading) const {
    return first_that(gradings, [&](const NamedGrading& each) { return each.uid == grading; });
}

const NamedGrading* StudyScan::find(const std::string& name) const {
    return first_that(gradings, [&](const NamedGrading& each) { return each.record.name == name; });
}

const NamedGrading* StudyScan::held_back() const {
    const bool is_held =
        no_record == NoRecord::returned || no_record == NoRecord::signed_at_other_scale;
    return is_held ? find(value_of(kept.record)) : nullptr;
}

Study::Study(StudyData data) : data_(std::move(data)) {
    StudyChanges changes(*this);
    if (!data_.scans.empty()) last_id_ = static_cast<std::uint32_t>(data_.scans.back().id);
    for (Person& person : data_.people) {
        person.id = changes.next_id<PatientId>();
        last_order_ = std::max(last_order_, person.since);
    }
    for (const AuditEntry& entry : data_.log) last_order_ = std::max(last_order_, entry.order);
    for (StudyScan& scan : data_.scans) {
        for (NamedGrading& grading : scan.gradings) {
            grading.id = changes.next_id<GradingId>();
            grading.revision = ++revision_;
            if (!grading.cache) grading.cache = std::make_shared<GradingCache>();
            last_order_ = std::max(last_order_, grading.kept.since);
        }
        changes.settle_values(scan);
        changes.settle(scan);
    }
    changes.group_patients();
}

const Patient& Study::patient(PatientId id) const { return required(with_id(patients_, id)); }
const StudyScan& Study::scan(ScanId id) const { return required(find(id)); }
const StudyScan* Study::find(ScanId id) const { return with_id(data_.scans, id); }

const StudyScan* Study::find(Uid scan) const {
    return first_that(data_.scans, [&](const StudyScan& each) { return each.uid == scan; });
}

const NamedGrading& Study::grading(ScanId scan, GradingId id) const {
    return required(this->scan(scan).find(id));
}

std::vector<ScanId> Study::visits(PatientId patient, Eye eye) const {
    std::vector<ScanId> ids;
    for (const StudyScan& each : data_.scans) {
        if (each.patient == patient && each.info.eye == eye) ids.push_back(each.id);
    }
    std::ranges::sort(ids, {}, [this](ScanId id) {
        const StudyScan& each = scan(id);
        return std::tuple(each.info.date.value_or(Date{9999, 12, 31}), each.kept.since, each.uid);
    });
    return ids;
}

RatePlan Study::rate_plan() const { return value_of(data_.rate_plan); }
AgreementPlan Study::agreement_plan() const { return value_of(data_.agreement_plan); }
CohortPlan Study::cohort_plan() const { return value_of(data_.cohort_plan); }

const Protocol* Study::protocol() const {
    const auto& versions = data_.protocol;
    return !versions.empty() && versions.front().value ? &*versions.front().value : nullptr;
}

bool Study::is_locked() const { return !data_.locks.empty() && data_.locks.back().locked; }

const ScanInfo& Study::info_of(ScanId scan, GradingId id) const {
    const StudyScan& owner = this->scan(scan);
    const NamedGrading& named = grading(scan, id);
    if (!named.record.signed_at_other_scale) return owner.info;
    EnteredValues as_signed = named.made_with;
    as_signed.eye = owner.entered.eye;
    as_signed.date = owner.entered.date;
    named.cache->as_signed = with_entered_values(owner.as_read, as_signed);
    return *named.cache->as_signed;
}

const Grading& Study::content(ScanId scan, GradingId id) const {
    const NamedGrading& named = grading(scan, id);
    GradingCache& cache = *named.cache;
    if (!cache.content) {
        const ScanInfo& info = this->scan(scan).info;
        Grading unpacked(info.bscans, info.width, EzState::absent);
        if (named.kept.base) {
            apply_changes(unpacked, *bytes_of(named.kept.base));
            cache.base = std::make_shared<const Grading>(unpacked);
        }
        apply_changes(unpacked, *bytes_of(named.kept.changes));
        unpacked.origin = named.origin;
        unpacked.fovea = named.kept.fovea;
        cache.content = std::make_shared<Grading>(std::move(unpacked));
    }
    const auto unused = note_use(unpacked_contents_, named.cache, most_unpacked_contents);
    if (unused && !unused->is_being_made) {
        unused->content.reset();
        unused->base.reset();
    }
    return *cache.content;
}

const Measurements& Study::numbers(ScanId scan, GradingId id) const {
    GradingCache& cache = *grading(scan, id).cache;
    if (!cache.numbers) {
        Measurements measured = measure(info_of(scan, id), content(scan, id));
        cache.packed_map = pack_map(std::exchange(measured.map, {}));
        if (const auto both = averaged(this->scan(scan), grading(scan, id)); !both.empty()) {
            measured = with_mean_numbers(std::move(measured), numbers(scan, both[0]),
                                         numbers(scan, both[1]));
        }
        cache.numbers = std::move(measured);
    }
    return *cache.numbers;
}

const Measurements& Study::measurements(ScanId scan, GradingId id) const {
    const std::shared_ptr<GradingCache>& cache = grading(scan, id).cache;
    if (!cache->with_map) {
        cache->with_map = numbers(scan, id);
        cache->with_map->map = unpack_map(cache->packed_map, this->scan(scan).info);
    }
    if (const auto unused = note_use(unpacked_maps_, cache, most_unpacked_maps)) {
        unused->with_map.reset();
    }
    return *cache->with_map;
}

std::vector<Field> Study::sector_fields(ScanId scan, GradingId id) const {
    auto& values = grading(scan, id).cache->sectors;
    Record fields;
    if (values) {
        add_sectors(fields, std::nullopt);
        for (std::size_t i = 0; i < std::min(fields.size(), values->size()); ++i) {
            fields[i].value = number_value((*values)[i]);
        }
        return fields;
    }
    if (const auto both = averaged(this->scan(scan), grading(scan, id)); !both.empty()) {
        fields = sector_fields(scan, both[0]);
        const Record others = sector_fields(scan, both[1]);
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const double* a = std::get_if<double>(&fields[i].value);
            const double* b = std::get_if<double>(&others[i].value);
            fields[i].value = a && b ? Field::Value((*a + *b) / 2) : Field::Value();
        }
        std::ignore = numbers(scan, id);
    } else {
        const Measurements& measured = measurements(scan, id);
        add_sectors(fields, measure_sectors(info_of(scan, id), content(scan, id), measured));
    }
    values.emplace();
    for (const Field& field : fields) {
        const double* number = std::get_if<double>(&field.value);
        values->push_back(number ? std::optional(*number) : std::nullopt);
    }
    return fields;
}

std::shared_ptr<const Bytes> Study::bytes_of(const Part& part) const {
    return read_part(part, data_.files);
}

bool Study::fetch(const Part& part) const { return fetch_part(part, data_.files); }

bool Study::fetch_content(ScanId scan, GradingId id) const {
    const NamedGrading& named = grading(scan, id);
    if (named.cache->content) return true;
    const bool has_base = fetch(named.kept.base);
    return fetch(named.kept.changes) && has_base;
}

bool Study::fetch_numbers(ScanId scan, GradingId id) const {
    const GradingCache& cache = *grading(scan, id).cache;
    if (cache.numbers && cache.sectors) return true;
    bool at_hand = fetch_content(scan, id);
    for (const GradingId reading : averaged(this->scan(scan), grading(scan, id))) {
        at_hand = fetch_numbers(scan, reading) && at_hand;
    }
    return at_hand;
}

void Study::set_reader(std::string name) {
    reader_ = std::move(name);
    boost::trim(reader_);
    ++revision_;
}

}  // namespace ezmap
