#include "session/keeping/exports.hpp"

#include <fmt/format.h>

#include "measure/ez/overlap.hpp"
#include "report/map_as_drawn.hpp"
#include "report/scan/bscan_figure.hpp"
#include "report/scan/map_figure.hpp"
#include "report/tables/records.hpp"
#include "report/tables/study_records.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/grading_files.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

Download binary(std::string name, const char* mime_type, const Bytes& bytes) {
    return {std::move(name), mime_type, {bytes.begin(), bytes.end()}};
}

}  // namespace

std::vector<Record> records_of(const Workspace& workspace, std::span<const ScanId> scans,
                               bool every_grading, bool with_identity) {
    const Study& study = workspace.visible();
    std::vector<Record> records;
    bool complete = true;
    for (const ScanId id : scans) {
        const StudyScan* scan = study.find(id);
        if (!scan) continue;
        complete &= !workspace.is_analysing(id);
        const std::size_t before = records.size();
        for (const NamedGrading& named : scan->gradings) {
            if (every_grading ? !named.is_kept() : named.id != scan->of_record) continue;
            complete &= study.fetch_numbers(id, named.id);
            if (complete) records.push_back(study_record(study, id, named.id, with_identity));
        }
        if (complete && records.size() == before) {
            records.push_back(
                result_row(study, id, with_identity, workspace.queue.status(id).error));
        }
    }
    if (!complete) throw InputError("Some scans are still being measured. Try again in a moment.");
    return records;
}

std::string Exports::stem() const {
    return scan_file_stem(workspace_.study, workspace_.visible_scan());
}

ScanView Exports::measured_scan() const {
    const StudyScan& scan = workspace_.visible_scan();
    const NamedGrading* shown = workspace_.editor.shown(scan.id);
    ScanView view = view_of(workspace_, scan, shown ? shown->id : GradingId{});
    if (!view.measured()) throw InputError("This scan has no finished grading.");
    return view;
}

Download Exports::report() const {
    const ScanView scan = measured_scan();
    return {stem() + ".report.html", "text/html",
            scan_report_html(report_of(workspace_.study, scan.id, scan.shown->id,
                                       workspace_.queue.pixels(scan.id), with_identity))};
}

std::vector<Record> Exports::records(Numbers which) const {
    const Study& study = workspace_.visible();
    if (which == Numbers::changes) {
        std::vector<Record> records;
        for (const AuditEntry& entry : study.audit()) records.push_back(audit_record(study, entry));
        return records;
    }
    std::vector<ScanId> scans;
    if (which == Numbers::all_scans) {
        for (const ListedScan& row : list_.rows()) scans.push_back(row.id);
    } else {
        const ScanView scan = measured_scan();
        if (!every_grading) return {study_record(study, scan.id, scan.shown->id, with_identity)};
        scans = {scan.id};
    }
    return records_of(workspace_, scans, every_grading, with_identity);
}

Download Exports::numbers(Numbers which, Form form) const {
    const std::vector<Record> rows = records(which);
    std::string name = which == Numbers::this_scan ? stem() : study_file_stem(workspace_.visible());
    if (which == Numbers::changes) name += ".changes";
    if (form != Form::json) {
        if (form == Form::cells) return {name + ".csv", "text/csv", csv_text(rows, '\t')};
        return csv_download(name, csv_text(rows));
    }
    std::string lines;
    for (const Record& row : rows) lines += json_line(row);
    return {name + (rows.size() == 1 ? ".json" : ".jsonl"), "application/json", lines};
}

Download Exports::map(const MapLayer* layer, bool etdrs_grid, bool as_png, bool overlay) const {
    const ScanView scan = measured_scan();
    const Measurements& measured = *scan.measured();
    const Measurements drawn = with_map_as_drawn(*scan.shown->content, measured);
    MapFigure figure{.info = scan.info,
                     .fundus = workspace_.queue.fundus(scan.id),
                     .measurements = drawn,
                     .etdrs_grid = etdrs_grid,
                     .grading = scan.shown->name,
                     .overlay = overlay};
    ValueMap values;
    AScanMap<Difference> difference;
    if (layer && ScanGeometry(scan.info).has_map()) {
        values = layer->values({scan.info, *scan.shown->content, measured.map,
                                workspace_.queue.pixels(scan.id).bscans});
        figure.values = &values;
        figure.bar = layer->bar;
        figure.title = layer->name;
    } else if (scan.compared && overlay) {
        difference = difference_map(measured.map, scan.compared->measured->map);
        figure.difference = &difference;
        figure.compared = scan.compared->name;
        figure.dice = dice(measured.map, scan.compared->measured->map);
    }
    if (as_png) return binary(stem() + ".map.png", "image/png", map_png(figure));
    return svg_download(stem() + ".map", map_svg(figure), false);
}

Download Exports::bscan(bool as_png) const {
    const ScanView scan = measured_scan();
    const int bscan = workspace_.bscan();
    return svg_download(
        fmt::format("{}.bscan-{}", stem(), bscan + 1),
        bscan_svg(scan.info, workspace_.queue.pixels(scan.id).bscans[bscan].image,
                  scan.shown->content->bscans[bscan],
                  states_as_drawn(*scan.shown->content, scan.measured()->map, bscan),
                  scan.shown->name),
        as_png);
}

Download Exports::array(Array which) const {
    const ScanView scan = measured_scan();
    const EzMap& map = scan.measured()->map;
    const char* type = "application/octet-stream";
    if (which == Array::ez) return binary(stem() + ".ez.npy", type, ez_npy(map));
    if (which == Array::mask) return binary(stem() + ".mask.png", "image/png", mask_png(map));
    return binary(stem() + ".lines.npy", type, lines_npy(*scan.shown->content));
}

}  // namespace ezmap
