#pragma once

#include <array>
#include <string>

#include "viewer/common/page.hpp"
#include "viewer/scan/scan_screen.hpp"

namespace ezmap {

/// Keeps the page's address naming what is shown, so that it can be handed out. Only simulated
/// eyes are ever named. docs/hosting.md lists the settings.
class Address {
public:
    /// At the start: opens what the address names.
    void open(Session& session);
    /// Each frame: goes to the named place once its case has arrived, and then follows the user.
    void follow(Page& page, MapPanel& map);

private:
    /// Each is empty where it does not apply.
    struct Place {
        std::string simulated_case;
        std::string visit;
        std::string screen;
        std::string bscan;
        std::string layer;
        std::string practice;

        friend bool operator==(const Place&, const Place&) = default;
    };
    struct Setting {
        const char* name;
        std::string Place::* value;
    };
    static constexpr std::array<Setting, 6> settings{{{"case", &Place::simulated_case},
                                                      {"visit", &Place::visit},
                                                      {"screen", &Place::screen},
                                                      {"bscan", &Place::bscan},
                                                      {"layer", &Place::layer},
                                                      {"practice", &Place::practice}}};

    static Place place_shown(const Session& session, const MapPanel& map);
    static void go_to(const Place& place, Session& session, MapPanel& map);

    Place written_;
    bool awaits_case_ = false;
};

}  // namespace ezmap
