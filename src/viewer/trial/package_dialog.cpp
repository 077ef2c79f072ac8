#include <fmt/format.h>

#include <array>

#include "formats/common/text.hpp"
#include "study/trial/package.hpp"
#include "viewer/trial/trial_screen.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

void open_package_dialog(const Session& session, PackageDialog& dialog) {
    const PackageChoices usual = package_choices(session.study(), "");
    dialog = {true, "", static_cast<int>(usual.start), fmt::to_string(usual.repeat_percent)};
}

void draw_package_dialog(Page& page, PackageDialog& dialog) {
    if (!ui::begin_dialog("A masked package", dialog.open, ui::em(30))) return;
    ui::text(
        "It holds the images of the scans that await this reader, shuffled under fresh ids: no "
        "name, "
        "date, visit, number or other reader's work. Open the file that they send back here.");
    ui::muted("For reader");
    ui::text_field("For reader", dialog.reader, -1);
    const std::array<std::string, 2> starts{"Blank", "The model's result"};
    ui::named_combo("Start from", dialog.start, starts);
    ui::muted("Scans that come twice, unannounced (%)");
    ui::text_field("Repeats (%)", dialog.repeat_percent, ui::em(6));
    const auto repeats =
        trimmed(dialog.repeat_percent).empty() ? 0. : parse_number(trimmed(dialog.repeat_percent));
    ImGui::BeginDisabled(trimmed(dialog.reader).empty() || !repeats);
    if (ui::primary_button("Save the package")) {
        const PackageChoices choices{dialog.reader, static_cast<Protocol::Start>(dialog.start),
                                     repeats.value_or(0)};
        page.send([choices](Session& s) { s.save_package(choices); });
        dialog.open = false;
    }
    ImGui::EndDisabled();
    ui::same_line_if_room(ui::button_width("Cancel"));
    if (ImGui::Button("Cancel")) dialog.open = false;
    ImGui::EndPopup();
}

}  // namespace ezmap
