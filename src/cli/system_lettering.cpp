#include "cli/system_lettering.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <memory>

namespace ezmap {
namespace {

void* pango() {
    static void* const library = dlopen("libpangocairo-1.0.so.0", RTLD_NOW | RTLD_LOCAL);
    return library;
}

/// A function of Pango, or of the libraries that it links. The arguments have its exact types.
template <typename Result = void, typename... Arguments>
Result call(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(pango(), name))(arguments...);
}

auto owned(void* object, const char* release) {
    const auto deleter = [release](void* it) { call(release, it); };
    return std::unique_ptr<void, decltype(deleter)>(object, deleter);
}

}  // namespace

Image system_lettering(const std::string& text, double size_px, int height_px) {
    constexpr int alpha_only = 2;  // CAIRO_FORMAT_A8, whose rows are a multiple of four bytes
    constexpr double units_per_px = 1024;
    if (!pango()) return {};
    const auto context = owned(call<void*>("pango_font_map_create_context",
                                           call<void*>("pango_cairo_font_map_get_default")),
                               "g_object_unref");
    const auto layout = owned(call<void*>("pango_layout_new", context.get()), "g_object_unref");
    const auto font = owned(call<void*>("pango_font_description_from_string",
                                        fmt::format("Sans {}px", size_px).c_str()),
                            "pango_font_description_free");
    call("pango_layout_set_font_description", layout.get(), font.get());
    call("pango_layout_set_text", layout.get(), text.c_str(), -1);
    int width = 0;
    int height = 0;
    call("pango_layout_get_pixel_size", layout.get(), &width, &height);
    if (width <= 0 || call<int>("pango_layout_get_unknown_glyphs_count", layout.get()) > 0)
        return {};

    Image cover((width + 3) / 4 * 4, height_px);
    const auto surface = owned(call<void*>("cairo_image_surface_create_for_data", cover.row(0),
                                           alpha_only, cover.width, cover.height, cover.width),
                               "cairo_surface_destroy");
    const auto pen = owned(call<void*>("cairo_create", surface.get()), "cairo_destroy");
    call("cairo_move_to", pen.get(), 0.,
         0.8 * height_px - call<int>("pango_layout_get_baseline", layout.get()) / units_per_px);
    call("pango_cairo_show_layout", pen.get(), layout.get());
    call("cairo_surface_flush", surface.get());
    return cover;
}

}  // namespace ezmap
