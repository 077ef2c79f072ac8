#include "viewer/scan/tool_icon.hpp"

#include "viewer/ui/theme.hpp"

namespace ezmap {

void draw_tool_icon(Tool tool, ImVec2 corner) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImU32 ink = ImGui::GetColorU32(ui::palette().accent);
    const float thickness = ui::em() / 11;
    const auto at = [&](float x, float y) { return corner + ImVec2(x, y) * ui::em(); };
    const auto line = [&](float x0, float y0, float x1, float y1) {
        draw.AddLine(at(x0, y0), at(x1, y1), ink, thickness);
    };
    const auto ring = [&](float radius) {
        draw.AddCircle(at(0.5F, 0.5F), ui::em(radius), ink, 16, thickness);
    };
    switch (tool) {
        case Tool::ends:
            line(0.08F, 0.15F, 0.08F, 0.85F);
            line(0.08F, 0.5F, 0.88F, 0.5F);
            line(0.88F, 0.15F, 0.88F, 0.85F);
            break;
        case Tool::present:
            line(0.47F, 0.25F, 0.47F, 0.72F);
            [[fallthrough]];
        case Tool::absent:
            line(0.24F, 0.47F, 0.71F, 0.47F);
            ring(0.46F);
            break;
        case Tool::ungradable:
            draw.AddRect(at(0.06F, 0.1F), at(0.94F, 0.9F), ink, 0, 0, thickness);
            line(0.08F, 0.6F, 0.6F, 0.1F);
            line(0.36F, 0.86F, 0.88F, 0.36F);
            break;
        case Tool::lasso:
            draw.AddEllipse(at(0.52F, 0.36F), ui::em(0.44F), ui::em(0.28F), ink, -0.2F, 16,
                            thickness);
            line(0.3F, 0.6F, 0.36F, 0.8F);
            line(0.36F, 0.8F, 0.12F, 0.96F);
            break;
        case Tool::line:
            draw.AddBezierCubic(at(0, 0.7F), at(0.4F, -0.25F), at(0.55F, 1.25F), at(1, 0.3F), ink,
                                thickness);
            break;
        case Tool::region:
            draw.AddCircleFilled(at(0.36F, 0.62F), ui::em(0.33F), ink);
            draw.AddCircle(at(0.8F, 0.22F), ui::em(0.17F), ink, 10, thickness);
            break;
        case Tool::fovea:
            ring(0.28F);
            line(0.47F, 0, 0.47F, 0.96F);
            line(0, 0.47F, 0.96F, 0.47F);
            break;
    }
}

}  // namespace ezmap
