#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace ezmap {

/// Keeps text text in HTML and SVG, in an element or in a quoted attribute.
std::string escaped(std::string_view text);

/// East Asian letters count twice.
std::size_t width_in_letters(std::string_view text);

/// For an `<img>` or `<image>`, as in `data_url("image/png", bytes)`.
std::string data_url(std::string_view media_type, std::span<const std::uint8_t> bytes);

/// A self-contained report for A4 or Letter paper, with the title as its heading and EZMap's
/// version and disclaimer at its foot. It can neither run a script nor load anything.
/// `body_html` may use `h2`, `table`, `figure` and the classes `columns` (children side by side),
/// `number` (a right-aligned cell), `note` (small print) and `flags` (a list of warnings).
std::string report_page(std::string_view title, std::string_view body_html,
                        std::string_view extra_css = {});

}  // namespace ezmap
