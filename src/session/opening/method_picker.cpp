#include "session/opening/method_picker.hpp"

#include <fmt/format.h>

#include "scan/error.hpp"
#include "segment/model_identity.hpp"
#include "session/workspace.hpp"

namespace ezmap {

const MethodChoice& MethodPicker::current() const { return workspace_.queue.method(); }

void MethodPicker::set(const MethodChoice& choice) {
    workspace_.queue.set_method(choice);
    ++workspace_.arrivals;
    if (!choice.models.empty()) own_ = choice;
}

void MethodPicker::choose(const MethodChoice& choice) {
    set(choice);
    if (!workspace_.visible().find(workspace_.selected)) return;
    workspace_.analyse(workspace_.selected, choice);
    workspace_.editor.show(workspace_.selected, {});
}

void MethodPicker::analyse_all() {
    for (const StudyScan& scan : workspace_.visible().scans()) {
        if (!scan.info.macular) continue;
        workspace_.analyse(scan.id, current());
        workspace_.editor.show(scan.id, {});
    }
}

void MethodPicker::pick_models(const MethodChoice& added_to) {
    workspace_.host.pick_files(".onnx", [this, added_to](const std::vector<FileRef>& files) {
        if (!files.empty()) load_next({files, added_to});
    });
}

void MethodPicker::load(std::vector<FileRef> models, std::function<void()> open_scans) {
    load_next({std::move(models), {}, std::move(open_scans)});
}

void MethodPicker::refuse(const Loading& loading, std::string cause, std::string source) {
    workspace_.notify_error(std::move(cause), std::move(source));
    if (loading.open_scans) {
        workspace_.notify_error("The files that came with the model were not opened.");
    }
}

void MethodPicker::load_next(Loading loading) {
    if (loading.waiting.empty()) {
        use(std::move(loading));
        return;
    }
    const FileRef file = loading.waiting.front();
    loading.waiting.erase(loading.waiting.begin());
    workspace_.read_whole(file, most_model_bytes, [this, loading, file](const auto& bytes) {
        if (bytes) {
            inspect(loading, file.path, *bytes);
        } else {
            refuse(loading, std::string("It cannot be read. ") + too_large_model_text, file.path);
        }
    });
}

void MethodPicker::inspect(Loading loading, const std::string& name, const Bytes& bytes) {
    const OwnModel& model = loading.choice.models.emplace_back(OwnModel{name, sha256_hex(bytes)});
    const auto added = [this, loading, name](const auto& layout, const std::string& refusal) {
        --workspace_.files_being_read;
        Loading next = loading;
        try {
            if (!layout) throw InputError(not_a_model_text(refusal));
            next.choice.models.back().kind = kind_of(*layout, kinds_for(""));
        } catch (const InputError& error) {
            refuse(next, error.what(), name);
            return;
        }
        load_next(std::move(next));
    };
    ++workspace_.files_being_read;
    workspace_.host.add_model(model.network(), bytes, added);
}

void MethodPicker::use(Loading loading) try {
    loading.choice.name = method_for(loading.choice.models);
    if (loading.open_scans) {
        set(loading.choice);
        loading.open_scans();
    } else {
        choose(loading.choice);
    }
    const std::size_t count = loading.choice.models.size();
    workspace_.notify(fmt::format("Scans are now analysed with {} in the {} method.",
                                  count == 1 ? "your model" : fmt::format("your {} models", count),
                                  loading.choice.name));
} catch (const InputError& error) {
    refuse(loading, error.what(), "");
}

}  // namespace ezmap
