#pragma once

#include <string>

#include "scan/image.hpp"

namespace ezmap {

/// A `Lettering` by Pango, which any Linux desktop has. It is looked for only when it is first
/// needed, so the command runs without it.
Image system_lettering(const std::string& text, double size_px, int height_px);

}  // namespace ezmap
