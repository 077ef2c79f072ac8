#pragma once

#include <functional>
#include <span>
#include <string>

#include "formats/byte_source.hpp"
#include "report/drawing/drawing.hpp"
#include "scan/image.hpp"

namespace ezmap {

/// Sets one line in the computer's own fonts, which join and order the letters of any script. It
/// gives how much they cover each pixel of an image of that height, with the baseline four fifths
/// of the way down; or nothing, if no font has them.
using Lettering = std::function<Image(const std::string& text, double size_px, int height_px)>;

/// A page for each drawing, whose units are points. The same drawings give the same bytes.
/// Words with letters that our font lacks are left to `lettering`; failing that, such letters
/// appear as their codes. Either way they can be copied and searched as what they are.
Bytes pdf_of(std::span<const Drawing> pages, const Lettering& lettering = {});

}  // namespace ezmap
