#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "viewer/browser/browser.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct MethodText {
    const char* name;
    const char* label;
    const char* explanation;
};

constexpr std::array methods{
    MethodText{"default", "Default", "EZMap's own method, and the fastest."},
    MethodText{"unet", "U-Net", "Wang & Birch's tiled U-Net, with our weights."},
    MethodText{"hybrid", "Hybrid",
               "Wang & Birch's U-Net and sliding-window network, with our weights."},
    MethodText{"doctad", "DOCTAD",
               "Loo et al.'s A-scan classifier, with our weights. It gives a map and no lines."}};

const char* label_of(const MethodChoice& choice) {
    return std::ranges::find(methods, choice.name,
                             [](const MethodText& each) { return std::string_view(each.name); })
        ->label;
}

void choose(Page& page, const MethodChoice& choice) {
    page.send([choice](Session& s) { s.method.choose(choice); });
    if (choice.models.empty()) browser::set_address_option("method", choice.name);
}

void pick_models(Page& page, const MethodChoice& added_to) {
    page.send([added_to](Session& s) { s.method.pick_models(added_to); });
}

void draw_own_models(Page& page, const MethodChoice& current) {
    const MethodChoice& own_choice = page.session.method.own();
    ImGui::SeparatorText("Your own models");
    if (const std::size_t count = own_choice.models.size(); count > 0) {
        const std::string label = fmt::format(
            "{}: {}", label_of(own_choice),
            count == 1 ? own_choice.models[0].file_name : fmt::format("{} models", count));
        if (ImGui::MenuItem(ui::safe_label(label).c_str(), nullptr, current == own_choice)) {
            choose(page, own_choice);
        }
        if (ImGui::MenuItem("Add to the ensemble…")) pick_models(page, own_choice);
    }
    if (ImGui::MenuItem("Open models…")) pick_models(page, {});
    ui::tooltip("Or drop .onnx files on the page. Several at once are an ensemble.");
}

void draw_doctad_switches(Page& page, MethodChoice choice) {
    if (choice.name != "doctad") return;
    if (ImGui::MenuItem("Largest region only", nullptr, &choice.largest_region) ||
        (!choice.models.empty() &&
         ImGui::MenuItem("The models find EZ defects", nullptr, &choice.invert))) {
        choose(page, choice);
    }
}

}  // namespace

void draw_method_menu(Page& page) {
    const MethodChoice& current = page.session.method.current();
    const std::string title =
        fmt::format("Method: {}{}", label_of(current), current.models.empty() ? "" : ", own");
    const bool is_brief = current == MethodChoice{} && ImGui::GetIO().DisplaySize.x < ui::em(58);
    const std::string label = (is_brief ? "Method" : title) + "###method";
    if (!ui::begin_menu_button(label.c_str(), title)) return;
    for (const MethodText& each : methods) {
        if (!find_method(each.name)) continue;
        const bool chosen = current.models.empty() && current.name == each.name;
        if (ImGui::MenuItem(each.label, nullptr, chosen)) choose(page, {.name = each.name});
        ui::tooltip(each.explanation);
    }
    draw_own_models(page, current);
    ImGui::Separator();
    draw_doctad_switches(page, current);
    if (ImGui::MenuItem("Analyse every open scan this way", nullptr, false,
                        page.session.study().scans().size() > 1)) {
        page.send([](Session& s) { s.method.analyse_all(); });
    }
    ImGui::EndPopup();
}

}  // namespace ezmap
