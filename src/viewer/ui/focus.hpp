#pragma once

#include <span>
#include <vector>

#include "viewer/ui/control.hpp"

namespace ezmap::ui {

/// Which control has the keyboard. Tab is the browser's; every other move is decided here. A menu
/// or dialog takes the focus, arrows move it there, and closing gives it back.
class Focus {
public:
    struct Change {
        bool moved = false;  ///< The page's focus must follow.
        bool shows = false;  ///< The focused control must be scrolled into view.
        bool used_key = false;
    };

    /// 0 for none, as while a pointer is in use.
    [[nodiscard]] ImGuiID held() const { return place_.id; }
    [[nodiscard]] const Control* find(std::span<const Control> controls) const;

    /// The user has moved it.
    void note(ImGuiID id);
    /// Whoever turns to a pointer wants no button to have the keys afterwards.
    void note_pointer();

    /// At the frame's end, with the controls that can be reached.
    Change settle(std::span<const Control> controls);

private:
    struct Place {
        ImGuiID id = 0;
        std::vector<ImGuiID> among;  ///< The controls as they were when it was last seen.
    };
    struct Layer {
        ImGuiID popup = 0;
        Place opener;
    };

    /// Returns whether any has opened or closed.
    bool follow_popups();
    [[nodiscard]] ImGuiID successor(std::span<const Control> controls) const;
    /// Returns whether a key was used.
    bool follow_arrows(std::span<const Control> controls);

    Place place_;
    std::vector<Layer> layers_;
    bool entering_ = false;
    bool noted_ = false;
};

}  // namespace ezmap::ui
