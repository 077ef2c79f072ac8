#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "measure/alignment/picture_aligner.hpp"
#include "perimetry/examination.hpp"
#include "queue/messages.hpp"
#include "study/ids.hpp"

namespace ezmap {

struct Workspace;
class Budget;

/// Reads examinations and fundus pictures, and finds each its scan by the vessels.
class OverlayIntake {
public:
    /// One whose vessels matched no scan. A person may yet place it on the likeliest.
    struct Refused {
        Overlay overlay;
        ScanId scan{};
    };

    struct Arrival {
        ScanId scan{};
        Uid attachment{};
    };

    explicit OverlayIntake(Workspace& workspace) : workspace_(workspace) {}

    [[nodiscard]] bool is_working() const;
    /// Whether the selected scan is a teaching case's.
    [[nodiscard]] bool can_simulate() const;

    void open_examinations(const std::vector<FileRef>& files);
    void pick_examinations();
    void pick_picture();
    /// For every open visit of the selected teaching case.
    void simulate();

    /// Returns one that has just joined a scan.
    std::optional<Arrival> advance(Budget& budget);

    std::optional<Refused> refused;

private:
    struct Job {
        std::function<Overlay()> make;  ///< If set, `overlay` is still to be made.
        Overlay overlay;
        std::optional<std::vector<ScanId>> visits;
        std::size_t tried = 0;
        std::optional<PictureAligner> aligner;
        std::string refusal;  ///< By the likeliest visit.
    };

    using Reader = std::vector<Overlay> (*)(const std::vector<InputFile>&);
    void read(const std::vector<FileRef>& files, Reader reader);
    /// Each returns whether the job is over.
    bool choose_visits(Job& job, std::optional<Arrival>& arrival);
    bool try_visit(Job& job, Budget& budget, std::optional<Arrival>& arrival);
    void refuse(Job& job);

    Workspace& workspace_;
    std::deque<Job> jobs_;
};

}  // namespace ezmap
