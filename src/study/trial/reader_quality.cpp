#include "study/trial/reader_quality.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "measure/ez/overlap.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

class Tally {
public:
    Tally(const Study& study, ReaderQuality& quality) : study_(study), quality_(quality) {}

    void add(const StudyScan& scan) {
        std::vector<Reading> readings = readings_of(scan);
        std::ranges::sort(readings, {},
                          [](const Reading& each) { return reader_key(each.reader()); });
        const int patient = patients_.try_emplace(scan.patient, patients_.size()).first->second;
        for (auto own = readings.begin(); own != readings.end(); ++own) {
            const std::string key = reader_key(own->reader());
            quality_.without_size += !size_of(scan, *own->first);
            for (const NamedGrading* repeat : own->repeats) {
                quality_.without_size += !size_of(scan, *repeat);
                add_pair(within_.try_emplace(key, ReadingPairs{own->reader()}).first->second, scan,
                         *repeat, *own->first);
            }
            for (auto other = own + 1; other != readings.end(); ++other) {
                const auto pairs =
                    between_.try_emplace({key, reader_key(other->reader())},
                                         ReadingPairs{own->reader(), other->reader()});
                add_pair(pairs.first->second, scan, *own->first, *other->first);
            }
            count(scan, *own, readers_.try_emplace(key, ReaderDrift{own->reader()}).first->second);
            const auto size = size_of(scan, *own->first);
            const auto yardstick = yardstick_of(scan, readings, *own);
            if (!size || !yardstick) continue;
            const std::int64_t time_s = own->first->record.signed_off->time_s;
            steps_.emplace(std::tuple(key, time_s, own->first->kept.since),
                           ReaderDrift::Step{time_s, *size - *yardstick, patient});
        }
        if (standing_readings(scan).size() < 2 || study_.protocol() == nullptr) return;
        ++quality_.read_twice;
        if (scan.decision) {
            ++(scan.decision->rule == Uid{} ? quality_.adjudicated : quality_.final_by_rule);
        }
    }

    void finish() {
        for (const auto& [when, step] : steps_)
            readers_.at(std::get<0>(when)).steps.push_back(step);
        for (auto& [key, pairs] : between_) quality_.between.push_back(std::move(pairs));
        for (auto& [key, pairs] : within_) quality_.within.push_back(std::move(pairs));
        for (auto& [key, reader] : readers_) quality_.readers.push_back(std::move(reader));
    }

private:
    [[nodiscard]] std::optional<double> size_of(const StudyScan& scan,
                                                const NamedGrading& grading) const {
        const Measurements& numbers = study_.numbers(scan.id, grading.id);
        if (quality_.quantity->is_lower_bound(numbers)) return std::nullopt;
        return quality_.quantity->of(numbers);
    }

    [[nodiscard]] bool share_a_scale(const StudyScan& scan, const NamedGrading& a,
                                     const NamedGrading& b) const {
        const ScanInfo& x = study_.info_of(scan.id, a.id);
        const ScanInfo& y = study_.info_of(scan.id, b.id);
        return x.um_across == y.um_across && x.um_between == y.um_between;
    }

    void add_pair(ReadingPairs& pairs, const StudyScan& scan, const NamedGrading& a,
                  const NamedGrading& b) const {
        const auto x = size_of(scan, a);
        const auto y = size_of(scan, b);
        if (!x || !y) return;
        if (!share_a_scale(scan, a, b)) {
            ++quality_.without_size;
            return;
        }
        pairs.sizes.push_back({*x, *y, patients_.at(scan.patient)});
        const auto overlap =
            dice(study_.measurements(scan.id, a.id).map, study_.measurements(scan.id, b.id).map);
        if (overlap) pairs.dice.push_back(*overlap);
    }

    [[nodiscard]] std::optional<double> yardstick_of(const StudyScan& scan,
                                                     const std::vector<Reading>& readings,
                                                     const Reading& own) const {
        double sum = 0;
        int count = 0;
        const auto add = [&](const NamedGrading& grading) {
            const auto size = size_of(scan, grading);
            if (!size || !share_a_scale(scan, grading, *own.first)) return;
            sum += *size;
            ++count;
        };
        if (quality_.drift_is_from_method) add(*method_result(scan));
        for (const Reading& other : readings) {
            if (!quality_.drift_is_from_method && &other != &own) add(*other.first);
        }
        return count > 0 ? std::optional(sum / count) : std::nullopt;
    }

    static void count(const StudyScan& scan, const Reading& reading, ReaderDrift& reader) {
        ++reader.read;
        reader.returned += reading.latest != reading.first || is_returned(reading.first->record);
        if (!scan.decision || scan.decision->rule != Uid{}) return;
        ++reader.adjudicated;
        reader.taken += scan.decision->grading == reading.latest->uid;
    }

    const Study& study_;
    ReaderQuality& quality_;
    std::map<PatientId, int> patients_;
    std::map<std::pair<std::string, std::string>, ReadingPairs> between_;
    std::map<std::string, ReadingPairs> within_;
    std::map<std::string, ReaderDrift> readers_;
    std::multimap<std::tuple<std::string, std::int64_t, Order>, ReaderDrift::Step> steps_;
};

}  // namespace

std::optional<Estimate> ReaderDrift::per_100_readings() const {
    std::vector<Measured> points;
    points.reserve(steps.size());
    for (const Step& step : steps) {
        points.push_back({step.difference, static_cast<double>(points.size()) / 100, step.patient});
    }
    if (const auto line = regress(points)) return line->slope;
    // There is no regression of what does not vary.
    return steps.size() < 3 ? std::nullopt : std::optional(Estimate{});
}

std::optional<double> ReaderQuality::percent_adjudicated() const {
    if (read_twice == 0) return std::nullopt;
    return 100. * (read_twice - final_by_rule) / read_twice;
}

bool has_readings(const Study& study) {
    return std::ranges::any_of(study.scans(),
                               [](const StudyScan& scan) { return !readings_of(scan).empty(); });
}

ReaderQuality reader_quality(const Study& study) {
    std::vector<const StudyScan*> scans;
    ReaderQuality quality{.quantity = find_quantity("ez_max_width_um"),
                          .drift_is_from_method = true};
    for (const ScanId id : scans_in_order(study)) {
        const StudyScan& scan = study.scan(id);
        const std::vector<Reading> readings = readings_of(scan);
        if (readings.empty() || scan.left_out) continue;
        scans.push_back(&scan);
        quality.drift_is_from_method &= method_result(scan) != nullptr;
        if (study.numbers(id, readings[0].first->id).ez_area_mm2) {
            quality.quantity = find_quantity("ez_area_mm2");
        }
    }
    Tally tally(study, quality);
    for (const StudyScan* scan : scans) tally.add(*scan);
    tally.finish();
    return quality;
}

}  // namespace ezmap
