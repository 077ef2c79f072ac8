#pragma once

#include <functional>
#include <string>
#include <vector>

#include "session/session.hpp"

namespace ezmap {

/// A short question, in a dialog.
struct Prompt {
    struct Answer {
        std::string name;
        std::function<void(Session&, const std::string& text)> act;
    };

    std::string title;
    std::string explanation;
    std::string field;  ///< Its name; empty for none.
    std::string text;
    std::vector<Answer> answers;  ///< Enter in the field gives a sole one.
    bool can_cancel = true;
};

/// What drawing code is given: a session to read, and ways to act that wait for the frame's end.
class Page {
public:
    explicit Page(const Session& shown) : session(shown) {}

    const Session& session;

    void send(Session::Command command) { commands_.push_back(std::move(command)); }
    void download(std::function<Download(const Session&)> make);
    void ask(Prompt prompt);
    void ask_reader_name(Session::Command then = {}, std::string title = "Who is grading?");

    void draw_prompt();
    std::vector<Session::Command> take_commands() { return std::exchange(commands_, {}); }

private:
    std::vector<Session::Command> commands_;
    Prompt prompt_;
    bool asking_ = false;
};

/// "Save report" and "Save CSV".
void draw_save_buttons(Page& page, bool enabled, std::function<Download(const Session&)> report,
                       std::function<Download(const Session&)> csv);

/// "Copy link": the page's address, which names what is shown.
void draw_copy_link(Page& page);

/// Whether every line that can go must go, to leave room for the retina.
bool is_low_window();

inline constexpr const char* identities_choice =
    "Include names, patient numbers, birth dates and file names";

}  // namespace ezmap
