#include "viewer/shell/shell.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void ask_to_erase(Page& page) {
    const auto erase = [](Session& s, const std::string&) { s.autosaving.erase_all(); };
    page.ask(
        {.title = "Erase all stored work?",
         .explanation =
             "Autosave keeps every reader's gradings and entered values in this browser, "
             "without images or patients' identities. This erases all of it. What is open, and "
             "study files, stay as they are. Another tab with unsaved work stores that again.",
         .answers = {{"Erase everything", erase}}});
}

}  // namespace

void draw_reader_menu(Page& page) {
    const std::string& reader = page.session.reader();
    const std::string name =
        (reader.empty() ? "Reader" : "Reader: " + ui::safe_label(reader)) + "###reader";
    if (!ui::begin_menu_button(name.c_str())) return;
    ImGui::BeginDisabled(page.session.is_masked());
    if (ImGui::MenuItem("Reader's name…")) page.ask_reader_name();
    ImGui::SeparatorText("Masked worklist");
    for (const auto start : {Worklist::Start::automatic, Worklist::Start::blank}) {
        const char* item = start == Worklist::Start::blank ? "Grade every open scan from blank"
                                                           : "Correct every open scan";
        if (!ImGui::MenuItem(item, nullptr, false, !page.session.study().scans().empty())) continue;
        const auto begin = [start](Session& s) { s.worklist.start(start); };
        if (reader.empty()) {
            page.ask_reader_name(begin);
        } else {
            page.send(begin);
        }
    }
    ImGui::Separator();
    if (ImGui::MenuItem(
            "Run a masked trial…", nullptr, false,
            !page.session.study().scans().empty() && !page.session.study().is_locked())) {
        page.send([](Session& s) { s.trial.edit_protocol(); });
    }
    // A practice eye would be one more patient of the trial.
    if (ImGui::MenuItem("Practise on simulated eyes", nullptr, false,
                        !page.session.trial.in_use())) {
        page.send([](Session& s) { s.practice.open_next_case(); });
    }
    ImGui::EndDisabled();
    if (ImGui::MenuItem("Erase stored work…")) ask_to_erase(page);
    ImGui::EndPopup();
}

}  // namespace ezmap
