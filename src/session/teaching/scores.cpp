#include "session/teaching/scores.hpp"

#include <algorithm>
#include <functional>

#include "measure/ez/overlap.hpp"
#include "scan/error.hpp"
#include "scan/json_fields.hpp"

namespace ezmap {

// NOLINTBEGIN(misc-use-internal-linkage): the library finds them by their argument's namespace.
EZMAP_JSON_FIELDS(Score, number, area_mm2, true_area_mm2, bscans, width, marked, truth)
EZMAP_JSON_FIELDS(Scores, student, set, attempt, cases)
// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr const char* version_key = "ezmap_practice";
constexpr int version = 1;

bool is_sound(const Score& score) {
    constexpr int most_bscans = 64;
    constexpr int most_width = 1024;
    constexpr double most_mm2 = 1000;
    if (score.bscans < 1 || score.bscans > most_bscans || score.width < 1 ||
        score.width > most_width)
        return false;
    const auto fits = [&](const std::vector<int>& edges, double area_mm2) {
        return !edges.empty() && edges.size() % 2 == 0 && edges.front() >= 0 &&
               edges.back() <= score.bscans * score.width &&
               std::ranges::adjacent_find(edges, std::greater_equal()) == edges.end() &&
               area_mm2 > 0 && area_mm2 < most_mm2;
    };
    return fits(score.marked, score.area_mm2) && fits(score.truth, score.true_area_mm2);
}

bool is_sound(const Scores& scores) {
    if (scores.cases.empty() || scores.cases.size() > most_practice_cases) return false;
    int number = 0;
    return !scores.attempt.empty() && std::ranges::all_of(scores.cases, [&](const Score& score) {
        return score.number == ++number && is_sound(score);
    });
}

}  // namespace

EzMap Score::map_of(const std::vector<int>& edges) const {
    EzMap map(bscans, width, EzState::absent);
    for (std::size_t start = 0; start + 1 < edges.size(); start += 2) {
        std::fill(map.values.begin() + edges[start], map.values.begin() + edges[start + 1],
                  EzState::present);
    }
    return map;
}

double Score::dice() const { return ezmap::dice(map_of(marked), map_of(truth)).value_or(0); }

std::vector<int> edges_of(const EzMap& map) {
    std::vector<int> edges;
    for (int index = 0; index <= std::ssize(map.values); ++index) {
        const bool present =
            index < std::ssize(map.values) && map.values[index] == EzState::present;
        if (present != (edges.size() % 2 == 1)) edges.push_back(index);
    }
    return edges;
}

std::string scores_file(const Scores& scores) {
    nlohmann::json file = scores;
    file[version_key] = version;
    return file.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

Scores read_scores_file(std::string_view text) {
    constexpr const char* damaged =
        "It is no file of practice scores, or is damaged. Ask the student to save it again.";
    try {
        const auto file = nlohmann::json::parse(text);
        if (file.at(version_key).get<int>() > version)
            throw InputError("These scores were saved by a newer EZMap. Update this page.");
        Scores scores = file.get<Scores>();
        if (!is_sound(scores)) throw InputError(damaged);
        return scores;
    } catch (const nlohmann::json::exception&) {
        throw InputError(damaged);
    }
}

}  // namespace ezmap
