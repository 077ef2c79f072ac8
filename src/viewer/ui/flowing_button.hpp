#pragma once

#include "viewer/ui/widgets.hpp"

namespace ezmap::ui {

/// Beside the last item if there is room, and otherwise below it.
inline bool flowing_button(const char* name) {
    same_line_if_room(button_width(name));
    return ImGui::Button(name);
}

}  // namespace ezmap::ui
