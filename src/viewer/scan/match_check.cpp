// The infrared image, the other picture and their chequerboard, with pairs of landmarks.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "perimetry/registering.hpp"
#include "study/function/attachments.hpp"
#include "study/function/visit_function.hpp"
#include "viewer/scan/function_view.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

Point size_of(const Image& image) { return {1. * image.width, 1. * image.height}; }

/// The pane's content spans `extent`. Draw on it, then call ui::end_pane.
ui::Pane begin_picture(const char* name, ImVec2 size, const Image& image, Point extent,
                       std::uint64_t key, MatchView::Picture& view) {
    const ui::Pane pane = ui::begin_pane(name, size, {.max = extent}, view.pan_zoom, true);
    if (!image.empty()) {
        if (!view.texture.holds(key)) {
            view.texture.upload(key, gl::Texture::Format::grey, image.width, image.height,
                                image.pixels.data(), true);
        }
        ImGui::GetWindowDrawList()->AddImage(view.texture.id(), pane.on_screen({}),
                                             pane.on_screen(extent));
    }
    ui::caption(pane.min + ImVec2(ui::em(0.375F), ui::em(0.375F)), {0, 0}, name);
    return pane;
}

void draw_cross(const ui::Pane& pane, Point at, const std::string& name) {
    const ImVec2 centre = pane.on_screen(at);
    for (const ImVec2 way : {ImVec2(1, 0), ImVec2(-1, 0), ImVec2(0, 1), ImVec2(0, -1)}) {
        ImGui::GetWindowDrawList()->AddLine(centre + way * ui::em(0.15F),
                                            centre + way * ui::em(0.55F), ui::image_cursor,
                                            ui::em(0.1F));
    }
    if (!name.empty())
        ui::caption(centre + ImVec2(ui::em(0.3F), ui::em(0.3F)), {0, 0}, name, ui::image_cursor);
}

bool is_within(Point at, Point extent) {
    return at.x >= 0 && at.y >= 0 && at.x <= extent.x && at.y <= extent.y;
}

void send_landmarks(Page& page, std::vector<Landmark> landmarks) {
    page.send(
        [landmarks = std::move(landmarks)](Session& s) { s.overlays.set_landmarks(landmarks); });
}

void mark_on_picture(Page& page, const Overlaying::Check& check, MatchView& view, Point pixel) {
    std::vector<Landmark> landmarks = check.landmarks;
    landmarks.push_back({*std::exchange(view.half_pair_mm, {}), pixel});
    view.aim.reset();
    send_landmarks(page, std::move(landmarks));
}

/// The arrow keys move a cross over the image whose turn it is, and M marks its place.
void follow_keys(Page& page, const Overlaying::Check& check, MatchView& view, Point infrared_mm) {
    const Point extent = view.half_pair_mm ? size_of(check.overlay.picture) : infrared_mm;
    const auto steps = [](ImGuiKey plus, ImGuiKey minus) {
        const auto presses = [](ImGuiKeyChord key) {
            return 10 * ui::shortcut(key, "Move the landmark's cross", true) +
                   ui::shortcut(ImGuiMod_Shift | key, "Move it finely", true);
        };
        return 1. * (presses(plus) - presses(minus));
    };
    const Point move{steps(ImGuiKey_RightArrow, ImGuiKey_LeftArrow),
                     steps(ImGuiKey_DownArrow, ImGuiKey_UpArrow)};
    const Point aim = view.aim.value_or(extent * 0.5);
    if (const Point moved = aim + move * (extent.x / 500);
        move != Point{} && is_within(moved, extent))
        view.aim = moved;
    if (!ui::shortcut(ImGuiKey_M, "Mark a landmark at the cross")) return;
    if (view.half_pair_mm) {
        mark_on_picture(page, check, view, aim);
        return;
    }
    view.half_pair_mm = aim;
    view.aim = size_of(check.overlay.picture) * 0.5;
    if (check.registration) {
        const Point expected = check.registration->pixel_from_fundus(aim);
        if (is_within(expected, size_of(check.overlay.picture))) view.aim = expected;
    }
}

void draw_controls(Page& page, const Overlaying::Check& check, const ScanInfo& info,
                   MatchView& view) {
    const auto end = [&](bool keep) {
        page.send([keep](Session& s) { s.overlays.end_check(keep); });
    };
    ui::heading(fmt::format(
        "{}: {}", title_of(check.overlay.examination.get()),
        check.registration ? "placed " + registration_text(*check.registration) : "not placed"));
    ui::text(
        "Vessels should run on from square to square. To correct the match, mark a vessel "
        "crossing on the infrared image and then on the picture, for three or more "
        "crossings far apart. Click, or use the arrow keys and M.");
    if (ui::primary_button(check.is_changed ? "Keep this match" : "Done")) end(true);
    ui::same_line_if_room(ui::button_width("Cancel"));
    if (ImGui::Button("Cancel") || ui::shortcut(ImGuiKey_Escape, "End the check of the match"))
        end(false);
    ui::same_line_if_room(ui::button_width("Take back a landmark"));
    ImGui::BeginDisabled(check.landmarks.empty() && !view.half_pair_mm);
    if (ImGui::Button("Take back a landmark")) {
        view.aim.reset();
        if (!std::exchange(view.half_pair_mm, {}))
            send_landmarks(page, {check.landmarks.begin(), check.landmarks.end() - 1});
    }
    ImGui::EndDisabled();
    ui::same_line_if_room(ui::button_width("Register automatically"));
    if (ImGui::Button("Register automatically"))
        page.send([](Session& s) { s.overlays.register_automatically(); });
    if (!check.problem.empty()) ui::warning(check.problem);
    if (!check.registration) return;
    for (const std::string& caution : cautions_on(nullptr, *check.registration, info))
        ui::warning(caution);
}

}  // namespace

bool draw_match_check(Page& page, const ScanView& scan, MatchView& view) {
    const Session& session = page.session;
    const Overlaying::Check* check = session.overlays.check();
    if (!check) {
        view.half_pair_mm = view.aim = std::nullopt;
        view.infrared.pan_zoom = view.other.pan_zoom = view.chequerboard.pan_zoom = {};
        return false;
    }
    const Point infrared_mm = scan.info.fundus_size_mm.value_or(Point{1, 1});
    const Image& picture = check->overlay.picture;
    ui::begin_panel("match");
    draw_controls(page, *check, scan.info, view);
    follow_keys(page, *check, view, infrared_mm);

    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool in_a_row = room.x > ui::em(40);
    const float width = in_a_row ? (room.x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3 - 1 : room.x;
    const ImVec2 size{width, in_a_row ? std::max(room.y, ui::em(12)) : width};
    const auto key = gl::key_of(scan.id, session.overlays.image_serial());

    const ui::Pane infrared = begin_picture("Infrared image", size, session.fundus(scan.id),
                                            infrared_mm, key, view.infrared);
    for (std::size_t i = 0; i < check->landmarks.size(); ++i)
        draw_cross(infrared, check->landmarks[i].from_mm, std::to_string(i + 1));
    if (const auto at = view.half_pair_mm ? view.half_pair_mm : view.aim)
        draw_cross(infrared, *at, "");
    ui::end_pane();

    if (in_a_row) ImGui::SameLine();
    const ui::Pane other =
        begin_picture("Picture", size, picture, size_of(picture), key, view.other);
    for (std::size_t i = 0; i < check->landmarks.size(); ++i)
        draw_cross(other, check->landmarks[i].to, std::to_string(i + 1));
    if (view.half_pair_mm && view.aim) draw_cross(other, *view.aim, "");
    if (view.half_pair_mm) {
        constexpr const char* hint = "Now mark the same place here";
        ui::caption(other.min + ImVec2(ui::em(0.375F), ui::em(1.75F)), {0, 0}, hint,
                    ui::image_cursor);
    }
    ui::end_pane();

    if (in_a_row) ImGui::SameLine();
    begin_picture("Chequerboard", size, check->chequerboard, infrared_mm, key, view.chequerboard);
    ui::end_pane();
    ui::end_panel();

    if (infrared.clicked && is_within(infrared.pointer, infrared_mm)) {
        view.half_pair_mm = infrared.pointer;
        view.aim.reset();
    } else if (other.clicked && view.half_pair_mm && is_within(other.pointer, size_of(picture))) {
        mark_on_picture(page, *check, view, other.pointer);
    }
    return true;
}

}  // namespace ezmap
