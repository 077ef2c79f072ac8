#pragma once

#include <imgui.h>

#include "study/tools.hpp"

namespace ezmap {

/// In a square of the text's height.
void draw_tool_icon(Tool tool, ImVec2 corner);

}  // namespace ezmap
