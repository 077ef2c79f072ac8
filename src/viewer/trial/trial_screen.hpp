#pragma once

#include <optional>
#include <string>

#include "viewer/common/page.hpp"

// What a reading centre has: each part is in the file of its name.
namespace ezmap {

struct PackageDialog {
    bool open = false;
    std::string reader;
    int start = 0;
    std::string repeat_percent;
};

struct TrialScreen {
    struct Cell {
        PatientId patient{};
        Eye eye = Eye::unknown;
        std::string visit;

        friend bool operator==(const Cell&, const Cell&) = default;
    };

    std::optional<Cell> chosen;
    PackageDialog package;
};

void draw_trial_screen(Page& page, TrialScreen& screen);
void draw_protocol_form(Page& page);
void open_package_dialog(const Session& session, PackageDialog& dialog);
void draw_package_dialog(Page& page, PackageDialog& dialog);

}  // namespace ezmap
