#include <algorithm>

#include "cli/commands.hpp"
#include "cli/developers/validation/evidence.hpp"
#include "cli/developers/validation/sheet.hpp"
#include "cli/files/disk.hpp"

namespace ezmap {
namespace {

constexpr std::array all_parts{"inherited-disease", "rp-volume",     "clinic",   "held-out",
                               "synthetic",         "repeatability", "thickness"};

class ValidateCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"validate",
                "Recompute the figures in the default method's card",
                {"ezmap validate --data DATA --held-out build/training/held-out-test --sheet "
                 "worst.html"},
                true};
    }

    std::vector<Option> options() override {
        return {{"--data", "DIR", "The folder that holds the real scans", &data_},
                {"--held-out", "DIR", "Simulated eyes from ./run train", &held_out_},
                {"--split",
                 "NAME",
                 "Make choices on tune, which leaves the real RP eyes out; report test",
                 &split_,
                 false,
                 {"tune", "test"}},
                {"--part",
                 "NAME",
                 "Only this part; may be repeated",
                 &parts_,
                 false,
                 {all_parts.begin(), all_parts.end()}},
                {"--models", "DIR", "Networks other than the installed ones", &models_},
                {"--sheet", "FILE", "Write the worst cases as an HTML page", &sheet_},
                {"--json", "", "Print one JSON object a figure", &json_}};
    }

    int run() override {
        for (const std::string& part : parts_) {
            if (const char* need = unmet_need(part))
                throw UsageError(part + " needs " + need + '.');
        }
        if (!sheet_.empty()) require_writable(sheet_);
        const std::string models = models_.empty() ? installed_path("models") : models_;
        const Segmenter segmenter(*find_method("default"), models);
        Evidence evidence(segmenter, json_);
        if (wants("inherited-disease")) validate_on_inherited_disease(data_, evidence);
        if (wants("rp-volume")) validate_on_rp_volume(data_, models, evidence);
        if (wants("clinic")) validate_on_clinic_scans(data_, split_, evidence);
        if (wants("held-out")) validate_on_held_out_eyes(held_out_, evidence);
        if (wants("synthetic")) validate_on_synthetic_eyes(split_, evidence);
        if (wants("repeatability")) validate_repeatability(data_, evidence);
        if (wants("thickness")) validate_on_device_thickness(data_, evidence);
        if (!sheet_.empty()) write_file(sheet_, sheet_html(evidence.worst_cases()));
        return exit_done;
    }

private:
    [[nodiscard]] const char* unmet_need(std::string_view part) const {
        if (part == "synthetic") return nullptr;
        if (part == "held-out") return held_out_.empty() ? "--held-out" : nullptr;
        if (part != "clinic" && split_ != "test") return "--split test";
        return data_.empty() ? "--data" : nullptr;
    }

    [[nodiscard]] bool wants(std::string_view part) const {
        if (!parts_.empty()) return std::ranges::count(parts_, part) > 0;
        // These two are slow, and no part of the model's card.
        return unmet_need(part) == nullptr && part != "repeatability" && part != "thickness";
    }

    std::string data_;
    std::string held_out_;
    std::string split_ = "test";
    std::string models_;
    std::string sheet_;
    std::vector<std::string> parts_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_validate_command() { return std::make_unique<ValidateCommand>(); }

}  // namespace ezmap
