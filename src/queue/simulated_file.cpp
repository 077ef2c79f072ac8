#include "queue/simulated_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "simulate/noise.hpp"
#include "simulate/simulated_vol.hpp"
#include "simulate/teaching_cases.hpp"

namespace ezmap {
namespace {

constexpr std::string_view practice_case = "practice";

/// Islands of 1.5 to 20 mm², in few enough B-scans to grade in a minute or two.
EyeRecipe practice_recipe(int number) {
    const auto seed = static_cast<std::uint32_t>(number);
    simulation::Random random(seed, 0);
    return {.seed = seed,
            .eye = number % 2 == 0 ? Eye::right : Eye::left,
            .ez_area_mm2 = 5.5 * std::exp(random.around(1.3)),
            .oedema = number % 4 == 0 ? 0.5 : 0,
            .bscans = 25,
            .shift_mm = {random.around(0.3), random.around(0.3)},
            .signal = 0.8 + random.around(0.2)};
}

}  // namespace

std::vector<FileRef> simulated_files(std::string_view case_name) {
    const TeachingCase* found = find_teaching_case(case_name);
    std::vector<FileRef> files;
    for (int visit = 0; found && visit < std::ssize(found->visits); ++visit) {
        files.push_back({.id = visit,
                         .path = fmt::format("simulated-{}-{}.vol", case_name, visit + 1),
                         .simulated_case = std::string(case_name)});
    }
    return files;
}

std::optional<TeachingVisit> teaching_visit(const ScanInfo& info) {
    if (!info.simulated) return std::nullopt;
    for (const TeachingCase& each : teaching_cases()) {
        for (const FileRef& file : simulated_files(each.name)) {
            if (file.path == info.source) return TeachingVisit{&each, file.id};
        }
    }
    return std::nullopt;
}

FileRef practice_file(int number) {
    return {.id = number,
            .path = fmt::format("practice-{}.vol", number),
            .simulated_case = std::string(practice_case)};
}

std::shared_ptr<const ByteSource> open_simulated(const FileRef& file) {
    if (file.simulated_case == practice_case) return simulated_vol(practice_recipe(file.id));
    return simulated_vol(find_teaching_case(file.simulated_case)->visits.at(file.id));
}

}  // namespace ezmap
