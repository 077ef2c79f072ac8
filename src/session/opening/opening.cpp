#include "session/opening/opening.hpp"

#include <algorithm>

#include "formats/common/text.hpp"
#include "formats/limits.hpp"
#include "formats/npy.hpp"
#include "perimetry/reading/overlay_files.hpp"
#include "queue/simulated_file.hpp"
#include "scan/error.hpp"
#include "session/teaching/classroom.hpp"
#include "session/workspace.hpp"
#include "simulate/teaching_cases.hpp"
#include "study/grading_files.hpp"

namespace ezmap {
namespace {

// In the page, a table takes several times its size in memory.
constexpr double most_table_bytes = 100e6;
constexpr double most_manifest_bytes = 10e6;

bool is_table(const FileRef& file) { return is_named_as_table(file.path); }
bool is_array(const FileRef& file) { return extension_of(file.path) == "npy"; }
bool is_picture(const FileRef& file) { return is_named_as_picture(file.path); }
bool is_maia(const FileRef& file) { return is_named_as_maia(file.path); }
auto depth_of(const std::string& path) { return std::ranges::count(path, '/'); }

/// As against a grading of the scan, which has a few values for each A-scan.
bool holds_volume(Bytes npy, const ScanInfo& scan) try {
    constexpr int least_rows = 16;
    const std::vector<std::int64_t> shape = read_npy_header(*memory_source(std::move(npy))).shape;
    double values = 1;
    for (const std::int64_t size : shape) values *= static_cast<double>(size);
    return shape.size() > 2 && (std::ranges::min(shape) >= least_rows ||
                                values > 1.0 * least_rows * scan.bscans * scan.width);
} catch (const InputError&) {
    return false;
}

/// One inside a folder is merely among its files.
bool is_model(const FileRef& file) {
    return extension_of(file.path) == "onnx" && depth_of(file.path) == 0;
}

Tables tables_in(const std::string& path, std::optional<Bytes> bytes) {
    if (!bytes) {
        throw InputError(
            "It cannot be read, or is over 100 MB. `ezmap agree` and `ezmap progress` take 200 "
            "MB.");
    }
    return read_tables({path, memory_source(std::move(*bytes))});
}

/// A table of results may have a column of paths too.
bool holds_results(const Tables& tables, const Manifest& manifest) {
    return std::ranges::any_of(tables, [&](const Table& table) {
        return std::ranges::any_of(table.columns, [&](const Column& column) {
            return column.holds_values && std::ranges::count(manifest.unused_columns, column.name);
        });
    });
}

/// Empty for a table that is there to be analysed.
std::optional<Manifest> lone_manifest(const Tables& tables, const std::string& path) try {
    Manifest manifest = read_manifest(tables, path);
    if (holds_results(tables, manifest)) return std::nullopt;
    return manifest;
} catch (const InputError&) {
    if (is_manifest(tables) && !guess_columns(tables).like_value) throw;
    return std::nullopt;
}

}  // namespace

bool Opening::can_split() const {
    const StudyScan* scan = workspace_.visible().find(workspace_.selected);
    const ScanRef* ref = scan ? workspace_.queue.files_of(scan->id) : nullptr;
    if (workspace_.study.is_locked()) return false;
    if (!ref || ref->files.size() < 2 || !scan->as_read.paths.empty()) return false;
    // Splitting closes the scan, and a reader's work would go with it.
    return scan->as_read.pattern == Pattern::unknown &&
           std::ranges::none_of(scan->gradings, [](const NamedGrading& each) {
               return each.origin.kind == GradingOrigin::Kind::reader;
           });
}

bool Opening::begin_batch() {
    if (workspace_.masked()) {
        workspace_.notify("Leave the worklist or the practice before opening anything.");
        return false;
    }
    if (!workspace_.queue.analysing()) {
        workspace_.notices.clear();
        workspace_.batch_succeeded = false;
        workspace_.batch_failed = false;
    }
    return true;
}

bool Opening::attempt_with(const std::string& path, const std::function<void()>& act) {
    try {
        act();
        return true;
    } catch (const InputError& error) {
        workspace_.notify_error(error.what(), path);
    } catch (const std::bad_alloc&) {
        workspace_.notify_error("There is not enough memory for this file.", path);
    }
    return false;
}

void Opening::open(std::vector<FileRef> files) {
    if (workspace_.study.package()) {
        // The reader's saved copy may lack the images, which the package as sent has.
        const auto is_other = [](const FileRef& file) {
            return extension_of(file.path) != "ezmap";
        };
        if (std::erase_if(files, is_other) > 0) workspace_.refuse("Close the package first.");
        reopen(std::move(files));
        return;
    }
    if (files.empty() || !begin_batch()) return;
    classroom_.take_scores_from(files);
    if (files.empty()) return;
    std::vector<FileRef> models;
    std::ranges::copy_if(files, std::back_inserter(models), is_model);
    std::erase_if(files, is_model);
    if (models.empty()) {
        route(std::move(files));
    } else if (files.empty()) {
        method_.load(std::move(models));
    } else {
        method_.load(std::move(models), [this, files] { route(files); });
    }
}

void Opening::reopen(std::vector<FileRef> files) {
    if (!files.empty()) workspace_.queue.open(std::move(files));
}

void Opening::route(std::vector<FileRef> files) {
    std::vector<FileRef> maia;
    std::ranges::copy_if(files, std::back_inserter(maia), is_maia);
    std::erase_if(files, is_maia);
    if (!maia.empty()) overlays_.open_examinations(maia);
    if (files.empty()) return;
    if (workspace_.scan() && files.size() <= 2 && std::ranges::all_of(files, is_array)) {
        const auto take = [this, files, id = workspace_.selected,
                           info = workspace_.scan()->info](std::optional<Bytes> bytes) {
            if (!bytes || holds_volume(std::move(*bytes), info)) {
                open_scans({.files = files});
            } else {
                import_grading(id, files);
            }
        };
        workspace_.read_whole(files.front(), limits::image_bytes, take);
    } else if (std::ranges::all_of(files, is_table)) {
        open_table(files);
    } else {
        Batch batch;
        std::ranges::copy_if(files, std::back_inserter(batch.unread_tables), is_table);
        std::ranges::sort(batch.unread_tables, std::greater(),
                          [](const FileRef& file) { return depth_of(file.path); });
        batch.files = std::move(files);
        find_manifest(std::make_shared<Batch>(std::move(batch)));
    }
}

void Opening::find_manifest(const std::shared_ptr<Batch>& batch) {
    std::vector<FileRef>& unread = batch->unread_tables;
    if (unread.empty() ||
        (batch->manifest && depth_of(unread.back().path) > depth_of(batch->manifest->path))) {
        open_scans(std::move(*batch));
        return;
    }
    const FileRef file = unread.back();
    unread.pop_back();
    workspace_.read_whole(
        file, most_manifest_bytes, [this, batch, file](std::optional<Bytes> bytes) {
            Tables tables;
            // Whatever else lies among the scans need not be a table that can be read.
            try_analysis([&] { tables = tables_in(file.path, std::move(bytes)); });
            if (batch->files.size() == 2 && workspace_.scan() && holds_examination(tables) &&
                std::ranges::any_of(batch->files, is_picture)) {
                overlays_.open_examinations(batch->files);
                return;
            }
            const bool goes_on = !is_manifest(tables) || attempt_with(file.path, [&] {
                if (batch->manifest)
                    throw InputError("It is a second manifest. Open one at a time.");
                batch->manifest = read_manifest(tables, file.path);
            });
            if (goes_on) {
                find_manifest(batch);
            } else {
                workspace_.notify_error("The scans that came with the manifest were not opened.");
            }
        });
}

void Opening::open_scans(Batch batch) {
    if (workspace_.masked()) return;
    std::optional<Manifest> earlier = std::exchange(waiting_manifest_, {});
    if (table_.in_use()) workspace_.screen = Screen::scan;
    table_.set_chosen(false);
    workspace_.queue.open(std::move(batch.files), false,
                          std::move(batch.manifest ? batch.manifest : earlier));
}

void Opening::open_table(const std::vector<FileRef>& files) {
    for (std::size_t other = 1; other < files.size(); ++other) {
        workspace_.notify("Not opened: one table is analysed at a time.", files[other].path);
    }
    const auto take = [this, file = files.front(),
                       path = files.front().path](std::optional<Bytes> bytes) {
        attempt_with(path, [&] {
            Tables tables = tables_in(path, std::move(bytes));
            if (workspace_.scan() && holds_examination(tables)) {
                overlays_.open_examinations({file});
                return;
            }
            waiting_manifest_ = lone_manifest(tables, path);
            if (waiting_manifest_) {
                workspace_.notify("This is a manifest. Now open the folder of its scans.", path);
            } else {
                table_.adopt(path, std::move(tables));
            }
        });
    };
    workspace_.read_whole(files.front(), most_table_bytes, take);
}

void Opening::open_simulated(std::string_view case_name) {
    if (!begin_batch()) return;
    const auto cases = teaching_cases();
    const auto found = std::ranges::find_if(cases, [&](const TeachingCase& each) {
        return equal_ignoring_case(each.name, trimmed(case_name)) ||
               equal_ignoring_case(each.title, trimmed(case_name));
    });
    if (found == cases.end()) {
        std::string names;
        for (const TeachingCase& each : cases)
            names.append(names.empty() ? "" : ", ").append(each.name);
        workspace_.notify_error("There is no simulated case of that name. Use one of: " + names +
                                ".");
        return;
    }
    std::vector<FileRef> files = simulated_files(found->name);
    workspace_.screen = files.size() > 1 ? Screen::follow_up : Screen::scan;
    table_.set_chosen(false);
    workspace_.queue.open(std::move(files));
}

void Opening::paste(const std::string& text) {
    if (workspace_.masked() || !contains_any(trimmed(text), {"\n", "\r"})) return;
    begin_batch();
    attempt_with("", [&] { table_.adopt("", read_pasted_cells(text)); });
}

void Opening::pick_table() {
    workspace_.host.pick_files(".csv,.tsv,.txt,.xlsx", [this](const std::vector<FileRef>& files) {
        if (!files.empty() && begin_batch()) open_table(files);
    });
}

void Opening::pick_grading() {
    const ScanId scan = workspace_.visible_scan().id;
    workspace_.host.pick_files(".npy,.png,.tif,.tiff,.bmp",
                               [this, scan](const auto& files) { import_grading(scan, files); });
}

void Opening::import_grading(ScanId scan, const std::vector<FileRef>& chosen) {
    const auto files = std::make_shared<std::vector<InputFile>>();
    for (const FileRef& file : chosen) {
        const auto take = [this, scan, files, path = file.path,
                           count = chosen.size()](std::optional<Bytes> bytes) {
            if (!bytes) throw InputError("The grading's file is too large, or cannot be read.");
            files->push_back({path, memory_source(std::move(*bytes))});
            if (files->size() < count || !workspace_.visible().find(scan)) return;
            Study& study = workspace_.study;
            // A file's name may hold the patient's, so it does not become the grading's.
            workspace_.compared = study.import_grading(
                scan, read_grading_files(study.scan(scan).info, *files), "Imported");
            workspace_.notify("The grading was added as \"" +
                              study.grading(scan, workspace_.compared).record.name +
                              "\". Gradings lists it, with its Dice.");
        };
        workspace_.read_whole(file, limits::image_bytes, take);
    }
}

void Opening::split_into_images() {
    if (!can_split()) return;
    begin_batch();
    workspace_.queue.open(workspace_.queue.files_of(workspace_.selected)->files, true);
    workspace_.close(workspace_.selected);
}

}  // namespace ezmap
