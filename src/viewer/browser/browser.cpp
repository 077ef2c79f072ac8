#include "viewer/browser/browser.hpp"

#include <emscripten/emscripten.h>
#include <emscripten/val.h>

#include <cstdint>

#include "worker/js_buffers.hpp"

namespace ezmap::browser {
namespace {

using emscripten::val;

template <typename Result = void, typename... Arguments>
Result call(const char* name, const Arguments&... arguments) {
    return val::module_property("host").call<Result>(name, arguments...);
}

}  // namespace

void request_frame(int delay_ms) { call("request_frame", delay_ms); }
void run_self_test() { call("run_self_test"); }
void apply_update() { call("apply_update"); }
void show_text(const std::string& json) { call("show_text", json); }
void show_controls(const std::string& json) { call("show_controls", json); }
void set_cursor(const char* css_name) { call("set_cursor", val(css_name)); }

void set_address_option(const std::string& name, const std::string& value) {
    call("set_address_option", name, value);
}

std::string address_option(const std::string& name) {
    return call<std::string>("address_option", name);
}

std::string address() { return call<std::string>("address"); }

void pick_scans(bool folder) { call("pick_scans", folder); }

void save(const Download& file) {
    if (file.svg_as_png) {
        call("save_svg_as_png", file.name, file.bytes);
        return;
    }
    const auto* data = reinterpret_cast<const std::uint8_t*>(file.bytes.data());
    call("save", file.name, file.mime_type,
         val(emscripten::typed_memory_view(file.bytes.size(), data)));
}

void save_canvas_part(const std::string& name, float left, float top, float width, float height) {
    call("save_canvas_part", name, left, top, width, height);
}

void print(const std::string& html) { call("print", html); }
bool copy_text(const std::string& text) { return call<bool>("copy_text", text); }

std::vector<std::uint8_t> draw_text(const std::string& text, float size_px, int height_px) {
    return bytes_from_js(call<val>("draw_text", text, size_px, height_px));
}

double now_s() { return emscripten_get_now() / 1000; }

}  // namespace ezmap::browser
