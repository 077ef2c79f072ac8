#include "study/file/manifest.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <map>

#include "formats/common/text.hpp"
#include "measure/quantities.hpp"
#include "scan/calendar.hpp"
#include "scan/json_fields.hpp"
#include "scan/scan_json.hpp"
#include "study/changes/changes.hpp"
#include "study/file/rules.hpp"
#include "study/file/seal.hpp"
#include "study/follow_up/followed.hpp"
#include "study/parts.hpp"
#include "study/study_file.hpp"
#include "study/trial/protocol_file.hpp"

namespace ezmap {

using nlohmann::json;

// NOLINTBEGIN(misc-use-internal-linkage, modernize-avoid-c-arrays): the library finds these by type
void to_json(json& out, Uid uid) { out = uid == Uid{} ? json() : json(text_of(uid)); }

void from_json(const json& in, Uid& uid) {
    std::uint64_t number = 0;
    if (!in.is_null()) {
        const auto& text = in.get_ref<const std::string&>();
        const char* end = text.data() + text.size();
        if (text.size() != 16 || std::from_chars(text.data(), end, number, 16).ptr != end) {
            refuse_damaged_study("an id cannot be read");
        }
    }
    uid = Uid{number};
}

void to_json(json& out, const Part& part) { out = part.hash; }
void from_json(const json& in, Part& part) { in.get_to(part.hash); }

constexpr std::array basis_names{"vessels", "fovea", "manual"};
void to_json(json& out, Alignment::Basis basis) {
    out = basis_names.at(static_cast<std::size_t>(basis));
}
void from_json(const json& in, Alignment::Basis& value) {
    value = in == "vessels"  ? Alignment::Basis::vessels
            : in == "manual" ? Alignment::Basis::manual
                             : Alignment::Basis::fovea;
}

NLOHMANN_JSON_SERIALIZE_ENUM(AuditEntry::Topic, {{AuditEntry::Topic::scan, "scan"},
                                                 {AuditEntry::Topic::grading, "grading"},
                                                 {AuditEntry::Topic::record, "record"},
                                                 {AuditEntry::Topic::patient, "patient"},
                                                 {AuditEntry::Topic::plan, "plan"},
                                                 {AuditEntry::Topic::trial, "trial"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Transform, {{Transform::none, "none"},
                                         {Transform::sqrt, "sqrt"},
                                         {Transform::log, "log"}})

template <typename T>
void to_json(json& out, const Version<T>& version) {
    out = {{"value", version.value},
           {"change", version.change},
           {"order", version.order},
           {"automatic", version.automatic}};
}

/// Bounded, so that it can be negated and counted on from.
Order order_in(const json& in) {
    const auto order = in.get<Order>();
    if (order < 0 || order > Order{1} << 60) refuse_damaged_study("it has an impossible time");
    return order;
}

template <typename T>
void from_json(const json& in, Version<T>& version) {
    version = {in.at("value").get<T>(), in.at("change").get<Uid>(), order_in(in.at("order")),
               in.at("automatic").get<bool>()};
}

EZMAP_JSON_FIELDS(Signature, reader, time_s)
EZMAP_JSON_FIELDS(Review, by, approved, comment, order)
EZMAP_JSON_FIELDS(Affine, x_axis, y_axis, origin)
EZMAP_JSON_FIELDS(Alignment, baseline, baseline_from_scan, basis, fit)
EZMAP_JSON_FIELDS(TrialVisit, name, arm)
EZMAP_JSON_FIELDS(NoiseBand, root_area_mm)
EZMAP_JSON_FIELDS(RatePlan, measure, noise, include_lower_bounds, own_bands, include_unconfirmed)
EZMAP_JSON_FIELDS(GradingsToCompare, methods, reference, quantity_key, include_lower_bounds)
EZMAP_JSON_FIELDS(AgreementPlan, gradings, percent, ensemble, log_axis)
EZMAP_JSON_FIELDS(ModelPlan, transform, by_group, control)
EZMAP_JSON_FIELDS(TrialPlan, slowing_percent, power_percent, years, every_months, visit_months,
                  drop_out_percent)
EZMAP_JSON_FIELDS(CohortPlan, model, trial, every_scale)
EZMAP_JSON_FIELDS(Person, uid, since, pseudonym, keys, same_as, label)
EZMAP_JSON_FIELDS(AuditEntry, by, grading, what, old_value, new_value, topic, subject, automatic,
                  uid, order, replaces)
EZMAP_JSON_FIELDS(Decision, grading, readings, rule, adjudicator, comment)
EZMAP_JSON_FIELDS(Waiver, reason, checks)
EZMAP_JSON_FIELDS(Lock, locked, reason, table, uid, order, by, program, rules)
EZMAP_JSON_FIELDS(Package, uid, reader)
EZMAP_JSON_FIELDS(GradingRecord, made, masked, from_package, unmasked, earlier_authors, untouched,
                  signed_off, reviews)
EZMAP_JSON_FIELDS(NamedGrading::Kept, change, since, name, named, parent_name, outdated, fovea,
                  base, changes, mean_of)
EZMAP_JSON_FIELDS(StudyScan::Kept, since, moved_to, entered, record, decision, waiver, visit,
                  left_out, is_baseline, aligned_by_hand, vessels, has_no_fundus, has_had_record)
// NOLINTEND(misc-use-internal-linkage, modernize-avoid-c-arrays)

namespace {

constexpr std::size_t values_per_path = 5;

/// Returns their offset and size.
json add_array(Bytes& arrays, std::span<const std::uint8_t> bytes) {
    arrays.insert(arrays.end(), bytes.begin(), bytes.end());
    return json::array({arrays.size() - bytes.size(), bytes.size()});
}

std::span<const std::uint8_t> array_at(const Bytes& arrays, const json& place) {
    const auto offset = place.at(0).get<std::uint32_t>();
    const auto size = place.at(1).get<std::uint32_t>();
    if (!fits(offset, size, arrays.size())) refuse_damaged_study("its arrays are too short");
    return std::span(arrays).subspan(offset, size);
}

// As text, a trial's positions would be most of its manifest, and of the time that it takes to
// open.
json describe_paths(const std::vector<BScanPath>& paths, Bytes& arrays) {
    std::vector<double> values;
    for (const BScanPath& path : paths) {
        values.insert(values.end(), {path.start_mm.x, path.start_mm.y, path.end_mm.x, path.end_mm.y,
                                     static_cast<double>(path.shape)});
    }
    return add_array(arrays, bytes_of(values));
}

std::vector<BScanPath> read_paths(std::span<const std::uint8_t> bytes) {
    std::vector<BScanPath> paths;
    std::array<double, values_per_path> v{};
    for (; bytes.size() >= sizeof v; bytes = bytes.subspan(sizeof v)) {
        std::memcpy(v.data(), bytes.data(), sizeof v);
        const int shape = (v[4] == 1 ? 1 : 0) + (v[4] == 2 ? 2 : 0);
        paths.push_back({{v[0], v[1]}, {v[2], v[3]}, static_cast<BScanPath::Shape>(shape)});
    }
    return paths;
}

json describe_numbers(const GradingCache& cache, Bytes& arrays) {
    const bool has_room = arrays.size() + cache.packed_map.size() < most_study_member_bytes / 2;
    if (!cache.numbers || cache.is_being_made || !has_room) return {};
    const Measurements& numbers = *cache.numbers;
    json values = json::object();
    for (const Quantity& quantity : all_quantities()) {
        if (const auto value = quantity.of(numbers)) values[std::string(quantity.key)] = *value;
    }
    json lower_bounds = json::array();
    for (const Measurements::Value field : numbers.lower_bounds) {
        lower_bounds.push_back(std::ranges::find(all_quantities(), field, &Quantity::field)->key);
    }
    json flags = json::array();
    for (const Flag flag : numbers.flags) flags.push_back(name_of(flag));
    return {{"values", std::move(values)},
            {"lower_bounds", std::move(lower_bounds)},
            {"flags", std::move(flags)},
            {"fovea", numbers.fovea},
            {"sectors", cache.sectors},
            {"map", add_array(arrays, cache.packed_map)},
            {"inner_layers", numbers.inner_layers}};
}

/// Whatever looks wrong is measured again.
std::shared_ptr<GradingCache> read_numbers(const json& in, const Bytes& arrays,
                                           const ScanInfo& info) {
    Measurements numbers;
    for (const auto& [key, value] : in.at("values").items()) {
        const Quantity* quantity = find_quantity(key);
        if (quantity == nullptr || !value.is_number()) return nullptr;
        quantity->set(numbers, value.get<double>());
    }
    for (const json& key : in.at("lower_bounds")) {
        const Quantity* quantity = find_quantity(key.get<std::string>());
        if (quantity == nullptr || quantity->field == nullptr) return nullptr;
        numbers.lower_bounds.push_back(quantity->field);
    }
    for (const json& name : in.at("flags")) {
        const std::optional<Flag> flag = flag_named(name.get<std::string>());
        if (!flag) return nullptr;
        numbers.flags.push_back(*flag);
    }
    require_near(in.at("fovea").get_to(numbers.fovea), info);
    in.at("inner_layers").get_to(numbers.inner_layers);
    const auto map = array_at(arrays, in.at("map"));
    if (!is_packed_map(map, info)) return nullptr;
    auto cache = std::make_shared<GradingCache>();
    cache->numbers = std::move(numbers);
    cache->packed_map.assign(map.begin(), map.end());
    in.at("sectors").get_to(cache->sectors);
    return cache;
}

json describe_scan(const StudyScan& scan, bool with_identities, bool with_numbers, Bytes& arrays) {
    ScanInfo info = with_identities ? scan.as_read : without_identity(scan.as_read);
    json out = scan.kept;
    out["uid"] = scan.uid;
    out["fingerprint"] = scan.fingerprint;
    out["paths"] = describe_paths(std::exchange(info.paths, {}), arrays);
    out["info"] = info;
    out["vessel_fits"] = scan.vessel_fits;
    json& gradings = out["gradings"] = json::array();
    for (const NamedGrading& grading : scan.gradings) {
        if (!grading.is_kept()) continue;
        json entry = grading.kept;
        entry.update(json(grading.record));
        entry["uid"] = grading.uid;
        entry["parent"] = grading.parent;
        entry["origin"] = grading.origin;
        entry["made_with"] = grading.made_with;
        entry["measured"] = with_numbers ? describe_numbers(*grading.cache, arrays) : json();
        gradings.push_back(std::move(entry));
    }
    return out;
}

json describe_attachments(const StudyScan& scan, bool with_pictures) {
    json out = json::array();
    for (const Attachment& each : scan.kept.attachments) {
        out.push_back({{"uid", each.uid},
                       {"examination", describe_examination(each.examination.get())},
                       {"picture", with_pictures ? each.picture : Part{}},
                       {"registration", each.registration}});
    }
    return out;
}

std::vector<Attachment> read_attachments(const json& scan) {
    std::vector<Attachment> attachments;
    for (const json& in : scan.value("attachments", json::array())) {
        const Attachment& added = attachments.emplace_back(Attachment{
            in.at("uid").get<Uid>(), read_examination(in.at("examination")),
            in.at("picture").get<Part>(), in.at("registration").get<Versions<Registration>>()});
        if (added.uid == Uid{} || added.registration.empty())
            refuse_damaged_study("an examination or picture lacks its id or place");
    }
    return attachments;
}

StudyScan read_scan(const json& in, const Bytes& arrays, bool numbers_hold) {
    StudyScan scan{.awaits_images = true, .awaits_files = true};
    in.get_to(scan.kept);
    in.at("uid").get_to(scan.uid);
    in.at("fingerprint").get_to(scan.fingerprint);
    in.at("info").get_to(scan.as_read);
    scan.as_read.paths = read_paths(array_at(arrays, in.at("paths")));
    require_sound(scan.as_read);
    for (const Version<EnteredValues>& entered : scan.kept.entered) {
        if (entered.value.date && !is_valid(*entered.value.date)) {
            refuse_damaged_study("a scan has an impossible date");
        }
    }
    in.at("vessel_fits").get_to(scan.vessel_fits);
    scan.kept.attachments = read_attachments(in);
    for (const json& entry : in.at("gradings")) {
        NamedGrading& grading = scan.gradings.emplace_back();
        entry.get_to(grading.kept);
        entry.get_to(grading.record);
        grading.kept.since = order_in(entry.at("since"));
        grading.kept.named = order_in(entry.at("named"));
        entry.at("uid").get_to(grading.uid);
        entry.at("parent").get_to(grading.parent);
        entry.at("origin").get_to(grading.origin);
        entry.at("made_with").get_to(grading.made_with);
        require_near(grading.kept.fovea, scan.as_read);
        if (grading.uid == Uid{} || !grading.is_kept() || !grading.kept.changes) {
            refuse_damaged_study("a grading lacks its id or content");
        }
        if (numbers_hold && !entry.at("measured").is_null()) {
            grading.cache = read_numbers(entry.at("measured"), arrays, scan.as_read);
        }
    }
    return scan;
}

void require_sound_plan(const StudyData& data) {
    for (const Version<RatePlan>& version : data.rate_plan) {
        if (!obstacle_to_plan(version.value).empty()) {
            refuse_damaged_study("its plan has an impossible measure or noise band");
        }
    }
}

}  // namespace

void require_number(std::size_t number, std::size_t least, std::size_t most) {
    if (number < least || number > most) refuse_damaged_study("its parts do not belong together");
}

void require_near(const std::optional<ScanPoint>& fovea, const ScanInfo& info) {
    if (fovea &&
        (std::abs(fovea->bscan) > 2 * info.bscans || std::abs(fovea->column) > 2 * info.width)) {
        refuse_damaged_study("a fovea lies far outside its scan");
    }
}

WrittenManifest manifest_of(const Study& study, const std::vector<ScanId>& scans,
                            bool with_identities, bool with_pictures) {
    const StudyData& data = study.data();
    json out{{"written_by", "EZMap " EZMAP_VERSION},
             {"rules", study.numbers_rules()},
             {"protocol", data.protocol},
             {"locks", data.locks},
             {"package", data.package},
             {"rate_plan", data.rate_plan},
             {"agreement_plan", data.agreement_plan},
             {"cohort_plan", data.cohort_plan},
             {"people", json::array()},
             {"scans", json::array()},
             {"audit", json::array()}};
    WrittenManifest manifest;
    std::map<ScanId, std::size_t> numbers{{ScanId{}, 0}};
    std::set<Uid> parts;
    std::set<PatientId> patients;
    std::set<Uid> people;
    for (const ScanId id : scans) {
        const StudyScan& scan = study.scan(id);
        numbers.emplace(id, numbers.size());
        patients.insert(scan.patient);
        people.insert(scan.uid);
        for (const Version<Uid>& move : scan.kept.moved_to) people.insert(move.value);
        out["scans"].push_back(
            describe_scan(scan, with_identities, !data.package, manifest.arrays));
        if (!scan.kept.attachments.empty())
            out["scans"].back()["attachments"] = describe_attachments(scan, with_pictures);
        const auto add_part = [&](const Part& part) {
            if (parts.insert(part.hash).second) manifest.parts.push_back(part);
        };
        for_each_part(scan, add_part, with_pictures);
    }
    for (const Person& person : data.people) {
        if (!patients.contains(person.patient) && !people.contains(person.uid)) continue;
        people.insert(person.uid);
        out["people"].push_back(person);
    }
    std::string link;
    for (const AuditEntry& entry : data.log) {
        const bool is_of_another =
            entry.topic == AuditEntry::Topic::patient && !people.contains(entry.subject);
        if (!numbers.contains(entry.scan) || is_of_another) continue;
        json& written = out["audit"].emplace_back(entry);
        written["scan"] = numbers.at(entry.scan);
        link = chained(link, entry, entry.scan == ScanId{} ? Uid{} : study.scan(entry.scan).uid);
        written["hash"] = link;
    }
    manifest.text =
        study_manifest_head() + out.dump(-1, ' ', false, json::error_handler_t::replace).substr(1);
    add_seal(manifest.text, manifest.arrays);
    return manifest;
}

StudyData read_manifest(const Bytes& manifest, const ReadMember& read) {
    const json in = json::parse(manifest);
    const Bytes arrays = read(std::string(study_arrays));
    StudyData data;
    in.at("rate_plan").get_to(data.rate_plan);
    in.at("agreement_plan").get_to(data.agreement_plan);
    if (in.contains("cohort_plan")) in.at("cohort_plan").get_to(data.cohort_plan);
    require_sound_plan(data);
    if (in.contains("locks")) {
        in.at("protocol").get_to(data.protocol);
        in.at("locks").get_to(data.locks);
        in.at("package").get_to(data.package);
    }
    const bool is_locked = !data.locks.empty() && data.locks.back().locked;
    const bool numbers_hold = is_locked || in.at("rules") == rules_version();
    std::set<Uid> people;
    for (const json& entry : in.at("people")) {
        Person& person = data.people.emplace_back(entry.get<Person>());
        person.since = order_in(entry.at("since"));
        require_number(people.insert(person.uid).second && person.uid != Uid{} ? 1 : 0, 1, 1);
    }
    for (const json& entry : in.at("scans")) {
        StudyScan& scan = data.scans.emplace_back(read_scan(entry, arrays, numbers_hold));
        scan.id = static_cast<ScanId>(data.scans.size());
        // Each has a person of its own, and the id by which its files will find it.
        require_number(people.erase(scan.uid), 1, 1);
        if (scan.uid != scan_uid(scan.fingerprint, scan.as_read)) {
            refuse_damaged_study("a scan's id does not fit its size and fingerprint");
        }
    }
    for (const json& entry : in.at("audit")) {
        AuditEntry& added = data.log.emplace_back(entry.get<AuditEntry>());
        added.order = order_in(entry.at("order"));
        const auto number = entry.at("scan").get<std::uint32_t>();
        require_number(number, 0, data.scans.size());
        added.scan = ScanId{number};
    }
    if ((in.contains("seal") || in.contains("locks")) && !seal_holds(as_text(manifest), arrays)) {
        note_edit(data, as_text(manifest));
    }
    return data;
}

}  // namespace ezmap
