#include "report/drawing/markup.hpp"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace ezmap {
namespace {

// 186 x 255 mm is what A4 and Letter have in common inside the margins.
constexpr std::string_view page_css = R"(
@page { margin: 12mm; }
* { box-sizing: border-box; }
body { width: 186mm; margin: 10mm auto; color: #14181d; background: #fff;
  font: 9.5pt/1.35 system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  print-color-adjust: exact; -webkit-print-color-adjust: exact; overflow-wrap: anywhere; }
@media print { body { margin: 0 auto; } }
h1 { margin: 0 0 2mm; padding-bottom: 1.5mm; font-size: 15pt; border-bottom: 1.5pt solid #14181d; }
h2 { margin: 3mm 0 1mm; font-size: 10pt; }
p { margin: 1.5mm 0; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.6mm 1.2mm; text-align: left; vertical-align: top; font-weight: normal;
  border-bottom: 0.5pt solid #d5d9de; }
th { color: #4a535e; overflow-wrap: normal; }
figure { margin: 2mm 0; break-inside: avoid; }
figure > svg, figure > img { display: block; width: 100%; height: auto; }
.columns { display: flex; gap: 6mm; align-items: flex-start; }
.columns > * { flex: 1; min-width: 0; }
.number { text-align: right; white-space: nowrap; }
.note, figcaption, footer { color: #4a535e; font-size: 8pt; }
.flags { margin: 2mm 0; padding: 1.2mm 2mm 1.2mm 6mm; background: #fff5dc; font-size: 8.5pt;
  border-left: 2.5pt solid #b87700; }
footer { margin-top: 2mm; padding-top: 1mm; border-top: 0.5pt solid #14181d; }
)";

}  // namespace

std::string escaped(std::string_view text) {
    constexpr std::string_view special = "&<>\"'";
    std::string result;
    result.reserve(text.size());
    for (const char letter : text) {
        // XML has no way to write these.
        const bool control = static_cast<unsigned char>(letter) < ' ' && letter != '\n';
        if (special.find(letter) != std::string_view::npos) {
            result += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            result += control ? ' ' : letter;
        }
    }
    return result;
}

std::size_t width_in_letters(std::string_view text) {
    std::size_t width = 0;
    for (const unsigned char byte : text) {
        const bool starts_wide_letter = (byte >= 0xE3 && byte <= 0xED) || byte >= 0xF0;
        width += starts_wide_letter ? 2 : (byte & 0xC0U) != 0x80;
    }
    return width;
}

std::string data_url(std::string_view media_type, std::span<const std::uint8_t> bytes) {
    namespace iterators = boost::archive::iterators;
    using Base64 =
        iterators::base64_from_binary<iterators::transform_width<const std::uint8_t*, 6, 8>>;
    std::string encoded(Base64(bytes.data()), Base64(bytes.data() + bytes.size()));
    encoded.resize((bytes.size() + 2) / 3 * 4, '=');
    return fmt::format("data:{};base64,{}", media_type, encoded);
}

std::string report_page(std::string_view title, std::string_view body_html,
                        std::string_view extra_css) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}{2}</style>
</head>
<body>
<main>
<h1>{0}</h1>
{3}
</main>
<footer>EZMap {4}. Research software, not a medical device.</footer>
</body>
</html>
)",
                       escaped(title), page_css, extra_css, body_html, EZMAP_VERSION);
}

}  // namespace ezmap
