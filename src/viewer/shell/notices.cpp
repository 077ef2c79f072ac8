#include <fmt/format.h>

#include <algorithm>

#include "viewer/shell/shell.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

constexpr std::size_t most_listed = 500;

/// Across the page, as high as what is drawn in it up to a third of the window. End it with
/// ImGui::EndChild.
void begin_bar(const char* id) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::palette().panel);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.75F), ui::em(0.25F)});
    ImGui::SetNextWindowSizeConstraints({}, ImGui::GetIO().DisplaySize * ImVec2(1, 0.33F));
    ImGui::BeginChild(id, {0, 0},
                      ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

void draw_notice(const Notice& notice) {
    if (notice.error) {
        ui::warning(notice.text, ui::palette().error);
    } else {
        ui::text(notice.text);
    }
}

void draw_messages(Page& page, bool& list_open) {
    const std::size_t count = page.session.notice_count();
    const std::vector<Notice> notices = page.session.notices(most_listed);
    if (ui::begin_dialog("Messages", list_open, ui::em(48))) {
        if (ImGui::Button("Close")) list_open = false;
        std::ranges::for_each(notices, draw_notice);
        if (count > most_listed) ui::muted(fmt::format("and {} more", count - most_listed));
        ImGui::EndPopup();
    }
    if (notices.empty()) return;

    begin_bar("notices");
    const std::string all = fmt::format("All {} messages", count);
    const float buttons = ui::button_width("Dismiss") +
                          (count > 1 ? ui::button_width(all.c_str()) + ui::em(0.375F) : 0);
    const float buttons_x = ImGui::GetContentRegionMax().x - buttons;
    const bool are_beside = buttons_x > ui::em(17);
    ImGui::AlignTextToFramePadding();
    ImGui::PushTextWrapPos(are_beside ? buttons_x - ui::em() : 0);
    draw_notice(notices.front().error ? notices.front() : notices.back());
    ImGui::PopTextWrapPos();
    if (are_beside) ImGui::SameLine(buttons_x);
    if (count > 1) {
        if (ImGui::Button(all.c_str())) list_open = true;
        ImGui::SameLine();
    }
    if (ImGui::Button("Dismiss")) page.send([](Session& s) { s.dismiss_notices(); });
    ImGui::EndChild();
}

void draw_offer(Page& page, const Offer& offer, bool is_one_of_several) {
    const auto button = [&](const std::string& name, bool primary = false) {
        if (!primary) ui::same_line_if_room(ui::button_width(name.c_str()));
        const bool pressed =
            primary ? ui::primary_button(name.c_str()) : ImGui::Button(name.c_str());
        if (is_one_of_several && !offer.reader.empty())
            ui::announce_name(name + ": " + offer.reader);
        return pressed;
    };
    if (button("Restore", true)) page.send([offer](Session& s) { s.autosaving.restore(offer); });
    if (page.session.reader().empty() && !offer.reader.empty() &&
        button("Restore, as that reader")) {
        page.send([offer](Session& s) {
            s.set_reader(offer.reader);
            s.autosaving.restore(offer);
        });
    }
    if (button("Not now")) page.send([offer](Session& s) { s.autosaving.put_off(offer); });
    if (button("Discard…")) {
        const auto discard = [offer](Session& s, const std::string&) {
            s.autosaving.discard(offer);
        };
        page.ask(
            {.title = "Discard the stored work?",
             .explanation = offer.text + " Unless a study file holds it, it will be gone for good.",
             .answers = {{"Discard it", discard}}});
    }
    ImGui::SameLine(0, ui::em(0.75F));
    ui::text(offer.text);
}

void draw_stored_work(Page& page) {
    const auto offers = page.session.autosaving.offers();
    const std::string failure = page.session.autosaving.failure();
    if (offers.empty() && failure.empty()) return;
    begin_bar("autosave");
    for (const Offer& offer : offers) {
        ImGui::PushID(offer.reader.c_str());
        draw_offer(page, offer, offers.size() > 1);
        ImGui::PopID();
    }
    if (!failure.empty()) {
        if (ImGui::Button("Understood"))
            page.send([](Session& s) { s.autosaving.dismiss_failure(); });
        ImGui::SameLine(0, ui::em(0.75F));
        ui::warning(failure, ui::palette().error);
    }
    ImGui::EndChild();
}

}  // namespace

void draw_notices(Page& page, bool& list_open) {
    draw_messages(page, list_open);
    draw_stored_work(page);
}

}  // namespace ezmap
