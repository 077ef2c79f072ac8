#include "study/study_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "formats/limits.hpp"
#include "formats/npy.hpp"
#include "measure/retina/maps.hpp"
#include "scan/error.hpp"
#include "scan/json_fields.hpp"
#include "scan/scan_json.hpp"
#include "study/fingerprint.hpp"
#include "study/grading_files.hpp"

namespace ezmap {

// NOLINTBEGIN(misc-use-internal-linkage, modernize-avoid-c-arrays): the library's macros
// The library's own conversion of an enum would pass by the check on whole numbers.
void from_json(const nlohmann::json& json, PatientId& id) {
    id = PatientId{json.get<std::uint32_t>()};
}
void from_json(const nlohmann::json& json, ScanId& id) { id = ScanId{json.get<std::uint32_t>()}; }

NLOHMANN_JSON_SERIALIZE_ENUM(Alignment::Basis, {{Alignment::Basis::fovea, "fovea"},
                                                {Alignment::Basis::vessels, "vessels"},
                                                {Alignment::Basis::manual, "manual"}})
EZMAP_JSON_FIELDS(Signature, reader, time_s)
EZMAP_JSON_FIELDS(Review, by, approved, comment)
EZMAP_JSON_FIELDS(GradingRecord, name, based_on, made, masked, signed_off, review)
EZMAP_JSON_FIELDS(Affine, x_axis, y_axis, origin)
EZMAP_JSON_FIELDS(Alignment, baseline, baseline_from_scan, basis, fit)
EZMAP_JSON_FIELDS(Patient, id, pseudonym, label)
EZMAP_JSON_FIELDS(AuditEntry, by, scan, grading, what)
// NOLINTEND(misc-use-internal-linkage, modernize-avoid-c-arrays)

namespace {

using nlohmann::json;

constexpr std::size_t bytes_per_ascan = 2 + sizeof(float) * all_lines.size();

std::string member_stem(std::size_t scan, std::size_t grading) {
    return fmt::format("gradings/{}/{}", scan, grading);
}

std::vector<const NamedGrading*> finished_gradings(const StudyScan& scan) {
    std::vector<const NamedGrading*> gradings;
    for (const NamedGrading& grading : scan.gradings) {
        if (!grading.partial) gradings.push_back(&grading);
    }
    return gradings;
}

/// In the file, everything is numbered from 1 in its list's order; 0 names nothing.
template <typename Id>
class Numbers {
public:
    Id add(Id id) {
        return numbers_.emplace(id, static_cast<Id>(numbers_.size() + 1)).first->second;
    }
    [[nodiscard]] Id of(Id id) const { return numbers_.contains(id) ? numbers_.at(id) : Id{}; }

private:
    std::map<Id, Id> numbers_;
};

json describe_scan(const StudyScan& scan, const Numbers<ScanId>& scans, PatientId patient,
                   bool with_identities) {
    std::optional<Alignment> alignment = scan.alignment;
    if (alignment) alignment->baseline = scans.of(alignment->baseline);
    if (alignment && alignment->baseline == ScanId{}) alignment.reset();
    Numbers<GradingId> numbers;
    json gradings = json::array();
    for (const NamedGrading* named : finished_gradings(scan)) {
        json entry = named->record;
        entry["id"] = numbers.add(named->id);
        entry["origin"] = named->grading.origin;
        entry["fovea"] = named->grading.fovea;
        json& without = entry["bscans_without_probability"] = json::array();
        const auto& bscans = named->grading.bscans;
        for (std::size_t bscan = 0; bscan < bscans.size(); ++bscan) {
            if (bscans[bscan].ez_probability.empty()) without.push_back(bscan);
        }
        entry["has_probability"] = without.size() < bscans.size();
        if (without.size() == bscans.size()) without.clear();
        gradings.push_back(std::move(entry));
    }
    return {{"id", scans.of(scan.id)},
            {"patient", patient},
            {"fingerprint", scan.fingerprint},
            {"info", with_identities ? scan.as_read : without_identity(scan.as_read)},
            {"entered", scan.entered},
            {"alignment", alignment},
            {"shown", numbers.of(scan.shown)},
            {"gradings", std::move(gradings)}};
}

std::string manifest_of(const Study& study, const std::vector<ScanId>& ids, bool with_identities) {
    Numbers<ScanId> scans;
    std::set<PatientId> in_use;
    for (const ScanId id : ids) {
        scans.add(id);
        in_use.insert(study.scan(id).patient);
    }
    json manifest{{"version", study_format_version},
                  {"written_by", "EZMap " EZMAP_VERSION},
                  {"patients", json::array()},
                  {"scans", json::array()},
                  {"audit", json::array()}};
    Numbers<PatientId> patients;
    for (const PatientId id : in_use) {
        Patient patient = study.patient(id);
        patient.id = patients.add(id);
        manifest["patients"].push_back(patient);
    }
    for (const ScanId id : ids) {
        const StudyScan& scan = study.scan(id);
        manifest["scans"].push_back(
            describe_scan(scan, scans, patients.of(scan.patient), with_identities));
    }
    for (AuditEntry entry : study.audit()) {
        if (entry.scan != ScanId{} && scans.of(entry.scan) == ScanId{}) continue;
        entry.scan = scans.of(entry.scan);
        manifest["audit"].push_back(entry);
    }
    return manifest.dump(1, ' ', false, json::error_handler_t::replace);
}

std::optional<Bytes> probability_npy(const Grading& grading) {
    AScanMap<std::uint8_t> map(grading.bscan_count(), grading.width());
    bool any = false;
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        std::ranges::copy(grading.bscans[bscan].ez_probability, map.row(bscan).begin());
        any = any || !grading.bscans[bscan].ez_probability.empty();
    }
    return any ? std::optional(npy_bytes({map.bscans, map.width}, map.values)) : std::nullopt;
}

/// Frees the member, so that a large study is not held twice.
std::vector<float> take_array(StudyMembers& members, const std::string& path,
                              const std::vector<std::int64_t>& shape, float most) {
    auto member = members.extract(path);
    if (member.empty()) refuse_damaged_study(path + " is missing");
    NpyArray array = read_npy(*memory_source(std::move(member.mapped())));
    const auto impossible = [&](float value) {
        return shape.size() == 3 ? std::abs(value) > most : !(value >= 0 && value <= most);
    };
    if (array.shape != shape || std::ranges::any_of(array.values, impossible)) {
        refuse_damaged_study(path + " does not fit its scan");
    }
    return std::move(array.values);
}

Grading read_grading(const json& entry, StudyMembers& members, const std::string& stem,
                     const ScanInfo& info) {
    const std::vector<float> ez =
        take_array(members, stem + ".ez.npy", {info.bscans, info.width}, 3);
    Grading grading(info.bscans, info.width, EzState::absent);
    entry.at("origin").get_to(grading.origin);
    entry.at("fovea").get_to(grading.fovea);
    if (grading.fovea && (std::abs(grading.fovea->bscan) > 2 * info.bscans ||
                          std::abs(grading.fovea->column) > 2 * info.width)) {
        refuse_damaged_study("a fovea lies far outside its scan");
    }
    set_states(grading, ez);
    set_lines(grading, take_array(members, stem + ".lines.npy",
                                  {info.bscans, all_lines.size(), info.width}, 1e6));
    if (!entry.at("has_probability").get<bool>()) return grading;
    const std::vector<float> values =
        take_array(members, stem + ".probability.npy", {info.bscans, info.width}, 255);
    const auto without = entry.at("bscans_without_probability").get<std::set<int>>();
    for (int bscan = 0; bscan < info.bscans; ++bscan) {
        if (without.contains(bscan)) continue;
        const auto row = values.begin() + bscan * info.width;
        grading.bscans[bscan].ez_probability.assign(row, row + info.width);
    }
    return grading;
}

template <typename Id>
void require_number(Id id, std::size_t least, std::size_t most) {
    const auto number = static_cast<std::size_t>(id);
    if (number < least || number > most) refuse_damaged_study("its parts do not belong together");
}

Study read_parts(const json& manifest, StudyMembers& members) {
    auto patients = manifest.at("patients").get<std::vector<Patient>>();
    for (std::size_t i = 1; i <= patients.size(); ++i) require_number(patients[i - 1].id, i, i);
    const std::size_t scan_count = manifest.at("scans").size();
    std::vector<StudyScan> scans;
    std::uint32_t last_grading = 0;
    for (const json& entry : manifest.at("scans")) {
        StudyScan& scan = scans.emplace_back(
            StudyScan{.awaits_images = true, .awaits_files = true, .grouped_by_user = true});
        require_number(entry.at("id").get_to(scan.id), scans.size(), scans.size());
        require_number(entry.at("patient").get_to(scan.patient), 1, patients.size());
        entry.at("fingerprint").get_to(scan.fingerprint);
        require_sound(entry.at("info").get_to(scan.as_read));
        entry.at("entered").get_to(scan.entered);
        if (entry.at("alignment").get_to(scan.alignment)) {
            require_number(scan.alignment->baseline, 1, scan_count);
        }
        for (const json& described : entry.at("gradings")) {
            const std::size_t number = scan.gradings.size() + 1;
            auto record = described.get<GradingRecord>();
            if (scan.find(record.name)) refuse_damaged_study("two gradings share a name");
            scan.gradings.push_back(
                {GradingId{++last_grading}, std::move(record),
                 read_grading(described, members, member_stem(scans.size(), number),
                              scan.as_read)});
            if (number == 1 || entry.at("shown") == number) scan.shown = scan.gradings.back().id;
        }
    }
    auto audit = manifest.at("audit").get<std::vector<AuditEntry>>();
    for (const AuditEntry& entry : audit) require_number(entry.scan, 0, scan_count);
    return Study::from_parts(std::move(patients), std::move(scans), std::move(audit));
}

/// Keeps letters of any script, and nothing that a file system or a shell would read.
std::string file_safe(std::string text) {
    for (char& letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < 0x80 && std::isalnum(byte) == 0 && letter != '-') letter = '_';
    }
    std::size_t end = std::min<std::size_t>(text.size(), 80);
    while (end < text.size() && end > 0 && (text[end] & 0xc0) == 0x80) --end;
    text.resize(end);
    text.erase(0, text.find_first_not_of("-_"));
    return text;
}

std::string patient_stem(const Patient& patient) {
    const std::string name = file_safe(patient.name());
    return name.empty() ? file_safe(patient.pseudonym) : name;
}

}  // namespace

ScanInfo without_identity(ScanInfo info) {
    info.identity = {};
    info.source.clear();
    info.series.clear();
    return info;
}

StudyWriter::StudyWriter(const Study& study, bool with_identities) {
    std::uint64_t bytes = 0;
    for (const StudyScan& scan : study.scans()) {
        if (scan.fingerprint.empty()) continue;
        scans_.push_back(scan.id);
        described_.push_back({.info = with_identities ? scan.info : without_identity(scan.info),
                              .fingerprint = scan.fingerprint});
        bytes += std::uint64_t{bytes_per_ascan} * scan.gradings.size() * scan.info.bscans *
                 scan.info.width;
    }
    const std::string manifest = manifest_of(study, scans_, with_identities);
    if (bytes + manifest.size() > limits::read_bytes - (limits::read_bytes >> 6)) {
        throw InputError(fmt::format(
            "A study file holds up to {} GB of gradings. Close some scans, and save them apart.",
            limits::read_bytes >> 30));
    }
    const auto add = [&](const std::string& path, std::span<const std::uint8_t> content,
                         int level) { pieces_.push_back(zip_.add({path, content, level})); };
    add(std::string(study_manifest), bytes_of(manifest), 1);
    for (std::size_t scan = 0; scan < scans_.size(); ++scan) {
        std::size_t number = 0;
        for (const NamedGrading* named : finished_gradings(study.scan(scans_[scan]))) {
            const std::string stem = member_stem(scan + 1, ++number);
            add(stem + ".ez.npy", ez_npy(states_of(named->grading)), 1);
            // Deflating floats gains a fifth, and would hold up every autosave.
            add(stem + ".lines.npy", lines_npy(named->grading), 0);
            if (const auto npy = probability_npy(named->grading)) {
                add(stem + ".probability.npy", *npy, 0);
            }
        }
    }
}

void StudyWriter::add_images(ScanId id, const ScanPixels& pixels) {
    const auto index = static_cast<int>(std::ranges::find(scans_, id) - scans_.begin());
    const StudyScan& scan = described_.at(index);
    if (fingerprint_of(pixels) != scan.fingerprint) {
        throw InputError("A scan's files have changed or gone since it was opened.");
    }
    for (Bytes& piece : add_study_images(zip_, index + 1, scan.info, pixels)) {
        pieces_.push_back(std::move(piece));
    }
}

void StudyWriter::finish() { pieces_.push_back(zip_.finish()); }

std::vector<Bytes> StudyWriter::take_pieces() { return std::exchange(pieces_, {}); }

Bytes study_bytes(const Study& study) {
    StudyWriter writer(study, false);
    writer.finish();
    Bytes bytes;
    for (const Bytes& piece : writer.take_pieces()) append_piece(bytes, piece);
    return bytes;
}

Study read_study(StudyMembers members) {
    const Bytes& manifest = members[std::string(study_manifest)];
    require_known_version(manifest);
    try {
        return read_parts(json::parse(manifest), members);
    } catch (const json::exception&) {
        refuse_damaged_study("its manifest lacks an entry, or has one of the wrong kind");
    }
}

Study read_study(const InputFile& file) { return read_study(read_study_members(file)); }

ScanId scan_with_images(const Study& study, const std::vector<ScanId>& merged,
                        const ScanInfo& images) {
    const std::size_t index = std::stoul(images.series) - 1;
    if (index >= merged.size()) return {};
    return same_size(study.scan(merged[index]).info, images) ? merged[index] : ScanId{};
}

std::string study_file_stem(const Study& study) {
    const std::string stem =
        study.patients().size() == 1 ? patient_stem(study.patients().front()) : "";
    return stem.empty() ? "study" : stem;
}

std::string scan_file_stem(const Study& study, const StudyScan& scan) {
    std::string stem = patient_stem(study.patient(scan.patient));
    if (stem.empty()) stem = "scan";
    if (scan.info.eye != Eye::unknown) stem += fmt::format("_{}", name_of(scan.info.eye));
    if (scan.info.date) stem += "_" + iso_text(*scan.info.date);
    return stem;
}

}  // namespace ezmap
