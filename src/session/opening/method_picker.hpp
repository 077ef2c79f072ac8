#pragma once

#include <functional>
#include <vector>

#include "queue/messages.hpp"

namespace ezmap {

struct Workspace;

/// The choice of method, and the user's own models.
class MethodPicker {
public:
    explicit MethodPicker(Workspace& workspace) : workspace_(workspace) {}

    [[nodiscard]] const MethodChoice& current() const;
    /// The user's models that were loaded last, to go back to.
    [[nodiscard]] const MethodChoice& own() const { return own_; }

    /// For the selected scan, and all that are opened from now on.
    void choose(const MethodChoice& choice);
    void analyse_all();
    void pick_models(const MethodChoice& added_to);
    /// Makes these models the method, and then calls `open_scans`, if there is one.
    void load(std::vector<FileRef> models, std::function<void()> open_scans = {});

private:
    /// Models that are read one after another.
    struct Loading {
        std::vector<FileRef> waiting;
        MethodChoice choice;
        std::function<void()> open_scans;
    };

    void set(const MethodChoice& choice);
    void load_next(Loading loading);
    void inspect(Loading loading, const std::string& name, const Bytes& bytes);
    void use(Loading loading);
    void refuse(const Loading& loading, std::string cause, std::string source);

    Workspace& workspace_;
    MethodChoice own_;
};

}  // namespace ezmap
