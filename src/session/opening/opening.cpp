#include "viewer/shell/opening.hpp"

#include <imgui.h>

#include "formats/common/text.hpp"
#include "queue/simulated_file.hpp"
#include "viewer/browser.hpp"
#include "viewer/grading/importing.hpp"
#include "viewer/shell/method_menu.hpp"
#include "viewer/table/open_table.hpp"

namespace ezmap {
namespace {

void begin_batch(Workspace& workspace) {
    if (workspace.queue.analysing()) return;
    workspace.notices.clear();
    workspace.batch_succeeded = false;
    workspace.batch_failed = false;
}

bool refuses_while_masked(Workspace& workspace) {
    if (workspace.masked)
        workspace.notify("Leave the worklist or the practice before opening anything.");
    return workspace.masked;
}

}  // namespace

void open_files(Workspace& workspace, std::vector<FileRef> files) {
    if (refuses_while_masked(workspace)) return;
    begin_batch(workspace);
    if (open_models_among(workspace, files)) return;
    if (files.empty() || take_grading_files(workspace, files)) return;
    if (are_tables(files)) {
        open_table_file(workspace, files);
    } else {
        if (open_table().in_use(workspace)) workspace.screen = Screen::scan;
        open_table().chosen = false;
        workspace.queue.open(std::move(files));
    }
}

void pick_table(Workspace& workspace) {
    browser::pick_other(".csv,.tsv,.txt,.xlsx", [&workspace](const std::vector<FileRef>& files) {
        begin_batch(workspace);
        open_table_file(workspace, files);
    });
}

void open_simulated_case(Workspace& workspace, std::string_view name) {
    if (refuses_while_masked(workspace)) return;
    begin_batch(workspace);
    std::vector<FileRef> files = simulated_files(name);
    if (files.empty()) {
        workspace.notify_error("There is no simulated case of that name.");
        return;
    }
    workspace.screen = files.size() > 1 ? Screen::follow_up : Screen::scan;
    open_table().chosen = false;
    workspace.queue.open(std::move(files));
}

void split_into_images(Workspace& workspace, ScanId id) {
    begin_batch(workspace);
    workspace.queue.open(workspace.queue.files_of(id)->files, true);
    workspace.close(id);
}

void paste_text(Workspace& workspace, const std::string& text) {
    if (ImGui::GetIO().WantTextInput) {
        ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    } else if (contains_any(trimmed(text), {"\n", "\r"}) && !workspace.masked) {
        begin_batch(workspace);
        open_pasted_cells(workspace, text);
    }
}

}  // namespace ezmap
