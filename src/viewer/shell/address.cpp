#include "viewer/shell/address.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <vector>

#include "formats/common/text.hpp"
#include "queue/simulated_file.hpp"
#include "simulate/teaching_cases.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/shell/shell.hpp"

namespace ezmap {
namespace {

/// "Outer segments in 3D" is "outer-segments-in-3d".
std::string key_for(std::string_view name) {
    std::string key;
    for (const unsigned char letter : lower_case(name)) {
        if (std::isalnum(letter)) {
            key += static_cast<char>(letter);
        } else if (!key.empty() && key.back() != '-') {
            key += '-';
        }
    }
    if (key.ends_with('-')) key.pop_back();
    return key;
}

/// Says which there are, if it is none of them.
std::optional<int> find_named(Session& session, const char* what, const std::string& wanted,
                              std::vector<std::string> names) {
    if (wanted.empty()) return std::nullopt;
    std::ranges::transform(names, names.begin(), key_for);
    const auto found = std::ranges::find(names, key_for(wanted));
    if (found != names.end()) return static_cast<int>(found - names.begin());
    session.report_error(
        fmt::format("There is no {} of that name. Use one of: {}.", what, fmt::join(names, ", ")));
    return std::nullopt;
}

/// From 0.
std::optional<int> find_numbered(Session& session, const char* what, const std::string& wanted,
                                 int count) {
    if (wanted.empty()) return std::nullopt;
    const int number = parse_integer(wanted).value_or(0);
    if (number >= 1 && number <= count) return number - 1;
    session.report_error(fmt::format("This case has no such {}. Use 1 to {}.", what, count));
    return std::nullopt;
}

}  // namespace

void Address::open(Session& session) {
    for (const auto& [name, value] : settings) written_.*value = browser::address_option(name);
    if (!written_.practice.empty()) {
        session.practice.choose_set(written_.practice);
        session.practice.open_next_case();
    } else if (!written_.simulated_case.empty()) {
        session.opening.open_simulated(written_.simulated_case);
        awaits_case_ = true;
    }
}

void Address::go_to(const Place& place, Session& session, MapPanel& map) {
    const StudyScan* scan = session.study().find(session.selected());
    const auto shown = scan ? teaching_visit(scan->info) : std::nullopt;
    if (!shown) return;
    const int bscans = scan->info.bscans;
    const std::vector<FileRef> visits = simulated_files(shown->of->name);
    if (const auto visit =
            find_numbered(session, "visit", place.visit, static_cast<int>(visits.size()))) {
        for (const StudyScan& each : session.study().scans()) {
            if (each.info.source == visits[*visit].path) session.select(each.id);
        }
    }
    if (const auto bscan = find_numbered(session, "B-scan", place.bscan, bscans))
        session.move_cursor({1. * *bscan, session.cursor().column});
    map.layer = find_named(session, "layer", place.layer, map_layer_names()).value_or(map.layer);

    std::vector<std::string> screens;
    for (const ScreenTab& tab : screen_tabs()) screens.emplace_back(tab.name);
    if (const auto screen = find_named(session, "screen", place.screen, screens))
        session.show(screen_tabs()[*screen].screen);
}

Address::Place Address::place_shown(const Session& session, const MapPanel& map) {
    if (session.practice.stage() != Practice::Stage::off)
        return {.practice = session.practice.scores().set};
    const StudyScan* scan = session.study().find(session.selected());
    const auto shown = scan ? teaching_visit(scan->info) : std::nullopt;
    const Screen screen = session.screen();
    const bool shows_table =
        (screen == Screen::agreement || screen == Screen::follow_up) && session.table.in_use();
    if (!shown || shows_table) return {};

    Place place{.simulated_case = std::string(shown->of->name)};
    const auto tab = std::ranges::find(screen_tabs(), screen, &ScreenTab::screen);
    if (tab != screen_tabs().end()) place.screen = key_for(tab->name);
    if (screen != Screen::scan) return place;
    if (shown->of->visits.size() > 1) place.visit = std::to_string(shown->visit + 1);
    place.bscan = std::to_string(session.bscan() + 1);
    place.layer = key_for(map_layer_names().at(map.layer));
    return place;
}

void Address::follow(Page& page, MapPanel& map) {
    const Session& session = page.session;
    if (awaits_case_) {
        if (session.analysis() && session.study().scans().empty()) return;
        awaits_case_ = false;
        page.send([place = written_, &map](Session& s) { go_to(place, s, map); });
        return;
    }
    const Place place = place_shown(session, map);
    if (std::exchange(written_, place) == place) return;
    for (const auto& [name, value] : settings) browser::set_address_option(name, place.*value);
}

}  // namespace ezmap
