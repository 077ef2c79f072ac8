#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/browser/browser.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

std::string time_left_text(double started_s, double fraction) {
    const double elapsed_s = browser::now_s() - started_s;
    if (elapsed_s < 2 || fraction <= 0) return "";
    const double left_s = elapsed_s * (1 - fraction) / fraction;
    return left_s > 90 ? fmt::format(", about {:.0f} min left", left_s / 60)
                       : fmt::format(", about {:.0f} s left", std::ceil(left_s));
}

void draw_progress(Page& page, const Session::Progress& progress, double& started_s) {
    if (started_s == 0) started_s = browser::now_s();
    if (ImGui::Button("Cancel")) page.send([](Session& s) { s.cancel_analysis(); });
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(progress.fraction),
                       {std::min(ui::em(10), ImGui::GetWindowWidth() / 8), 0}, "");
    ImGui::SameLine();
    const std::string what =
        progress.scans == 0 ? "Opening"
        : progress.scans == 1
            ? "Analysing"
            : fmt::format("Analysing scan {} of {}", progress.scans_done + 1, progress.scans);
    ui::label(what + time_left_text(started_s, progress.fraction));
}

void draw_hint(std::string_view hint, float room_after) {
    const float width = ImGui::CalcTextSize(std::string(hint).c_str()).x;
    ImGui::SameLine(0, ui::em(2));
    if (!hint.empty() && width + room_after < ImGui::GetContentRegionAvail().x) ui::label(hint);
}

std::string runtime_text(const Runtime& runtime) {
    if (runtime.loading()) return "Starting…";
    const int workers = runtime.workers - static_cast<int>(runtime.unusable.size());
    std::string backend =
        runtime.gpu ? "WebGPU"
                    : fmt::format("WebAssembly, {} worker{}", workers, workers == 1 ? "" : "s");
    if (runtime.secure) return backend;
    return backend + " · no WebGPU or offline use over plain HTTP";
}

}  // namespace

float status_bar_height(const Session& session) {
    // Only Cancel needs a finger's height.
    const float line = ui::em() + 2 * ui::em(0.1F);
    return (session.analysis() ? ui::touchable(line) : line) + ImGui::GetStyle().ItemSpacing.y;
}

void draw_status_bar(Page& page, Shell& shell) {
    const Session& session = page.session;
    const float height = status_bar_height(session) - ImGui::GetStyle().ItemSpacing.y;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        {ImGui::GetStyle().FramePadding.x, (height - ui::em()) / 2});
    if (const bool saving = session.saving.stage() != Saving::Stage::idle;
        saving || session.is_reading_files()) {
        ImGui::SetCursorPosX(ui::em(1.125F));
        ui::label(saving ? "Saving the study…" : "Reading the file…");
    } else if (const auto progress = session.analysis()) {
        draw_progress(page, *progress, shell.analysis_started_s);
    } else {
        shell.analysis_started_s = 0;
        ImGui::SetCursorPosX(ui::em(1.125F));
        ui::label("Research software, not a medical device", ui::palette().muted);
    }
    const std::string runtime =
        (session.autosaving.holds_all() ? "Autosaved · " : "") + runtime_text(session.runtime);
    const float width = ImGui::CalcTextSize(runtime.c_str()).x + ui::em(0.5F);
    draw_hint(tool_hint(session), width + ui::em());
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImGui::GetContentRegionMax().x - width));
    if (ImGui::GetContentRegionAvail().x + 1 >= width) {
        ui::label(runtime, ui::palette().muted);
    } else {
        ImGui::Dummy({});
    }
    ImGui::PopStyleVar();
}

}  // namespace ezmap
