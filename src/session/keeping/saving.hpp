#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "session/host.hpp"

namespace ezmap {

class Budget;
struct PackageChoices;
struct Workspace;

/// Writes the study file a little at a time, and only then asks where it goes: choosing a file
/// empties it, and it may be the one that the images are read from.
class Saving {
public:
    enum class Stage : std::uint8_t { idle, gradings, images, needs_click, choosing };

    explicit Saving(Workspace& workspace);
    ~Saving();

    std::optional<bool> images_chosen;
    bool with_identities = false;

    [[nodiscard]] bool is_possible() const;
    /// A study that came with its images keeps them, as the new file may well replace the old.
    [[nodiscard]] bool with_images() const;
    [[nodiscard]] double image_bytes() const;
    /// Whether the choices have been made once, so that a key can save without asking for them.
    [[nodiscard]] bool has_saved() const { return has_saved_; }
    [[nodiscard]] Stage stage() const { return stage_; }
    [[nodiscard]] std::string progress_text() const;

    void begin();
    /// Saves a masked package of the study instead.
    void begin_package(const PackageChoices& choices);
    /// After `needs_click`.
    void choose_place();
    void cancel();

    void advance(Budget& budget);

private:
    struct Job;

    /// Each returns whether its part is done.
    bool start_writer(Budget& budget);
    bool write_gradings(Budget& budget);
    bool write_images(Budget& budget);
    void take_outcome(SaveOutcome outcome);
    void note_package(const Job& job);

    Workspace& workspace_;
    std::unique_ptr<Job> job_;
    Stage stage_ = Stage::idle;
    bool has_saved_ = false;
};

}  // namespace ezmap
