#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/measurements.hpp"
#include "study/record.hpp"

namespace ezmap {

struct Workspace;

/// One grading, to draw.
struct GradingView {
    GradingId id{};
    std::string name;
    std::uint64_t revision = 0;
    const Grading* content = nullptr;
    const Measurements* measured = nullptr;  ///< Null while a method is filling it in.
};

/// A line in the list of a scan's gradings.
struct ListedGrading {
    const NamedGrading* named = nullptr;
    std::string status;
    std::string value;  ///< Its area or width; empty while it has none.
};

/// A scan as this person may see it. For a masked reader that is its images and their own lines and
/// map: no identity, file name, date, number, flag or other grading. It lasts until the next
/// command.
struct ScanView {
    ScanId id{};
    ScanInfo info;
    bool awaits_images = false;
    bool has_files = false;
    std::optional<double> analysed_fraction;  ///< Set while it waits for a method, or is in one.
    std::string error;                        ///< Why its analysis or reading failed.

    std::optional<GradingView> shown;
    std::optional<GradingView> compared;
    bool is_fetching = false;  ///< The grading to show is still being read from its study file.

    /// Null, like the list is empty, for a masked reader.
    const StudyScan* whole = nullptr;
    std::vector<ListedGrading> gradings;

    std::shared_ptr<const Measurements> without_numbers;  ///< What `shown` then points to.

    [[nodiscard]] const Measurements* measured() const { return shown ? shown->measured : nullptr; }
    [[nodiscard]] bool shows_record() const {
        return whole && shown && shown->id == whole->of_record;
    }
};

/// With that grading shown, if the scan has it.
ScanView view_of(const Workspace& workspace, const StudyScan& scan, GradingId grading);

/// Why the scan has no grading of record, in a few words.
std::string why_no_record(const Workspace& workspace, const StudyScan& scan);

/// From the highest ILM to the deepest BM, with room for vitreous and choroid. A blank grading has
/// no lines to go by, so any other may give them. Empty until there is a finished one.
std::optional<Point> retina_rows_of(const Workspace& workspace, const ScanView& view);

}  // namespace ezmap
