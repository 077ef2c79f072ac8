#pragma once

#include <string>

#include "report/tables/records.hpp"

namespace ezmap {

/// A file for the user.
struct Download {
    std::string name;
    std::string mime_type;
    std::string bytes;
    bool svg_as_png = false;  ///< The bytes are SVG, of which the browser makes the PNG.
};

inline Download csv_download(const std::string& stem, const std::string& text) {
    return {stem + ".csv", "text/csv", std::string(byte_order_mark) + text};
}

inline Download svg_download(const std::string& stem, std::string svg, bool as_png) {
    return {stem + (as_png ? ".png" : ".svg"), "image/svg+xml", std::move(svg), as_png};
}

}  // namespace ezmap
