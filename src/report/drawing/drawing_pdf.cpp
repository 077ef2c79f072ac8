#include "report/drawing/drawing_pdf.hpp"

#include <fmt/format.h>
#include <hpdf.h>

#include <algorithm>
#include <array>
#include <boost/nowide/utf/convert.hpp>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "report/drawing/canvas.hpp"
#include "report/drawing/fonts.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

using boost::nowide::utf::convert_string;

constexpr double lettering_size_px = 72;
constexpr int lettering_height_px = 110;

/// PDF's numbers have a limit, which a line may pass on its way out of a plot.
float real(double value) { return static_cast<float>(std::clamp(value, -30'000., 30'000.)); }

/// A stretch of a label. If it has letters that our font lacks, `text` has their codes.
struct Run {
    std::string text;
    std::u16string meant;
    Image lettered;
    double ems = 0;
};

Run run_of(const std::u32string& letters, bool bold, const Lettering& lettering) {
    Run run;
    for (const char32_t letter : letters)
        run.text += font_has(letter) ? convert_string<char>(&letter, &letter + 1) : code_of(letter);
    run.ems = width_in_ems(run.text, bold);
    if (std::ranges::all_of(letters, font_has)) return run;
    run.meant = convert_string<char16_t>(letters);
    if (lettering)
        run.lettered =
            lettering(convert_string<char>(letters), lettering_size_px, lettering_height_px);
    if (!run.lettered.empty()) run.ems = run.lettered.width / lettering_size_px;
    return run;
}

/// The words from the first that our font cannot set to the last stay together, since they may
/// read from right to left.
std::vector<Run> runs_of(const Label& label, const Lettering& lettering) {
    constexpr std::u32string_view around_words = U" ,;:";
    std::u32string letters = convert_string<char32_t>(label.text);
    std::ranges::replace_if(letters, [](char32_t letter) { return letter < ' '; }, U' ');
    std::size_t first = letters.size();
    std::size_t last = first;
    for (std::size_t i = 0; i < letters.size(); ++i) {
        if (font_has(letters[i])) continue;
        if (first == letters.size()) first = letters.find_last_of(around_words, i) + 1;
        last = i;
    }
    const std::size_t end = std::min(letters.find_first_of(around_words, last), letters.size());
    std::vector<Run> runs;
    for (const std::u32string& part :
         {letters.substr(0, first), letters.substr(first, end - first), letters.substr(end)}) {
        if (!part.empty()) runs.push_back(run_of(part, label.bold, lettering));
    }
    return runs;
}

/// libharu keeps its first error and then does nothing, so only the end is checked.
class PdfWriter {
public:
    explicit PdfWriter(const Lettering& lettering) : lettering_(lettering) {
        if (!pdf()) throw std::bad_alloc();
        HPDF_SetCompressionMode(pdf(), HPDF_COMP_ALL);
        HPDF_UseUTFEncodings(pdf());
        HPDF_SetCurrentEncoder(pdf(), "UTF-8");
        HPDF_Dict_Add(pdf()->catalog, "Lang", HPDF_String_New(pdf()->mmgr, "en", nullptr));
        HPDF_SetInfoAttr(pdf(), HPDF_INFO_CREATOR, "EZMap " EZMAP_VERSION);
        fonts_ = {load_font(false), load_font(true)};
    }

    void add_page(const Drawing& drawing) {
        if (!page_) HPDF_SetInfoAttr(pdf(), HPDF_INFO_TITLE, drawing.title.c_str());
        page_ = HPDF_AddPage(pdf());
        HPDF_Page_SetWidth(page_, real(drawing.size.x));
        HPDF_Page_SetHeight(page_, real(drawing.size.y));
        HPDF_Page_Concat(page_, 1, 0, 0, -1, 0, real(drawing.size.y));
        write(drawing);
    }

    Bytes finish() {
        pdf()->pdf_version = HPDF_VER_15;
        for (const HPDF_Font font : fonts_) name_letters(font);
        if (HPDF_GetError(pdf()) != HPDF_OK || HPDF_SaveToStream(pdf()) != HPDF_OK) {
            throw InputError(
                fmt::format("The PDF could not be made (error {:X}).", HPDF_GetError(pdf())));
        }
        HPDF_UINT32 size = HPDF_GetStreamSize(pdf());
        Bytes bytes(size);
        HPDF_ReadFromStream(pdf(), bytes.data(), &size);
        return bytes;
    }

    void operator()(const Strokes& strokes) {
        set_paint(strokes.paint);
        for (const std::vector<Point>& line : strokes.lines) trace(line, strokes.closed);
        paint_path(strokes.paint);
    }

    void operator()(const Markers& markers) {
        set_paint(markers.paint);
        for (const Point at : markers.centres) {
            std::vector<Point> corners = markers.corners;
            for (Point& corner : corners) corner = at + corner * markers.radius;
            trace(corners, true);
            if (corners.empty())
                HPDF_Page_Circle(page_, real(at.x), real(at.y), real(markers.radius));
            paint_path(markers.paint);
        }
    }

    void operator()(const Label& label) {
        const std::vector<Run> runs = runs_of(label, lettering_);
        double ems = 0;
        for (const Run& run : runs) ems += run.ems;
        const double size = label.room > 0 ? std::min(label.size, label.room / ems) : label.size;
        const Point along = label.upwards ? Point{0, -size} : Point{size, 0};
        // From here on the unit is the text's size, and y runs up as a font's does.
        transform({along,
                   {along.y, -along.x},
                   label.at - along * (ems * static_cast<int>(label.anchor) / 2)});
        if (label.halo) {
            set_paint({.fill = rgb(0xffffff, 200)});
            HPDF_Page_Rectangle(page_, 0, -0.2F, real(ems), 1);
            HPDF_Page_Fill(page_);
            set_opacity(255, 255);
        }
        set_paint({.fill = label.colour});
        double x = 0;
        for (const Run& run : runs) {
            write_run(run, x, label);
            x += run.ems;
        }
    }

    void operator()(const Picture& picture) {
        const Bytes jpeg = jpeg_of(picture);
        HPDF_Page_DrawImage(page_, HPDF_LoadJpegImageFromMem(pdf(), jpeg.data(), jpeg.size()),
                            real(picture.at.x), real(picture.at.y + picture.size.y),
                            real(picture.size.x), real(-picture.size.y));
    }

    void operator()(const Inset& inset) {
        transform({{inset.scale, 0}, {0, inset.scale}, inset.at});
        HPDF_Page_Rectangle(page_, 0, 0, real(inset.drawing->size.x), real(inset.drawing->size.y));
        HPDF_Page_Clip(page_);
        HPDF_Page_EndPath(page_);
        write(*inset.drawing);
    }

private:
    [[nodiscard]] HPDF_Doc pdf() const { return document_.get(); }

    /// This version of libharu offers to load a font only from a file, which a page has not.
    HPDF_Font load_font(bool bold) {
        const auto file = font_file(bold);
        const HPDF_Stream stream = HPDF_MemStream_New(pdf()->mmgr, file.size());
        if (!stream) throw std::bad_alloc();
        HPDF_Stream_Write(stream, file.data(), file.size());
        const HPDF_FontDef font = HPDF_TTFontDef_Load(pdf()->mmgr, stream, HPDF_TRUE);
        if (!font) throw std::bad_alloc();
        HPDF_List_Add(pdf()->fontdef_list, font);
        std::string subset_tag = bold ? "EZMAPB" : "EZMAPR";
        HPDF_TTFontDef_SetTagName(font, subset_tag.data());
        return HPDF_GetFont(pdf(), font->base_font, "UTF-8");
    }

    /// libharu's own table from glyphs to letters is of a kind that not all readers take.
    void name_letters(HPDF_Font font) const {
        if (!font) return;
        std::string table =
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
            "1 begincodespacerange <0000> <FFFF> endcodespacerange\n";
        for (const int block : blocks_of_letters_)
            table += fmt::format("1 beginbfrange <{0:02X}00> <{0:02X}FF> <{0:02X}00> endbfrange\n",
                                 block);
        table += "endcmap CMapName currentdict /CMap defineresource pop end end\n";
        const HPDF_Dict stream = HPDF_DictStream_New(pdf()->mmgr, pdf()->xref);
        if (!stream) return;
        HPDF_Stream_WriteStr(stream->stream, table.c_str());
        HPDF_Dict_Add(font, "ToUnicode", stream);
    }

    void write(const Drawing& drawing) {
        const auto alone = [&](const auto& shape) {
            HPDF_Page_GSave(page_);
            (*this)(shape);
            HPDF_Page_GRestore(page_);
        };
        const Point size = drawing.size;
        if (drawing.ground.alpha > 0)
            alone(Strokes{{{{}, {size.x, 0}, size, {0, size.y}}}, {.fill = drawing.ground}, true});
        for (const Drawing::Shape& shape : drawing.shapes) std::visit(alone, shape);
    }

    void write_run(const Run& run, double x, const Label& label) {
        for (const char32_t letter : convert_string<char32_t>(run.text))
            blocks_of_letters_.insert(static_cast<int>(letter >> 8U));
        if (!run.meant.empty()) {
            std::string mark = "/Span << /ActualText <FEFF";
            for (const char16_t unit : run.meant)
                mark += fmt::format("{:04X}", static_cast<unsigned>(unit));
            write_operator(mark + "> >> BDC\n");
        }
        const bool hidden = !run.lettered.empty();
        const double squeeze = hidden ? run.ems / width_in_ems(run.text, label.bold) : 1;
        HPDF_Page_BeginText(page_);
        HPDF_Page_SetFontAndSize(page_, label.bold ? fonts_.back() : fonts_.front(), 1);
        HPDF_Page_SetTextRenderingMode(page_, hidden ? HPDF_INVISIBLE : HPDF_FILL);
        HPDF_Page_SetTextMatrix(page_, real(squeeze), 0, 0, 1, real(x), 0);
        HPDF_Page_ShowText(page_, run.text.c_str());
        HPDF_Page_EndText(page_);
        if (!run.meant.empty()) write_operator("EMC\n");
        if (hidden) write_lettered(run, x, label.colour);
    }

    void write_lettered(const Run& run, double x, Rgba colour) {
        const Image& cover = run.lettered;
        Bytes ink;
        for (std::size_t i = 0; i < cover.pixels.size(); ++i)
            ink.insert(ink.end(), {colour.red, colour.green, colour.blue});
        const auto load = [&](const Bytes& pixels, HPDF_ColorSpace space) {
            return HPDF_LoadRawImageFromMem(pdf(), pixels.data(), cover.width, cover.height, space,
                                            8);
        };
        const HPDF_Image image = load(ink, HPDF_CS_DEVICE_RGB);
        HPDF_Image_AddSMask(image, load(cover.pixels, HPDF_CS_DEVICE_GRAY));
        const double height = cover.height / lettering_size_px;
        HPDF_Page_DrawImage(page_, image, real(x), real(-height / 5), real(run.ems), real(height));
    }

    void write_operator(const std::string& text) const {
        if (page_)
            HPDF_Stream_WriteStr(static_cast<HPDF_PageAttr>(page_->attr)->stream, text.c_str());
    }

    void transform(const Affine& outer_from_inner) const {
        const auto& [x_axis, y_axis, origin] = outer_from_inner;
        HPDF_Page_Concat(page_, real(x_axis.x), real(x_axis.y), real(y_axis.x), real(y_axis.y),
                         real(origin.x), real(origin.y));
    }

    void trace(const std::vector<Point>& line, bool closed) const {
        auto* step = HPDF_Page_MoveTo;
        for (const Point at : line)
            std::exchange(step, HPDF_Page_LineTo)(page_, real(at.x), real(at.y));
        if (closed && !line.empty()) HPDF_Page_ClosePath(page_);
    }

    void set_opacity(std::uint8_t fill, std::uint8_t stroke) {
        HPDF_ExtGState& state = opacities_[{fill, stroke}];
        if (!state) {
            state = HPDF_CreateExtGState(pdf());
            HPDF_ExtGState_SetAlphaFill(state, real(fill / 255.));
            HPDF_ExtGState_SetAlphaStroke(state, real(stroke / 255.));
        }
        HPDF_Page_SetExtGState(page_, state);
    }

    void set_paint(const Paint& paint) {
        const auto set = [&](auto* setter, Rgba colour) {
            if (colour.alpha == 0) return;
            setter(page_, real(colour.red / 255.), real(colour.green / 255.),
                   real(colour.blue / 255.));
        };
        set(HPDF_Page_SetRGBFill, paint.fill);
        set(HPDF_Page_SetRGBStroke, paint.stroke);
        if (paint.fill.alpha % 255 != 0 || paint.stroke.alpha % 255 != 0)
            set_opacity(paint.fill.alpha, paint.stroke.alpha);
        if (paint.stroke.alpha == 0) return;
        HPDF_Page_SetLineWidth(page_, real(paint.width));
        if (paint.dash_and_gap.front() > 0)
            HPDF_Page_SetDash(page_, paint.dash_and_gap.data(), 2, 0);
        if (!paint.round) return;
        HPDF_Page_SetLineCap(page_, HPDF_ROUND_END);
        HPDF_Page_SetLineJoin(page_, HPDF_ROUND_JOIN);
    }

    void paint_path(const Paint& paint) const {
        if (HPDF_Page_GetGMode(page_) != HPDF_GMODE_PATH_OBJECT) return;
        if (paint.fill.alpha == 0) {
            HPDF_Page_Stroke(page_);
        } else if (paint.stroke.alpha == 0) {
            HPDF_Page_Fill(page_);
        } else {
            HPDF_Page_FillStroke(page_);
        }
    }

    const Lettering& lettering_;
    std::unique_ptr<HPDF_Doc_Rec, void (*)(HPDF_Doc)> document_{HPDF_New(nullptr, nullptr),
                                                                HPDF_Free};
    HPDF_Page page_ = nullptr;
    std::array<HPDF_Font, 2> fonts_{};
    std::map<std::pair<int, int>, HPDF_ExtGState> opacities_;
    std::set<int> blocks_of_letters_;  ///< Of 256 each.
};

}  // namespace

Bytes pdf_of(std::span<const Drawing> pages, const Lettering& lettering) {
    PdfWriter writer(lettering);
    for (const Drawing& page : pages) writer.add_page(page);
    return writer.finish();
}

}  // namespace ezmap
