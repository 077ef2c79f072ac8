#include "viewer/ui/focus.hpp"

#include <algorithm>
#include <utility>

namespace ezmap::ui {
namespace {

using Role = Control::Role;

ImGuiID first_in_popup(std::span<const Control> controls) {
    auto found = std::ranges::find_if(
        controls, [](const Control& each) { return each.prefers_focus && !each.disabled; });
    if (found == controls.end()) found = std::ranges::find_if(controls, &Control::is_workable);
    return found == controls.end() ? controls.front().id : found->id;
}

}  // namespace

const Control* Focus::find(std::span<const Control> controls) const {
    const auto found = std::ranges::find(controls, place_.id, &Control::id);
    return found == controls.end() ? nullptr : &*found;
}

void Focus::note(ImGuiID id) {
    place_.id = id;
    noted_ = true;
}

void Focus::note_pointer() {
    for (Layer& layer : layers_) layer.opener = {};
}

bool Focus::follow_popups() {
    const auto& open = ImGui::GetCurrentContext()->OpenPopupStack;
    int kept = 0;
    while (kept < std::ssize(layers_) && kept < open.Size &&
           layers_[kept].popup == open[kept].PopupId)
        ++kept;
    if (kept == std::ssize(layers_) && kept == open.Size) return false;

    if (kept < std::ssize(layers_)) place_ = std::move(layers_[kept].opener);
    layers_.resize(kept);
    entering_ = kept < open.Size;
    for (; kept < open.Size; ++kept)
        layers_.push_back({open[kept].PopupId, std::exchange(place_, {})});
    return true;
}

/// Of a control that has gone: the same under another name, or else the text where it was. Never
/// another button, which a second Enter would press.
ImGuiID Focus::successor(std::span<const Control> controls) const {
    const std::vector<ImGuiID>& before = place_.among;
    const auto index = std::ranges::find(before, place_.id) - before.begin();
    const auto is_same = [&](std::ptrdiff_t at) {
        return at < 0 || at >= std::ssize(before) || before[at] == controls[at].id;
    };
    if (before.size() == controls.size() && index < std::ssize(before) && is_same(index - 1) &&
        is_same(index + 1))
        return controls[index].id;

    auto start = controls.begin();
    for (auto earlier = index - 1; earlier >= 0; --earlier) {
        const auto survivor = std::ranges::find(controls, before[earlier], &Control::id);
        if (survivor == controls.end()) continue;
        start = survivor + 1;
        break;
    }
    const auto text = std::ranges::find(start, controls.end(), Role::text, &Control::role);
    return text == controls.end() ? 0 : text->id;
}

bool Focus::follow_arrows(std::span<const Control> controls) {
    const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key); };
    const int step = (pressed(ImGuiKey_DownArrow) || pressed(ImGuiKey_RightArrow)) -
                     (pressed(ImGuiKey_UpArrow) || pressed(ImGuiKey_LeftArrow));
    const bool first = pressed(ImGuiKey_Home);
    if (step == 0 && !first && !pressed(ImGuiKey_End)) return false;

    std::vector<ImGuiID> stops;
    for (const Control& control : controls) {
        if (control.is_workable()) stops.push_back(control.id);
    }
    // Where there is nowhere to go, the keys scroll.
    const Control* focused = find(controls);
    if (stops.size() < 2 || (focused && focused->role == Role::panel)) return false;
    const auto index = std::ranges::find(stops, place_.id) - stops.begin();
    if (step == 0 || index == std::ssize(stops)) {
        place_.id = first || step > 0 ? stops.front() : stops.back();
    } else {
        place_.id = stops[(index + step + std::ssize(stops)) % std::ssize(stops)];
    }
    return true;
}

Focus::Change Focus::settle(std::span<const Control> controls) {
    const ImGuiID before = place_.id;
    Change change{.moved = follow_popups()};
    // A popup spends its first frame unseen, to find its size.
    if (controls.empty()) return change;

    const auto taker = std::ranges::find_if(controls, &Control::takes_focus);
    if (const bool enters = std::exchange(entering_, false); taker != controls.end()) {
        place_.id = taker->id;
    } else if (enters) {
        place_.id = first_in_popup(controls);
    } else if (place_.id != 0 && !find(controls)) {
        place_.id = successor(controls);
    } else if (!layers_.empty() && !change.moved) {
        change.used_key = follow_arrows(controls);
    }
    place_.among.resize(controls.size());
    std::ranges::transform(controls, place_.among.begin(), &Control::id);

    change.moved |= place_.id != before;
    // A text that stands in for another must not pull back a panel that the user has scrolled.
    const Control* focused = find(controls);
    const bool stands_in = focused && focused->role == Role::text && !focused->takes_focus;
    change.shows = std::exchange(noted_, false) || (change.moved && !stands_in);
    return change;
}

}  // namespace ezmap::ui
