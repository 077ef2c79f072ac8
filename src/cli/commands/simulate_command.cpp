#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/analysis/parallel.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/files/inputs.hpp"
#include "cli/scan_text.hpp"
#include "formats/common/metadata.hpp"
#include "formats/common/text.hpp"
#include "formats/vol_writer.hpp"
#include "report/tables/records.hpp"
#include "scan/error.hpp"
#include "simulate/simulated_eye.hpp"
#include "simulate/teaching_cases.hpp"

namespace ezmap {
namespace {

Date parse_date(const std::string& text) {
    const auto parts = split(text, "-");
    const auto part = [&](int index) { return parse_integer(parts[index]).value_or(0); };
    const auto date = parts.size() == 3 && parts[0].size() == 4
                          ? date_from(part(0), part(1), part(2))
                          : std::nullopt;
    if (!date) throw UsageError("--date takes a date such as 2024-01-15, not " + text + ".");
    return *date;
}

/// A slip of the hand must not replace a patient's scan, or readers' work, by a simulated scan.
void require_no_real_scan(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return;
    const Catalog held = find_scans({path});
    if (!held.studies.empty()) {
        throw UsageError(path + " is a study file, and is left as it is. Choose another name.");
    }
    const auto is_real = [](const CatalogEntry& entry) { return !entry.reader->info().simulated; };
    if (held.scans.empty() ? has_scan_format(path) : std::ranges::any_of(held.scans, is_real)) {
        throw UsageError(path + " holds a real scan, and is left as it is. Choose another name.");
    }
}

void write_vol(const SimulatedEye& eye, const std::string& path) {
    const ScanInfo& info = eye.info();
    OutputFile file(path);
    VolWriter writer(
        info, eye.fundus(), [&](auto bytes) { file.write(bytes); }, eye.fovea());
    ProgressBar bar(info.bscans);
    std::vector<BScan> batch;
    for (int first = 0; first < info.bscans; first += static_cast<int>(batch.size())) {
        batch.resize(std::min(4 * usable_cores(), info.bscans - first));
        parallel_for(batch.size(),
                     [&](std::size_t i) { batch[i] = eye.bscan(first + static_cast<int>(i)); });
        for (int i = 0; i < std::ssize(batch); ++i) writer.write(batch[i], eye.truth(first + i));
        bar.advance(batch.size());
    }
    file.commit();
}

class SimulateCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"simulate",
                "Write a simulated eye as a .vol, with its exact truth as the stored lines",
                {"ezmap simulate --out eye.vol --ez-area 5",
                 "ezmap simulate --out trial.vol --bscans 121 --width 1536 --seed 7",
                 "ezmap simulate --out visit.vol --case ten-years"}};
    }

    std::vector<Option> options() override {
        std::vector<std::string> cases;
        for (const TeachingCase& each : teaching_cases()) cases.emplace_back(each.name);
        const Option::Range seeds{0, 1e9};
        return {
            {"--out", "FILE.vol", "Where to write it", &path_, true},
            {"--case", "NAME", "A teaching case; several visits get their dates in their names",
             &case_, false, cases},
            {"--seed", "N", "Chooses the anatomy", &seed_, false, {}, seeds},
            {"--ez-area", "MM2", "The island's area", &*recipe_.ez_area_mm2},
            {"--normal", "", "A healthy eye, with EZ everywhere", &normal_},
            {"--oedema", "X", "0 to 1", &recipe_.oedema},
            {"--eye", "EYE", "Right or left", &eye_, false, {"OD", "OS"}},
            {"--bscans", "N", "1 gives a line scan", &recipe_.bscans},
            {"--width", "N", "A-scans in a B-scan", &recipe_.width},
            {"--height", "N", "Pixels in an A-scan", &recipe_.height},
            {"--width-mm", "MM", "Along a B-scan", &recipe_.width_mm},
            {"--span-mm", "MM", "From the first B-scan to the last", &recipe_.span_mm},
            {"--depth-mm", "MM", "Along an A-scan", &recipe_.depth_mm},
            {"--date", "YYYY-MM-DD", "Of the visit", &date_},
            {"--visit", "N", "Other noise and tilt on the same day", &visit_, false, {}, seeds},
            {"--patient", "ID", "The patient number; by default SIM- and the seed",
             &recipe_.patient_id},
            {"--shift-x", "MM", "Moves the retina to the right", &recipe_.shift_mm.x},
            {"--shift-y", "MM", "Moves it down", &recipe_.shift_mm.y},
            {"--rotate", "DEGREES", "Turns it clockwise", &recipe_.rotation_degrees},
            {"--signal", "X", "From 1, a good scan, to 0", &recipe_.signal},
            {"--blinks", "N", "B-scans that show only noise", &recipe_.blinks},
            {"--json", "", "Print the truth as one JSON object a line", &json_},
        };
    }

    int run() override {
        const std::vector<EyeRecipe> recipes = visits();
        for (const EyeRecipe& recipe : recipes) {
            std::filesystem::path path = path_;
            if (recipes.size() > 1) {
                path.replace_filename(fmt::format("{}-{}{}", path.stem().string(),
                                                  iso_text(recipe.date),
                                                  path.extension().string()));
            }
            require_no_real_scan(path);
            const SimulatedEye eye(recipe);
            write_vol(eye, path);

            ScanInfo info = eye.info();
            info.source = path;
            const Grading truth = eye.truth();
            const Measurements measurements = measure(info, truth);
            print(json_ ? json_line(
                              with_source(info, result_record(info, truth.origin, measurements)))
                        : info.source + '\n' + result_text(info, truth.origin, measurements));
        }
        return exit_done;
    }

private:
    [[nodiscard]] std::vector<EyeRecipe> visits() const {
        EyeRecipe recipe = recipe_;
        recipe.seed = seed_;
        recipe.visit = visit_;
        recipe.eye = eye_from(eye_);
        recipe.date = parse_date(date_);
        if (normal_ && recipe.ez_area_mm2 != EyeRecipe().ez_area_mm2) {
            throw UsageError("A normal eye has no island: give --normal or --ez-area.");
        }
        if (normal_) recipe.ez_area_mm2.reset();
        try {
            check_recipe(recipe);
        } catch (const InputError& error) {
            throw UsageError(error.what());
        }
        if (case_.empty()) return {recipe};
        if (recipe != EyeRecipe())
            throw UsageError("A teaching case is fixed: --case takes no other settings.");
        return find_teaching_case(case_)->visits;
    }

    std::string path_;
    std::string case_;
    EyeRecipe recipe_;
    int seed_ = static_cast<int>(recipe_.seed);
    int visit_ = 0;
    bool normal_ = false;
    std::string eye_{name_of(recipe_.eye)};
    std::string date_ = iso_text(recipe_.date);
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_simulate_command() { return std::make_unique<SimulateCommand>(); }

}  // namespace ezmap
