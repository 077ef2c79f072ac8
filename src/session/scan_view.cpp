#include "session/scan_view.hpp"

#include <algorithm>
#include <array>

#include "measure/quantities.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

ListedGrading listed(const Study& study, ScanId scan, const NamedGrading& named) {
    constexpr std::array kinds{"model", "device", "file", "reader", "simulation"};
    if (named.partial) return {&named, "being made"};
    ListedGrading line{&named, std::string(name_of(named.record.status))};
    if (named.record.status == GradingStatus::signed_off) line.status = "signed off";
    if (named.record.signed_at_other_scale) line.status += ", at another scale";
    if (named.record.status == GradingStatus::draft) {
        line.status = kinds.at(static_cast<std::size_t>(named.origin.kind));
    }
    if (!study.fetch_numbers(scan, named.id)) return line;
    try {
        const Measurements& numbers = study.numbers(scan, named.id);
        line.value = value_text(main_quantity(numbers), numbers);
    } catch (const InputError&) {
        line.status = "unreadable";
    }
    return line;
}

std::optional<GradingView> drawn(const Study& study, ScanId scan, const NamedGrading* named) {
    if (!named || !study.fetch_content(scan, named->id)) return std::nullopt;
    return GradingView{named->id, named->record.name, named->revision,
                       &study.content(scan, named->id),
                       named->partial ? nullptr : &study.measurements(scan, named->id)};
}

void redact(ScanView& view) {
    view.info = without_identity(std::move(view.info));
    view.info.date.reset();
    view.info.warnings.clear();
    if (!view.measured()) return;
    view.without_numbers = std::make_shared<const Measurements>(
        Measurements{.map = view.measured()->map, .fovea = view.measured()->fovea});
    view.shown->measured = view.without_numbers.get();
}

std::optional<Point> rows_of_lines(const Grading& grading, const ScanInfo& info) {
    std::vector<float> tops;
    std::vector<float> bottoms;
    for (const GradedBScan& bscan : grading.bscans) {
        for (int column = 0; column < info.width; column += 1 + info.width / 64) {
            const float top = bscan.line(Line::ilm)[column];
            const float bottom = bscan.line(Line::bm)[column];
            if (!(bottom > top)) continue;
            tops.push_back(top);
            bottoms.push_back(bottom);
        }
    }
    if (tops.empty()) return std::nullopt;
    const auto strays = std::ssize(tops) / 100;
    std::ranges::nth_element(tops, tops.begin() + strays);
    std::ranges::nth_element(bottoms, bottoms.begin() + strays, std::greater{});
    const double margin_rows = 0.07 * info.height;
    return Point{tops[strays] - margin_rows, bottoms[strays] + 1.5 * margin_rows};
}

}  // namespace

ScanView view_of(const Workspace& workspace, const StudyScan& scan, GradingId grading) {
    const Study& study = workspace.study;
    const auto status = workspace.queue.status(scan.id);
    ScanView view{.id = scan.id,
                  .info = scan.find(grading) ? study.info_of(scan.id, grading) : scan.info,
                  .awaits_images = scan.awaits_images,
                  .has_files = workspace.queue.files_of(scan.id) != nullptr,
                  .error = status.error,
                  .whole = workspace.visible().find(scan.id)};
    if (workspace.is_analysing(scan.id)) view.analysed_fraction = status.fraction;
    // Before the contents, which measuring many gradings would push out of the study's cache.
    if (view.whole) {
        for (const NamedGrading& named : scan.gradings) {
            view.gradings.push_back(listed(study, scan.id, named));
        }
    }
    try {
        view.shown = drawn(study, scan.id, scan.find(grading));
        view.is_fetching = scan.find(grading) && !view.shown;
        const NamedGrading* other = view.whole ? scan.find(workspace.compared) : nullptr;
        if (other && other->id != grading && !other->partial && view.measured()) {
            view.compared = drawn(study, scan.id, other);
        }
    } catch (const InputError& error) {
        view.error = error.what();
    }
    if (!view.whole) redact(view);
    return view;
}

std::string why_no_record(const Workspace& workspace, const StudyScan& scan) {
    if (scan.no_record == NoRecord::not_final) return "Not final";
    if (scan.no_record == NoRecord::withheld) return scan.left_out ? "Left out" : "Fails a check";
    if (scan.no_record == NoRecord::returned) return "Returned";
    if (scan.no_record == NoRecord::signed_at_other_scale) return "To be signed again";
    if (scan.record_disputed) return "Choose a grading";
    if (workspace.queue.status(scan.id).state == AnalysisQueue::State::failed) return "Failed";
    const bool has_one = std::ranges::any_of(scan.gradings, [](const NamedGrading& each) {
        return each.is_kept() && each.origin.kind == GradingOrigin::Kind::reader;
    });
    return has_one ? "No grading of record" : "Not analysed";
}

std::optional<Point> retina_rows_of(const Workspace& workspace, const ScanView& view) try {
    if (!view.measured()) return std::nullopt;
    if (const auto rows = rows_of_lines(*view.shown->content, view.info)) return rows;
    const Study& study = workspace.study;
    const auto& gradings = study.scan(view.id).gradings;
    const auto traced = std::ranges::find_if(gradings, [](const NamedGrading& each) {
        return !each.partial && each.origin.kind != GradingOrigin::Kind::reader;
    });
    const Point whole{0, 1. * view.info.height};
    if (traced == gradings.end()) return whole;
    if (!study.fetch_content(view.id, traced->id)) return std::nullopt;
    return rows_of_lines(study.content(view.id, traced->id), view.info).value_or(whole);
} catch (const InputError&) {
    return Point{0, 1. * view.info.height};
}

}  // namespace ezmap
