#include "viewer/common/page.hpp"

#include "viewer/browser/browser.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

void Page::download(std::function<Download(const Session&)> make) {
    send([make = std::move(make)](const Session& s) { browser::save(make(s)); });
}

void Page::ask(Prompt prompt) {
    prompt_ = std::move(prompt);
    asking_ = true;
    browser::request_frame();
}

void Page::ask_reader_name(Session::Command then, std::string title) {
    const auto take = [then = std::move(then)](Session& s, const std::string& name) {
        s.set_reader(name);
        if (then) then(s);
    };
    ask({.title = std::move(title),
         .explanation = "Corrections, sign-offs and reviews are recorded under this name, which "
                        "study files and reports show. Initials will do.",
         .field = "Reader's name",
         .text = session.reader(),
         .answers = {{"OK", take}}});
}

void Page::draw_prompt() {
    if (!ui::begin_dialog((prompt_.title + "###prompt").c_str(), asking_, ui::em(28))) return;
    ui::text(prompt_.explanation);
    const Prompt::Answer* first = prompt_.answers.data();
    const Prompt::Answer* given = nullptr;
    if (const char* field = prompt_.field.c_str(); !prompt_.field.empty()) {
        const ImGuiInputTextFlags flags = ImGuiInputTextFlags_EnterReturnsTrue;
        // Where there is a choice to make, Enter must not make it.
        if (ui::text_field(field, prompt_.text, -1, field, flags) && prompt_.answers.size() == 1) {
            given = first;
        }
    }
    for (const Prompt::Answer& answer : prompt_.answers) {
        const char* name = answer.name.c_str();
        if (&answer != first) ui::same_line_if_room(ui::button_width(name));
        if (&answer == first ? ui::primary_button(name) : ImGui::Button(name)) given = &answer;
    }
    if (given) send([act = given->act, text = prompt_.text](Session& s) { act(s, text); });
    bool cancelled = false;
    if (prompt_.can_cancel) {
        ui::same_line_if_room(ui::button_width("Cancel"));
        cancelled = ImGui::Button("Cancel");
        // A second Enter must not answer a question that has not been read.
        if (prompt_.field.empty()) ui::prefer_focus();
    }
    if (cancelled || given) {
        asking_ = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void draw_save_buttons(Page& page, bool enabled, std::function<Download(const Session&)> report,
                       std::function<Download(const Session&)> csv) {
    ImGui::BeginDisabled(!enabled);
    if (ui::primary_button("Save report")) page.download(std::move(report));
    ui::same_line_if_room(ui::button_width("Save CSV"));
    if (ImGui::Button("Save CSV")) page.download(std::move(csv));
    ImGui::EndDisabled();
}

void draw_copy_link(Page& page) {
    constexpr double said_for_s = 2;
    ImGuiStorage& memory = *ImGui::GetStateStorage();
    const ImGuiID copied_until_s = ImGui::GetID("copied until");
    const bool is_said = browser::now_s() < memory.GetFloat(copied_until_s);
    if (is_said) browser::request_frame(1000);
    const bool pressed = ImGui::Button(is_said ? "Link copied###link" : "Copy link###link");
    ui::announce_name("Copy link");
    ui::tooltip("Whoever opens it sees the same simulated eyes.");
    if (!pressed) return;
    if (!browser::copy_text(browser::address())) {
        page.send([](Session& s) {
            s.report_error(
                "The browser refused to copy the link. Copy the page's address instead.");
        });
        return;
    }
    memory.SetFloat(copied_until_s, static_cast<float>(browser::now_s() + said_for_s));
    page.send([](Session& s) { s.announce("The link is copied."); });
}

bool is_low_window() { return ImGui::GetIO().DisplaySize.y < ui::em(26); }

}  // namespace ezmap
