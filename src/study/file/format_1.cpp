// Format 1 had no ids, so they are derived from what a file holds. Two files that hold the same
// work then agree on them, and a later file's log says what it replaces of an earlier one.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/common/text.hpp"
#include "formats/npy.hpp"
#include "scan/json_fields.hpp"
#include "scan/scan_json.hpp"
#include "study/changes/changes.hpp"
#include "study/file/manifest.hpp"
#include "study/fingerprint.hpp"
#include "study/grading_files.hpp"
#include "study/identity.hpp"
#include "study/parts.hpp"

namespace ezmap {
namespace {

using nlohmann::json;
using Kind = GradingOrigin::Kind;
using Topic = AuditEntry::Topic;
using Entries = std::vector<AuditEntry*>;

Order order_at(std::int64_t time_s) {
    return std::clamp<std::int64_t>(time_s, 0, std::int64_t{1} << 38) * 1'000'000;
}

/// Where a grading's three arrays are.
struct Arrays {
    std::string stem;
    int bscans = 0;
    int width = 0;
    bool has_probability = false;
    std::set<int> without_probability;

    [[nodiscard]] Grading read(const ReadMember& read_member) const {
        const auto take = [&](const std::string& path, const std::vector<std::int64_t>& shape,
                              float most) {
            NpyArray array = read_npy(*memory_source(read_member(path)));
            const auto impossible = [&](float value) {
                return shape.size() == 3 ? std::abs(value) > most : !(value >= 0 && value <= most);
            };
            if (array.shape != shape || std::ranges::any_of(array.values, impossible)) {
                refuse_damaged_study(path + " does not fit its scan");
            }
            return std::move(array.values);
        };
        const std::vector<float> ez = take(stem + ".ez.npy", {bscans, width}, 3);
        Grading grading(bscans, width, EzState::absent);
        set_states(grading, ez);
        set_lines(grading, take(stem + ".lines.npy", {bscans, all_lines.size(), width}, 1e6));
        if (!has_probability) return grading;
        const std::vector<float> values = take(stem + ".probability.npy", {bscans, width}, 255);
        for (int bscan = 0; bscan < bscans; ++bscan) {
            if (without_probability.contains(bscan)) continue;
            const auto row = values.begin() + bscan * width;
            grading.bscans[bscan].ez_probability.assign(row, row + width);
        }
        return grading;
    }
};

struct PartsOfFormat1 final : PartSource {
    [[nodiscard]] Bytes read(const std::string& member) const override {
        return pack_changes(arrays.at(member).read(read_member), nullptr);
    }

    ReadMember read_member;
    std::map<std::string, Arrays> arrays;
};

/// Each entry replaces the one before it.
void chain(const Entries& entries) {
    for (std::size_t i = 1; i < entries.size(); ++i) entries[i]->replaces = {entries[i - 1]->uid};
}

/// The entries that made a person's grading what it is; none if the log does not tell.
Entries history_of(const NamedGrading& grading, const StudyScan& scan, const Entries& log) {
    constexpr std::string_view renamed = "Renamed from ";
    const auto is_numbered_twin = [&](const NamedGrading& other) {
        // Merging numbered a grading's name, but not its entries.
        return other.kept.name.starts_with(grading.kept.name + " ") &&
               std::ranges::none_of(
                   log, [&](const AuditEntry* entry) { return entry->grading == other.kept.name; });
    };
    if (std::ranges::any_of(scan.gradings, is_numbered_twin)) return {};
    const GradingRecord& record = grading.record;
    Entries history;
    std::string name = grading.kept.name;
    for (std::size_t index = log.size(); index-- > 0;) {
        AuditEntry& entry = *log[index];
        if (entry.grading != name || entry.what.ends_with("on review")) continue;
        if (entry.what == "Deleted") break;
        if (entry.what.starts_with(renamed)) {
            name = entry.what.substr(renamed.size());
        } else {
            history.push_back(&entry);
        }
    }
    std::ranges::reverse(history);
    if (history.empty()) return {};
    const std::int64_t last_s = (record.signed_off ? *record.signed_off : record.made).time_s;
    const bool fits =
        std::abs(order_at(history.back()->by.time_s) - order_at(last_s)) <= order_at(1);
    return fits && (history.back()->what == "Signed off") == record.signed_off.has_value()
               ? history
               : Entries();
}

class Migration {
public:
    Migration(const json& manifest, const ReadMember& read, bool can_read_again)
        : manifest_(manifest), can_read_again_(can_read_again) {
        source_->read_member = read;
    }

    StudyData run() {
        for (const json& entry : manifest_.at("patients")) add_patient(entry);
        for (const json& entry : manifest_.at("scans")) add_scan(entry);
        read_log();
        for (std::size_t index = 0; index < scans_.size(); ++index) {
            complete(scans_[index], manifest_.at("scans").at(index));
        }
        data_.scans = std::move(scans_);
        data_.log.insert(data_.log.end(), added_entries_.begin(), added_entries_.end());
        std::ranges::stable_sort(data_.log, {}, &AuditEntry::order);
        if (can_read_again_) data_.files.push_back({source_, std::move(parts_in_file_)});
        return std::move(data_);
    }

private:
    Person& person(Uid uid) {
        const auto found = std::ranges::find(data_.people, uid, &Person::uid);
        return found != data_.people.end() ? *found : data_.people.emplace_back(Person{.uid = uid});
    }

    void add_patient(const json& entry) {
        const std::size_t number = patients_.size() + 1;
        require_number(entry.at("id").get<std::uint32_t>(), number, number);
        const auto pseudonym = entry.at("pseudonym").get<std::string>();
        // An autosave's patient has none.
        patients_.push_back(pseudonym.empty() ? Uid{} : person_uid(pseudonym));
        if (pseudonym.empty()) return;
        Person& added = person(patients_.back());
        added.pseudonym = pseudonym;
        const auto given = entry.at("label").get<std::string>();
        if (given.empty()) return;
        // Two patients could have one label, which would now make them one.
        const int count = ++label_counts_[lower_case(given)];
        const std::string label = count == 1 ? given : fmt::format("{} ({})", given, pseudonym);
        added.label = {{label, uid_from({"label", pseudonym, label})}};
    }

    void add_scan(const json& entry) {
        StudyScan& scan =
            scans_.emplace_back(StudyScan{.awaits_images = true, .awaits_files = true});
        require_number(entry.at("id").get<std::uint32_t>(), scans_.size(), scans_.size());
        scan.id = static_cast<ScanId>(scans_.size());
        scan.kept.since = static_cast<Order>(scans_.size());
        entry.at("fingerprint").get_to(scan.fingerprint);
        require_sound(entry.at("info").get_to(scan.as_read));
        with_entered_values(scan.as_read, entry.at("entered").get_to(scan.entered));
        scan.uid = scan_uid(scan.fingerprint, scan.as_read);
    }

    void read_log() {
        std::map<Uid, int> repeats;
        Order last = 0;
        for (const json& in : manifest_.at("audit")) {
            const auto number = in.at("scan").get<std::uint32_t>();
            require_number(number, 0, scans_.size());
            AuditEntry entry{in.at("by").get<Signature>(), ScanId{number},
                             in.at("grading").get<std::string>(), in.at("what").get<std::string>()};
            const Uid alike =
                uid_from({std::to_string(entry.by.time_s), entry.by.reader, entry.grading,
                          entry.what, number == 0 ? "" : text_of(scans_[number - 1].uid)});
            entry.uid = uid_from({text_of(alike), std::to_string(repeats[alike]++)});
            const Order order = order_at(entry.by.time_s);
            entry.order = last = last / order_at(1) == order / order_at(1) ? last + 1 : order;
            if (!entry.grading.empty()) entry.topic = Topic::grading;
            data_.log.push_back(std::move(entry));
        }
        for (AuditEntry& entry : data_.log) log_of_[entry.scan].push_back(&entry);
    }

    /// The value that the last entry of a kind set. False if there is no such entry.
    template <typename T>
    bool follow_log(Versions<T>& versions, const T& value, const StudyScan& scan,
                    std::string_view beginning) {
        Entries entries = log_of_[scan.id];
        std::erase_if(entries,
                      [&](const AuditEntry* each) { return !each->what.starts_with(beginning); });
        chain(entries);
        if (!entries.empty()) versions = {{value, entries.back()->uid, entries.back()->order}};
        return !entries.empty();
    }

    void complete(StudyScan& scan, const json& entry) {
        const auto number = entry.at("patient").get<std::uint32_t>();
        require_number(number, 1, patients_.size());
        const Uid patient = patients_[number - 1];
        Person& own = person(scan.uid);
        own.since = scan.kept.since;
        own.pseudonym = pseudonym_for(scan.fingerprint);
        if (const std::string key = identity_key(scan.as_read); !key.empty()) own.keys.insert(key);
        if (patient != Uid{} &&
            !follow_log(scan.kept.moved_to, patient, scan, "Moved to patient")) {
            own.same_as.insert(patient);
        }

        const std::string entered = entered_text(scan.entered);
        if (!follow_log(scan.kept.entered, scan.entered, scan, "Entered ") &&
            scan.entered != EnteredValues{}) {
            scan.kept.entered = {{scan.entered, uid_from({text_of(scan.uid), entered})}};
        }
        if (const json& in = entry.at("alignment"); !in.is_null()) add_alignment(scan, in);
        read_gradings(scan, entry.at("gradings"));
        if (scan.gradings.empty()) return;
        const auto shown = entry.at("shown").get<std::uint32_t>();
        const std::size_t chosen = shown >= 1 && shown <= scan.gradings.size() ? shown - 1 : 0;
        give_ids(scan, chosen);
        make_record(scan, scan.gradings[chosen]);
    }

    void add_alignment(StudyScan& scan, const json& in) {
        const auto baseline = in.at("baseline").get<std::uint32_t>();
        require_number(baseline, 1, scans_.size());
        const std::optional alignment = Alignment{
            scans_[baseline - 1].uid, in.at("baseline_from_scan").get<Affine>(),
            in.at("basis").get<Alignment::Basis>(), in.at("fit").get<std::optional<double>>()};
        if (alignment->basis != Alignment::Basis::manual) {
            scan.vessel_fits = {*alignment};
        } else if (!follow_log(scan.kept.aligned_by_hand, alignment, scan, "Aligned by hand")) {
            scan.kept.aligned_by_hand = {{alignment, uid_from({text_of(scan.uid), in.dump()})}};
        }
    }

    void read_gradings(StudyScan& scan, const json& entries) {
        struct Base {
            std::shared_ptr<const Grading> content;
            Part part;
        };
        std::map<std::string, Base> bases;
        std::set<std::string> parents;
        for (const json& in : entries) parents.insert(in.at("based_on").get<std::string>());
        for (const json& in : entries) {
            NamedGrading& grading = scan.gradings.emplace_back();
            describe(grading, in);
            grading.kept.since = static_cast<Order>(scan.gradings.size());
            grading.made_with = scan.entered;
            require_near(grading.kept.fovea, scan.as_read);
            const Arrays arrays{fmt::format("gradings/{}/{}", static_cast<std::uint32_t>(scan.id),
                                            scan.gradings.size()),
                                scan.as_read.bscans, scan.as_read.width,
                                in.at("has_probability").get<bool>(),
                                in.at("bscans_without_probability").get<std::set<int>>()};
            Grading content = arrays.read(source_->read_member);
            Part whole = part_of(pack_changes(content, nullptr));
            if (can_read_again_) {
                whole.bytes.reset();
                source_->arrays.emplace(member_of(whole.hash), arrays);
                parts_in_file_.insert(whole.hash);
            }
            // Until `give_ids` knows better.
            grading.uid = is_by_person(grading)
                              ? uid_from({grading.record.made.reader, text_of(whole.hash),
                                          std::to_string(grading.record.made.time_s)})
                              : program_grading_uid(grading.origin, whole);
            Base base = bases[grading.kept.parent_name];
            grading.kept.base = base.part;
            grading.kept.changes =
                base.content ? part_of(pack_changes(content, base.content.get())) : whole;
            if (!parents.contains(grading.kept.name) || grading.kept.name.empty()) continue;
            if (!base.content) base = {std::make_shared<const Grading>(std::move(content)), whole};
            bases[grading.kept.name] = base;
        }
    }

    static void describe(NamedGrading& grading, const json& in) {
        in.at("name").get_to(grading.kept.name);
        in.at("based_on").get_to(grading.kept.parent_name);
        in.at("fovea").get_to(grading.kept.fovea);
        in.at("origin").get_to(grading.origin);
        in.at("made").get_to(grading.record.made);
        in.at("masked").get_to(grading.record.masked);
        in.at("signed_off").get_to(grading.record.signed_off);
        if (auto review = in.at("review").get<std::optional<Review>>()) {
            review->order = order_at(review->by.time_s);
            grading.record.reviews = {*review};
        }
    }

    void give_ids(StudyScan& scan, std::size_t shown) {
        const Entries& log = log_of_[scan.id];
        std::set<Uid> taken;
        const auto give = [&](NamedGrading& grading) {
            grading.kept.change = grading.uid;
            if (is_by_person(grading)) {
                if (grading.record.signed_off) {
                    grading.kept.change = uid_from({"signed", text_of(grading.uid)});
                }
                if (const Entries history = history_of(grading, scan, log); !history.empty()) {
                    chain(history);
                    grading.uid = history.front()->uid;
                    grading.kept.change = history.back()->uid;
                }
            }
            // Of a method's runs, the shown or else the last is its result. The others stay too.
            while (!taken.insert(grading.uid).second) {
                grading.uid = grading.kept.change =
                    uid_from({text_of(grading.uid), text_of(grading.kept.changes.hash)});
                grading.kept.outdated = grading.origin.kind == Kind::model;
            }
            for (AuditEntry* entry : log) {
                if (entry->grading != grading.kept.name) continue;
                entry->subject = grading.uid;
                if (entry->what.starts_with("Renamed")) grading.kept.named = entry->order;
            }
        };
        give(scan.gradings[shown]);
        for (std::size_t index = scan.gradings.size(); index-- > 0;) {
            if (index != shown) give(scan.gradings[index]);
        }
        for (NamedGrading& grading : scan.gradings) {
            for (const NamedGrading& other : scan.gradings) {
                if (&other != &grading && other.kept.name == grading.kept.parent_name) {
                    grading.parent = other.uid;
                }
            }
        }
    }

    /// Whoever saved the file preferred the shown grading to the others in it.
    void make_record(StudyScan& scan, const NamedGrading& shown) {
        AuditEntry entry{.by = {.time_s = shown.record.made.time_s},
                         .scan = scan.id,
                         .grading = shown.kept.name,
                         .what = "Became the grading of record, as the one shown in format 1",
                         .new_value = shown.kept.name,
                         .topic = Topic::record,
                         .automatic = true,
                         .uid = first_record_uid(scan.uid, shown.uid)};
        entry.order = order_at(entry.by.time_s) + order_at(1) - 1;
        for (const NamedGrading& other : scan.gradings) {
            if (&other != &shown) entry.replaces.push_back(first_record_uid(scan.uid, other.uid));
        }
        std::ranges::sort(entry.replaces);
        scan.kept.record = {{shown.uid, entry.uid, entry.order, shown.origin.kind == Kind::model}};
        scan.kept.has_had_record = true;
        added_entries_.push_back(std::move(entry));
    }

    const json& manifest_;
    bool can_read_again_;
    std::shared_ptr<PartsOfFormat1> source_ = std::make_shared<PartsOfFormat1>();
    std::set<Uid> parts_in_file_;
    StudyData data_;
    std::vector<StudyScan> scans_;
    std::vector<Uid> patients_;
    std::map<std::string, int> label_counts_;
    std::map<ScanId, Entries> log_of_;
    std::vector<AuditEntry> added_entries_;
};

}  // namespace

StudyData read_format_1(const Bytes& manifest, const ReadMember& read, bool can_read_again) {
    return Migration(json::parse(manifest), read, can_read_again).run();
}

}  // namespace ezmap
