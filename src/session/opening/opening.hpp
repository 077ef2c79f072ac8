#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "session/function/overlay_intake.hpp"
#include "session/opening/method_picker.hpp"
#include "session/opening/open_table.hpp"

namespace ezmap {

class Classroom;

/// Where what the user drops, picks or pastes goes: scans and study files, with or without a
/// manifest, models, a table, students' scores, microperimetry, or another program's grading of the
/// selected scan.
class Opening {
public:
    Opening(Workspace& workspace, MethodPicker& method, OpenTable& table, Classroom& classroom,
            OverlayIntake& overlays)
        : workspace_(workspace),
          method_(method),
          table_(table),
          classroom_(classroom),
          overlays_(overlays) {}

    /// Whether the selected scan is a stack of images that nobody has worked on.
    [[nodiscard]] bool can_split() const;

    void open(std::vector<FileRef> files);
    /// Study files that have been saved over: what was still in them is read from the new ones.
    void reopen(std::vector<FileRef> files);
    /// By its name or its title, in any case.
    void open_simulated(std::string_view case_name);
    void paste(const std::string& text);
    void pick_table();
    void pick_grading();
    /// Opens the selected stack of images again, with every image as a scan of its own.
    void split_into_images();

private:
    struct Batch {
        std::vector<FileRef> files;
        std::vector<FileRef> unread_tables;  ///< The one least deep in a folder last.
        std::optional<Manifest> manifest;
    };

    /// Returns whether anything may be opened now.
    bool begin_batch();
    /// Turns a refusal into an error of that file. Returns whether there was none.
    bool attempt_with(const std::string& path, const std::function<void()>& act);
    void route(std::vector<FileRef> files);
    void open_table(const std::vector<FileRef>& files);
    /// Reads the tables among the files one by one, and then opens the scans.
    void find_manifest(const std::shared_ptr<Batch>& batch);
    void open_scans(Batch batch);
    void import_grading(ScanId scan, const std::vector<FileRef>& chosen);

    Workspace& workspace_;
    MethodPicker& method_;
    OpenTable& table_;
    Classroom& classroom_;
    OverlayIntake& overlays_;
    std::optional<Manifest> waiting_manifest_;  ///< Opened alone, for the next scans.
};

}  // namespace ezmap
