#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "session/download.hpp"
#include "session/screen.hpp"
#include "study/follow_up/follow_up.hpp"

namespace ezmap {

class Budget;
class Following;
struct PatientPage;
struct Workspace;
enum class PageForm : std::uint8_t;

/// The selected scan's patient: both eyes for the Patient screen and its files, and the selected
/// eye's trend for the Scan screen.
class PatientView {
public:
    PatientView(Workspace& workspace, Following& following)
        : workspace_(workspace), following_(following) {}

    /// Has the page made while another screen is shown.
    bool is_wanted = false;

    /// Null while any of the patient's scans is being analysed. While the next is being worked out,
    /// the last stays if it is of the same scans.
    [[nodiscard]] std::shared_ptr<const PatientPage> page() const;
    /// The B-scan that the page shows of that scan; null until it has been read.
    [[nodiscard]] const Image* bscan(ScanId scan) const;
    /// Null unless the selected scan's eye has a rate. It stays like the page.
    [[nodiscard]] std::shared_ptr<const FollowUp> trend() const;

    /// Whether the page is of things as they are now, and has its images.
    [[nodiscard]] bool is_final() const;
    [[nodiscard]] std::size_t scans_in_analysis() const;
    /// Why there is no page, if a grading could not be read.
    [[nodiscard]] const std::string& problem() const { return problem_; }
    [[nodiscard]] ScreenText text() const;
    /// `lettering` is a `Lettering`. Throws InputError.
    [[nodiscard]] Download file(PageForm form, bool with_identity,
                                Image (*lettering)(const std::string&, double,
                                                   int) = nullptr) const;

    void advance(Budget& budget);

private:
    /// All that a result rests on.
    struct Inputs {
        RatePlan plan;
        std::string name;
        std::vector<ScanId> scans;
        std::vector<std::uint64_t> revisions;

        friend bool operator==(const Inputs&, const Inputs&) = default;
    };
    struct Followed {
        Inputs made_from;
        std::shared_ptr<const FollowUp> follow_up;
    };

    /// Of the selected scan's patient: of one eye, or of all.
    [[nodiscard]] Inputs inputs(std::optional<Eye> eye = {}) const;
    [[nodiscard]] bool is_analysing(const Inputs& inputs) const;
    /// Each returns whether it came to an end.
    bool follow(EyeId eye, Budget& budget);
    bool make_page(PatientId patient, Budget& budget);
    bool gather_images();

    Workspace& workspace_;
    Following& following_;
    std::map<Eye, Followed> followed_;
    Inputs made_from_;
    std::shared_ptr<const PatientPage> page_;
    std::string problem_;
    /// Copies, as the pixels of only two scans are held, and one of those may be another's.
    std::map<ScanId, std::pair<int, Image>> bscans_;
    bool has_images_ = false;
};

}  // namespace ezmap
