#pragma once

#include "viewer/common/page.hpp"
#include "viewer/scan/caliper.hpp"

// The present tool at work in the B-scan and on the map, by mouse, finger or keyboard.
namespace ezmap {

/// Works the tool, and draws its marks over the grading: the grips at the EZ's ends, the brush and
/// the stroke's path. A caliper in use comes before any tool.
void use_tool(Page& page, const ScanView& scan, const ui::Pane& pane, Surface surface,
              Caliper& caliper);

/// Starts and ends strokes that follow the cursor.
void follow_stroke_keys(Page& page);

}  // namespace ezmap
