#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/agreement/agreement_screen.hpp"
#include "viewer/classroom/class_screen.hpp"
#include "viewer/cohort/cohort_screen.hpp"
#include "viewer/follow_up/follow_up_screen.hpp"
#include "viewer/patient/patient_screen.hpp"
#include "viewer/scan/scan_screen.hpp"
#include "viewer/shell/address.hpp"
#include "viewer/trial/trial_screen.hpp"
#include "viewer/ui/theme.hpp"

namespace ezmap {

class BrowserHost;

struct Settings {
    ui::Theme theme = ui::Theme::dark;
    int text_percent = 100;

    /// From the page's address. What makes no sense there is ignored.
    void restore(std::string_view theme_key, int percent);
};

struct ScreenTab {
    Screen screen;
    const char* name;
};

std::span<const ScreenTab> screen_tabs();

struct ExportDialog {
    bool open = false;
    std::string label;
    bool label_edited = false;
    std::string copied;  ///< The row that was last copied, or failed to be.
    bool copy_failed = false;
    /// The 3D view is taken from the screen, once the dialog has left it.
    int frames_until_capture = 0;
};

/// The frame's own state, and each screen's.
struct Shell {
    BrowserHost& host;
    Settings settings;
    Address address;
    ClassScreen classroom;
    ScanScreen scan;
    PatientScreen patient;
    CohortScreen cohort;
    FollowUpScreen follow_up;
    AgreementScreen agreement;
    TrialScreen trial;

    ExportDialog exports;
    bool save_open = false;
    bool messages_open = false;
    bool keys_open = false;
    bool about_open = false;
    float list_fraction = 0.145F;
    ScanId listed_selection{};
    std::vector<float> top_right_widths;  ///< Of its parts, in the last frame.
    double analysis_started_s = 0;
};

/// The whole canvas: top bar, notices, the current screen and the status bar.
void draw_shell(Page& page, Shell& shell);

// Its parts, each in the file of that name.
void draw_top_bar(Page& page, Shell& shell);
void draw_method_menu(Page& page);
void draw_reader_menu(Page& page);
void draw_settings_menu(Page& page, Settings& settings);
void draw_help_menu(Page& page, Shell& shell);
void draw_help_dialogs(Page& page, Shell& shell);
void draw_export_button(Page& page, Shell& shell);
void draw_save_button(Page& page, bool& dialog_open);
/// With the offers of stored work.
void draw_notices(Page& page, bool& list_open);
void draw_status_bar(Page& page, Shell& shell);
/// With the gap above it.
float status_bar_height(const Session& session);
void draw_empty_page(Page& page, Shell& shell);
/// It scrolls to the selected scan when that is no longer `last_selected`.
void draw_scan_list(Page& page, ScanId& last_selected);
/// Patient, eye and date, and a simulated case's title. It also steps through the scans.
void draw_scan_heading(Page& page, const ScanView& scan, bool is_listed);
/// Above another screen, while one simulated case is all that is open.
void draw_case_heading(Page& page);

}  // namespace ezmap
