// The page's events: `Viewer` in web/types.d.ts.

#include <emscripten/bind.h>
#include <emscripten/eventloop.h>
#include <fmt/format.h>

#include "session/page_text.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/browser/browser_host.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/window.hpp"
#include "worker/js_buffers.hpp"

namespace ezmap {
namespace {

using emscripten::val;

// Without a GPU, every frame takes its time from the workers.
constexpr int frame_delay_while_working_ms = 600;

/// All that the page holds. JavaScript makes the one.
class Viewer : public Window {
public:
    void start(const val& settings) {
        const auto text = [&](const char* key) { return settings[key].as<std::string>(); };
        session_.runtime = {.workers = settings["workers"].as<int>(),
                            .offline = settings["offline"].as<bool>(),
                            .secure = settings["secure"].as<bool>(),
                            .update_ready = session_.runtime.update_ready};
        shell_.settings.restore(text("theme"), settings["text_percent"].as<int>());
        open(bytes_from_js(settings["regular_font"]), bytes_from_js(settings["medium_font"]));
        run([&](Session& s) {
            shell_.address.open(s);
            if (!text("method").empty()) s.method.choose({.name = text("method")});
        });
    }

    void draw_frame(int width_px, int height_px, float pixel_ratio) {
        if (std::exchange(commands_ran_, false)) advance();
        draw(width_px, height_px, pixel_ratio, shell_.settings.theme, shell_.settings.text_percent,
             [&] { draw_shell(page_, shell_); });
        if (!session_.runtime.loading()) gl::compile_programs();
        publish();
        const auto commands = page_.take_commands();
        for (const Session::Command& command : commands) session_.run(command);
        session_.dispatch();
        if (commands.empty()) return;
        // The frame that has been drawn does not wait for what follows from them.
        commands_ran_ = true;
        carry_on_soon();
        input_arrived();
    }

    void open_files(const val& list) {
        run([&](Session& s) { s.opening.open(file_refs(list)); });
    }

    void files_replaced(const val& list) {
        run([&](Session& s) { s.opening.reopen(file_refs(list)); });
    }

    void paste(const std::string& text) {
        run([&](Session& s) { s.opening.paste(text); });
    }

    /// As a click would, it first ends a stroke, so that nothing acts on half of one.
    void activate(ImGuiID id) {
        if (session_.desk.stroke()) run([](Session& s) { s.desk.tools.release(); });
        activate_control(id);
    }

    void answered(int ticket, const val& result, const std::string& cause) {
        run([&](Session&) { host_.answer(ticket, result, cause); });
    }

    void work_erased_elsewhere() {
        run([](Session& s) { s.autosaving.erased_elsewhere(); });
    }

    void report_error(const std::string& text) {
        run([&](Session& s) { s.report_error(text); });
    }

    void page_lock_checked(bool locked) {
        run([&](Session& s) { s.runtime.page_locked = locked; });
    }

    void update_ready() { session_.runtime.update_ready = true; }

    void worker_ready(int worker, bool locked, bool gpu) {
        run([&](Session& s) { s.worker_ready(worker, locked, gpu); });
    }

    void worker_replied(int worker, std::string header, const val& buffers) {
        Reply reply = unpack_reply(message_from_js(std::move(header), buffers));
        carry_on(session_.worker_replied(worker, std::move(reply)));
    }

    void worker_crashed(int worker, const std::string& path) {
        run([&](Session& s) { s.worker_crashed(worker, path); });
    }

    void worker_unusable(int worker, const std::string& cause) {
        run([&](Session& s) { s.worker_unusable(worker, cause); });
    }

    void gpu_failed(const std::string& cause) {
        run([&](Session& s) { s.gpu_failed(cause); });
    }

    void self_test_done(double wasm_ms, double gpu_ms) {
        session_.runtime.self_test =
            fmt::format(
                "One worker graded a block of simulated B-scans in {:.0f} ms in WebAssembly",
                wasm_ms) +
            (gpu_ms < 0 ? ". WebGPU is not in use."
                        : fmt::format(" and in {:.0f} ms on WebGPU. The results agree.", gpu_ms));
        browser::request_frame();
    }

private:
    void run(const Session::Command& command) {
        session_.run(command);
        carry_on(true);
    }

    /// Returns whether it has done all that it can.
    bool advance() {
        commands_ran_ = false;
        const bool more = session_.advance();
        if (more) carry_on_soon();
        return !more;
    }

    /// After anything has happened: sets the work going, and tells the page.
    void carry_on(bool worth_a_frame) {
        advance();
        if (worth_a_frame) publish();
        browser::request_frame(worth_a_frame ? 0 : frame_delay_while_working_ms);
    }

    /// By a timer, since a hidden tab draws no frames.
    void carry_on_soon() {
        if (std::exchange(timer_is_set_, true)) return;
        const auto tick = [](void* self) {
            auto& viewer = *static_cast<Viewer*>(self);
            viewer.timer_is_set_ = false;
            const bool done = viewer.advance();
            browser::request_frame(done ? 0 : frame_delay_while_working_ms);
        };
        emscripten_set_timeout(tick, 0, this);
    }

    void publish() {
        std::string text = page_text(session_);
        if (text == published_) return;
        published_ = std::move(text);
        browser::show_text(published_);
        // A table's columns fit what they held in the frame before, so results need two.
        if (!session_.analysis()) input_arrived();
    }

    BrowserHost host_;
    Session session_{host_};
    Page page_{session_};
    Shell shell_{.host = host_};
    std::string published_;
    bool commands_ran_ = false;
    bool timer_is_set_ = false;
};

}  // namespace

EMSCRIPTEN_BINDINGS(viewer) {
    emscripten::class_<Window>("Window")
        .function("input_arrived", &Window::input_arrived)
        .function("wheel", &Window::wheel)
        .function("pressed_at", &Window::pressed_at)
        .function("pinch", &Window::pinch)
        .function("gl_restored", &Window::gl_restored)
        .function("use_touch", &Window::use_touch)
        .function("edit_control", &Window::edit_control)
        .function("focus_control", &Window::focus_control);
    emscripten::class_<Viewer, emscripten::base<Window>>("Viewer")
        .constructor()
        .function("start", &Viewer::start)
        .function("draw_frame", &Viewer::draw_frame)
        .function("open_files", &Viewer::open_files)
        .function("files_replaced", &Viewer::files_replaced)
        .function("activate_control", &Viewer::activate)
        .function("paste", &Viewer::paste)
        .function("answered", &Viewer::answered)
        .function("work_erased_elsewhere", &Viewer::work_erased_elsewhere)
        .function("report_error", &Viewer::report_error)
        .function("page_lock_checked", &Viewer::page_lock_checked)
        .function("update_ready", &Viewer::update_ready)
        .function("worker_ready", &Viewer::worker_ready)
        .function("worker_replied", &Viewer::worker_replied)
        .function("worker_crashed", &Viewer::worker_crashed)
        .function("worker_unusable", &Viewer::worker_unusable)
        .function("gpu_failed", &Viewer::gpu_failed)
        .function("self_test_done", &Viewer::self_test_done);
}

}  // namespace ezmap
