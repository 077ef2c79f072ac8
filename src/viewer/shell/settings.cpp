#include <algorithm>
#include <array>
#include <string>

#include "viewer/browser/browser.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct ThemeChoice {
    ui::Theme theme;
    const char* key;
    const char* label;
};

constexpr std::array themes{ThemeChoice{ui::Theme::dark, "dark", "Dark"},
                            ThemeChoice{ui::Theme::light, "light", "Light"},
                            ThemeChoice{ui::Theme::contrast, "contrast", "High contrast"}};

struct SizeChoice {
    int percent;
    const char* label;
};

constexpr std::array sizes{SizeChoice{100, "100 %"}, SizeChoice{125, "125 %"},
                           SizeChoice{150, "150 %, for a projector"}, SizeChoice{200, "200 %"}};

}  // namespace

void Settings::restore(std::string_view theme_key, int percent) {
    for (const ThemeChoice& choice : themes) {
        if (theme_key == choice.key) theme = choice.theme;
    }
    text_percent = std::clamp(percent, sizes.front().percent, sizes.back().percent);
}

void draw_settings_menu(Page& page, Settings& settings) {
    if (bool on = page.session.hides_identities();
        ImGui::MenuItem("Hide identities", nullptr, &on)) {
        page.send([on](Session& s) { s.hide_identities(on); });
    }
    ImGui::SeparatorText("Theme");
    for (const ThemeChoice& choice : themes) {
        if (!ImGui::MenuItem(choice.label, nullptr, settings.theme == choice.theme)) continue;
        settings.theme = choice.theme;
        browser::set_address_option("theme", choice.key);
    }
    ImGui::SeparatorText("Text size");
    for (const SizeChoice& choice : sizes) {
        if (!ImGui::MenuItem(choice.label, nullptr, settings.text_percent == choice.percent))
            continue;
        settings.text_percent = choice.percent;
        browser::set_address_option("text", std::to_string(choice.percent));
    }
}

}  // namespace ezmap
