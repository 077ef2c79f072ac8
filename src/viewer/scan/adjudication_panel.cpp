// What the third person has in place of the results, while two readings differ.

#include <fmt/format.h>

#include <algorithm>

#include "study/readers.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/flowing_button.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void draw_candidates(Page& page, const ScanView& scan, const ReadingCentre::Case& present) {
    for (const ListedGrading& line : scan.gradings) {
        const NamedGrading& named = *line.named;
        const bool shown = scan.shown && scan.shown->id == named.id;
        const bool is_own = is_open_to_reader(page.session.study(), named);
        if (!shown && !is_own && std::ranges::count(present.readings, named.id) == 0) continue;
        ImGui::PushID(static_cast<int>(named.id));
        if (ImGui::RadioButton(ui::safe_label(named.record.name).c_str(), shown)) {
            page.send([id = named.id](Session& s) { s.show_grading(id); });
        }
        if (shown) ui::announce_as_current();
        ImGui::SameLine();
        ui::label(line.value);
        ImGui::PopID();
    }
}

void draw_places(Page& page, const ReadingCentre::Case& present) {
    if (present.places.empty()) return;
    const auto step = [&](int steps) {
        page.send([steps](Session& s) { s.trial.step_place(steps); });
    };
    if (ImGui::Button("Next difference") || ui::shortcut(ImGuiKey_J, "Next difference")) step(1);
    if (ui::flowing_button("Previous difference") ||
        ui::shortcut(ImGuiMod_Shift | ImGuiKey_J, "Previous difference")) {
        step(-1);
    }
    const std::string place =
        fmt::format("{} of {}, the largest first", present.place + 1, present.places.size());
    ui::same_line_if_room(ImGui::CalcTextSize(place.c_str()).x);
    ui::label(place, ui::palette().muted);
}

void draw_verdicts(Page& page, const ScanView& scan, const ReadingCentre::Case& present) {
    const GradingId id = scan.shown->id;
    if (ui::primary_button("Make it final…")) {
        const auto take = [id](Session& s, const std::string& why) { s.trial.make_final(id, why); };
        page.ask({.title = "Make this grading final?",
                  .explanation = fmt::format(R"("{}" becomes final, on the word of {}.)",
                                             scan.shown->name, page.session.reader()),
                  .field = "Comment",
                  .answers = {{"Make it final", take}}});
    }
    ImGui::BeginDisabled(std::ranges::count(present.readings, id) == 0);
    if (ui::flowing_button("Return it…")) {
        const auto give = [id](Session& s, const std::string& why) { s.trial.give_back(id, why); };
        page.ask({.title = "Return this reading?",
                  .explanation = "It goes into its reader's next package, with your comment. Say "
                                 "nothing of the patient, the visit or the other reading.",
                  .field = "Comment",
                  .answers = {{"Return", give}}});
    }
    ImGui::EndDisabled();
    if (ui::flowing_button("Later")) page.send([](Session& s) { s.trial.put_off(); });
    if (ui::flowing_button("Back to the trial"))
        page.send([](Session& s) { s.trial.stop_adjudicating(); });
}

}  // namespace

bool draw_adjudication(Page& page, const ScanView& scan) {
    const ReadingCentre::Case* present = page.session.trial.present_case();
    if (present == nullptr || !scan.whole) return false;
    ui::muted(fmt::format("Adjudication by {} · {} in the queue", page.session.reader(),
                          page.session.trial.queued()));
    ui::text(present->why.empty() ? "The readings are within the tolerance." : present->why);
    draw_candidates(page, scan, *present);
    ImGui::BeginDisabled(page.session.desk.stroke() != nullptr);
    draw_places(page, *present);
    if (scan.measured()) draw_verdicts(page, scan, *present);
    ImGui::EndDisabled();
    ui::muted("Take the reading that is shown, or correct it: your first stroke makes a copy.");
    return true;
}

}  // namespace ezmap
