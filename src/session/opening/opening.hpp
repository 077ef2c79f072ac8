#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "session/opening/method_picker.hpp"
#include "session/opening/open_table.hpp"

namespace ezmap {

/// Where what the user drops, picks or pastes goes: scans and study files, with or without a
/// manifest, models, a table, or another program's grading of the selected scan.
class Opening {
public:
    Opening(Workspace& workspace, MethodPicker& method, OpenTable& table)
        : workspace_(workspace), method_(method), table_(table) {}

    /// Whether the selected scan is a stack of images that nobody has worked on.
    [[nodiscard]] bool can_split() const;

    void open(std::vector<FileRef> files);
    void open_simulated(std::string_view case_name);
    void paste(const std::string& text);
    void pick_table();
    void pick_grading();
    /// Opens the selected stack of images again, with every image as a scan of its own.
    void split_into_images();

private:
    /// Returns whether anything may be opened now.
    bool begin_batch();
    void open_table(const std::vector<FileRef>& files);
    /// Reads the tables among the files one by one, until one is a manifest.
    void open_scans(std::vector<FileRef> files, std::size_t from = 0);
    void import_grading(ScanId scan, const std::vector<FileRef>& files);

    Workspace& workspace_;
    MethodPicker& method_;
    OpenTable& table_;
};

}  // namespace ezmap
