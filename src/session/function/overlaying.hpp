#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "perimetry/structure_function.hpp"
#include "report/drawing/findings.hpp"
#include "session/download.hpp"
#include "session/function/overlay_intake.hpp"
#include "session/screen.hpp"
#include "study/record.hpp"

namespace ezmap {

struct FunctionReport;

/// What is laid on the selected scan: an examination over its map, and a picture under it. A masked
/// reader gets neither.
class Overlaying {
public:
    /// An examination on the grading that is shown.
    struct Laid {
        StructureFunction function;
        Findings findings;
        std::string summary_json;
    };

    /// A picture beside the infrared image, to look at the match and to correct it.
    struct Check {
        ScanId scan{};
        Uid attachment{};  ///< None for one that was refused.
        Overlay overlay;
        std::optional<Registration> registration;
        Image chequerboard;
        std::vector<Landmark> landmarks;
        std::string problem;  ///< With the landmarks so far.
        bool is_changed = false;
    };

    explicit Overlaying(Workspace& workspace) : intake(workspace), workspace_(workspace) {}

    OverlayIntake intake;
    bool shows_points = true;

    /// Whether the selected scan has any, or one was refused for it.
    [[nodiscard]] bool has_any() const;
    [[nodiscard]] bool has_refused() const;
    // Each of these is null if there is none.
    [[nodiscard]] const Attachment* examination() const;
    [[nodiscard]] const Attachment* picture() const;
    [[nodiscard]] const Laid* laid() const;
    [[nodiscard]] const Check* check() const;
    /// `picture` in the infrared image's pixels.
    [[nodiscard]] const Image* ground() const;
    /// The one that the cursor is on.
    [[nodiscard]] const PointOnScan* point_at_cursor() const;

    /// Why an examination is not `laid`; empty while it only waits.
    [[nodiscard]] const std::string& problem() const { return problem_; }
    /// Each changes with what it is named for.
    [[nodiscard]] int laid_serial() const { return laid_serial_; }
    [[nodiscard]] int image_serial() const { return image_serial_; }
    [[nodiscard]] int arrivals() const { return arrivals_; }

    [[nodiscard]] ScreenText text() const;
    [[nodiscard]] Download report() const;
    [[nodiscard]] Download csv() const;

    void show_examination(Uid attachment) { examination_ = attachment; }
    /// With none, the infrared image.
    void show_picture(Uid attachment) { picture_ = attachment; }
    void go_to_point(std::size_t index);
    void remove(Uid attachment);
    /// For an examination without a picture.
    void put_origin_at_cursor();

    /// With none, of the one that was refused.
    void begin_check(Uid attachment);
    void set_landmarks(std::vector<Landmark> landmarks);
    void register_automatically();
    void end_check(bool keep);

    void advance(Budget& budget);

private:
    /// The scan, the attachment, and the revisions that they were at.
    using Inputs = std::tuple<ScanId, Uid, std::uint64_t, std::uint64_t>;

    [[nodiscard]] const StudyScan* scan() const;
    [[nodiscard]] Inputs examination_inputs() const;
    [[nodiscard]] Inputs picture_inputs() const;
    [[nodiscard]] FunctionReport report_of(const StructureFunction& function) const;
    [[nodiscard]] const Laid& finished() const;
    Check& open_check();
    void show_match(const Registration& registration);
    void lay_examination();
    void lay_picture();

    Workspace& workspace_;
    Uid examination_{};
    Uid picture_{};
    Inputs laid_from_;
    std::optional<Laid> laid_;
    std::string problem_;
    Inputs ground_from_;
    Image ground_;
    std::optional<Check> check_;
    int laid_serial_ = 0;
    int image_serial_ = 0;
    int arrivals_ = 0;
    bool had_refused_ = false;
};

}  // namespace ezmap
