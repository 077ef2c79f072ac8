#include "viewer/ui/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "viewer/ui/context.hpp"
#include "viewer/ui/controls.hpp"

namespace ezmap::ui {
namespace {

/// ImGui may wrap after any point, and "−6." on one line with "86" on the next is misread.
std::string with_numbers_whole(std::string_view words) {
    const ImGuiWindow& window = *ImGui::GetCurrentWindow();
    const float width = ImGui::CalcWrapWidthForPos(window.DC.CursorPos, window.DC.TextWrapPos);
    const float scale = ImGui::GetFontSize() / ImGui::GetFont()->FontSize;
    std::string text(words);
    for (std::size_t start = 0; width > 0 && start < text.size();) {
        const char* first = text.c_str();
        std::size_t end = ImGui::GetFont()->CalcWordWrapPositionA(scale, first + start,
                                                                  first + text.size(), width) -
                          first;
        if (end <= start) break;
        const std::size_t space = text.rfind(' ', end - 1);
        const bool in_number = text[end - 1] == '.' && text[end] >= '0' && text[end] <= '9';
        if (in_number && space != std::string::npos && space > start) text[end = space] = '\n';
        start = text.find_first_not_of(" \n", end);
    }
    return text;
}

void draw_words(std::string_view words, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour != 0 ? colour : palette().text);
    ImGui::TextUnformatted(with_numbers_whole(words).c_str());
    ImGui::PopStyleColor();
    announce_as_text(words);
}

/// A table's cell, a menu and a tooltip may be as wide as what they held in the last frame.
bool has_fixed_width() {
    const ImGuiWindow* window = ImGui::GetCurrentWindowRead();
    const ImGuiTable* table = ImGui::GetCurrentTable();
    const bool floats = window->Flags & (ImGuiWindowFlags_Popup | ImGuiWindowFlags_Tooltip);
    return !(table && table->InnerWindow == window) &&
           (!floats || window->Flags & ImGuiWindowFlags_Modal);
}

float width_of(std::string_view words) {
    return words.empty() ? 0 : ImGui::CalcTextSize(&words.front(), &words.back() + 1).x;
}

/// Text that follows other things on a line starts a new one, rather than wrap in a sliver.
void leave_cramped_line(std::string_view words) {
    const ImGuiWindow& window = *ImGui::GetCurrentWindowRead();
    if (!window.DC.IsSameLine || !has_fixed_width()) return;
    const float used = window.DC.CursorPos.x - window.Pos.x - window.DC.Indent.x;
    const float room =
        ImGui::CalcWrapWidthForPos(window.DC.CursorPos, std::max(0.F, window.DC.TextWrapPos));
    if (used > em(3) && room + 1 < std::min(em(12), width_of(words))) ImGui::NewLine();
}

/// Under its button, but moved as far as it takes to lie on the screen.
void place_menu() {
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    const ImVec2 screen = imgui.IO.DisplaySize;
    ImGuiWindow* menu = imgui.OpenPopupStack[imgui.BeginPopupStack.Size].Window;
    const ImVec2 size = ImMin(menu ? ImGui::CalcWindowNextAutoFitSize(menu) : ImVec2(), screen);
    const ImRect& button = imgui.LastItemData.Rect;
    const ImVec2 corner{button.Min.x > screen.x / 2 ? button.Max.x - size.x : button.Min.x,
                        button.Max.y + em(0.25F)};
    ImGui::SetNextWindowPos(ImClamp(corner, {}, screen - size));
}

}  // namespace

void text(std::string_view words, ImU32 colour, ImFont* font) {
    ImGui::PushFont(font ? font : ImGui::GetFont());
    leave_cramped_line(words);
    ImGui::PushTextWrapPos(std::max(0.F, ImGui::GetCurrentWindow()->DC.TextWrapPos));
    draw_words(words, colour);
    ImGui::PopTextWrapPos();
    ImGui::PopFont();
}

void muted(std::string_view words) { text(words, palette().muted); }
void heading(std::string_view words) { text(words, 0, fonts().strong); }

void label(std::string_view words, ImU32 colour) {
    leave_cramped_line(words);
    ImGui::AlignTextToFramePadding();
    if (has_fixed_width() && width_of(words) > ImGui::GetContentRegionAvail().x + 1) {
        text(words, colour);
    } else {
        draw_words(words, colour);
    }
}

void warning(std::string_view words, ImU32 colour) {
    if (colour == 0) colour = palette().warning;
    const float side = em();
    const ImVec2 corner = ImGui::GetCursorScreenPos() +
                          ImVec2(0, ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset);
    const auto at = [&](float x, float y) { return corner + ImVec2(x, y) * side; };
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddTriangleFilled(at(0.5F, 0.02F), at(1, 0.92F), at(0, 0.92F), colour);
    draw.AddRectFilled(at(0.44F, 0.33F), at(0.56F, 0.63F), palette().panel);
    draw.AddRectFilled(at(0.44F, 0.71F), at(0.56F, 0.83F), palette().panel);
    ImGui::Dummy({side, side});
    ImGui::SameLine();
    text(words, colour);
}

void tooltip(std::string_view words) {
    Control* control = last_control();
    const bool is_image = control && control->role == Control::Role::image;
    if (control && !is_image) control->description = words;
    // A finger that has left a button is not hovering over it. On a plot it has picked a point.
    const ImGuiIO& io = ImGui::GetIO();
    if (io.MouseSource == ImGuiMouseSource_TouchScreen && !io.MouseDown[0] && !is_image) return;
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || !ImGui::BeginTooltip())
        return;
    ImGui::PushTextWrapPos(std::min(em(24), 0.9F * io.DisplaySize.x));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

std::string safe_label(std::string_view words) {
    context().letters.note(words);
    std::string result;
    for (const char character : words) {
        if (character == '#' && result.ends_with('#')) result += ' ';
        result += character;
    }
    return result.ends_with('#') ? result + ' ' : result;
}

bool primary_button(const char* name, ImVec2 size) {
    ImGui::PushStyleColor(ImGuiCol_Text, palette().on_accent);
    ImGui::PushStyleColor(ImGuiCol_Button, palette().accent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, (palette().accent & 0xffffff) | 0xd8000000);
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, palette().accent);
    ImGui::PushFont(fonts().strong);
    const bool pressed = ImGui::Button(name, size);
    ImGui::PopFont();
    ImGui::PopStyleColor(4);
    return pressed;
}

bool toggle_button(const char* name, bool on, ImVec2 size) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? palette().selected : 0);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? palette().selected : palette().hovered);
    const bool pressed = ImGui::Button(name, size);
    ImGui::PopStyleColor(2);
    if (on) {
        const ImVec2 end = ImGui::GetItemRectMax();
        const ImVec2 start{ImGui::GetItemRectMin().x, end.y - em(0.125F)};
        ImGui::GetWindowDrawList()->AddRectFilled(start, end, palette().accent, em(0.125F));
        announce_as_current();
    }
    return pressed;
}

bool arrow_button(const char* name, ImGuiDir direction, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::ArrowButton(name, direction);
    ImGui::EndDisabled();
    if (ImGui::IsItemHovered()) tooltip(name);
    return pressed;
}

bool small_button(const char* name) {
    return touchable(0) > 0 ? ImGui::Button(name) : ImGui::SmallButton(name);
}

void push_slim_frames() {
    const ImVec2 usual = ImGui::GetStyle().FramePadding;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        touchable(0) > 0 ? usual : ImVec2(em(0.4F), em(0.1F)));
}

bool begin_menu_button(const char* name, std::string_view spoken_name) {
    if (toggle_button(name, false)) ImGui::OpenPopup(name);
    if (!spoken_name.empty()) announce_name(spoken_name);
    if (!ImGui::IsPopupOpen(name)) return false;
    place_menu();
    return ImGui::BeginPopup(name);
}

bool checkbox(const char* name, bool& on) {
    const float indent = ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x;
    const float room = ImGui::GetContentRegionAvail().x - indent;
    if (ImGui::CalcTextSize(name).x <= room) return ImGui::Checkbox(name, &on);

    const bool changed = ImGui::Checkbox((std::string("##") + name).c_str(), &on);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(name);
    ImGui::PopTextWrapPos();
    return changed;
}

bool combo(const char* name, int& chosen, std::span<const std::string> options, float width) {
    const std::string id = std::string("##_") + name;
    const bool valid = chosen >= 0 && chosen < std::ssize(options);
    const std::string current = valid ? safe_label(options[chosen]) : "";
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{fitted_width(width), ImGui::GetFrameHeight()};
    ImGui::SetNextItemWidth(size.x);
    announce_button(ImGui::GetID(id.c_str()), corner, corner + size, name + (": " + current));
    if (!ImGui::BeginCombo(id.c_str(), current.c_str(), ImGuiComboFlags_HeightLarge)) return false;

    const int before = chosen;
    for (int index = 0; index < std::ssize(options); ++index) {
        ImGui::PushID(index);
        if (ImGui::Selectable(safe_label(options[index]).c_str(), index == before)) chosen = index;
        if (index == before && last_control()) {
            announce_as_current();
            prefer_focus();
        }
        ImGui::PopID();
    }
    ImGui::EndCombo();
    return chosen != before;
}

void same_line_if_room(float width) {
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

void to_column_if_room(float x, float width) {
    if (x + width <= ImGui::GetContentRegionMax().x) ImGui::SameLine(x);
}

float fitted_width(float width) {
    const float room = std::max(ImGui::GetContentRegionAvail().x, em(3));
    if (width == 0) return ImGui::CalcItemWidth();
    if (width < 0) return std::max(room + width, em(3));
    return has_fixed_width() ? std::min(width, room) : width;
}

void begin_wide(const char* id, float width, float least_width) {
    const bool overflows = least_width > width;
    if (overflows) ImGui::SetNextWindowContentSize({least_width, 0});
    ImGui::BeginChild(id, {width, 0}, ImGuiChildFlags_AutoResizeY,
                      overflows ? ImGuiWindowFlags_AlwaysHorizontalScrollbar : 0);
}

void end_wide() { ImGui::EndChild(); }

float button_width(const char* name) {
    return ImGui::CalcTextSize(name, nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x;
}

void begin_panel(const char* id, ImVec2 size, bool padded) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, palette().panel);
    const bool outlined = palette().panel == palette().window;
    const ImGuiChildFlags padding =
        outlined ? ImGuiChildFlags_Border : ImGuiChildFlags_AlwaysUseWindowPadding;
    const ImGuiWindowFlags fixed =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImGui::BeginChild(id, size, padded ? padding : 0, padded ? 0 : fixed);
    ImGui::PopStyleColor();
}

void end_panel() { ImGui::EndChild(); }

bool begin_dialog(const char* title, bool& open, float width) {
    if (open && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    if (!ImGui::IsPopupOpen(title)) return false;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    width = std::min(width, screen.x * 0.95F);
    ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y * 0.92F});
    const ImGuiWindowFlags flags =
        ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoTitleBar;
    if (!ImGui::BeginPopupModal(title, nullptr, flags)) return false;
    // The fade-in would need frames that an idle page does not draw.
    ImGui::GetCurrentContext()->DimBgRatio = 1;
    const bool on_top =
        ImGui::GetCurrentContext()->OpenPopupStack.back().Window == ImGui::GetCurrentWindow();
    if (on_top && ImGui::IsKeyPressed(ImGuiKey_Escape, false)) open = false;
    if (!open) ImGui::CloseCurrentPopup();
    heading({title, ImGui::FindRenderedTextEnd(title)});
    ImGui::Separator();
    return true;
}

float splitter_size() { return em(0.375F); }

void splitter(const char* id, ImGuiDir direction, float& fraction, float total, float length) {
    const bool sideways = direction == ImGuiDir_Right;
    const float gap_y = ImGui::GetStyle().ItemSpacing.y;
    if (sideways) ImGui::SameLine(0, 0);
    if (!sideways) ImGui::SetCursorPosY(ImGui::GetCursorPosY() - gap_y);
    ImGui::InvisibleButton(
        (std::string("##_") + id).c_str(),
        sideways ? ImVec2(splitter_size(), length) : ImVec2(length, splitter_size()));
    context().swipe.spare_item();
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(sideways ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    }
    if (ImGui::IsItemActive()) {
        const ImVec2 moved = ImGui::GetIO().MouseDelta;
        fraction = std::clamp(fraction + (sideways ? moved.x : moved.y) / total, 0.08F, 0.9F);
    }
    if (sideways) ImGui::SameLine(0, 0);
    if (!sideways) ImGui::SetCursorPosY(ImGui::GetCursorPosY() - gap_y);
}

void caption(ImVec2 position, ImVec2 anchor, std::string_view words, ImU32 colour) {
    if (words.empty()) return;
    context().letters.note(words);
    const char* start = &words.front();
    const ImVec2 margin{em(0.3F), em(0.125F)};
    const ImVec2 size = ImGui::CalcTextSize(start, start + words.size()) + margin * 2;
    const ImVec2 corner = ImFloor(position - size * anchor);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, corner + size, IM_COL32(0, 0, 0, 165), em(0.2F));
    draw.AddText(corner + margin, colour, start, start + words.size());
}

}  // namespace ezmap::ui
