#include "session/results/cohort_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/text.hpp"
#include "measure/quantities.hpp"
#include "report/tables/records.hpp"
#include "session/keeping/exports.hpp"
#include "session/workspace.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

struct Cell {
    std::string_view heading;
    std::string text;
    std::optional<double> number;
    bool is_optional = false;  ///< Its column shows only if some scan has a value there.
};

std::string flags_text(const ListedScan& listed) {
    if (!listed.numbers) return listed.summary + (listed.error.empty() ? "" : ". " + listed.error);
    std::string text;
    for (const Flag flag : listed.numbers->flags) {
        text.append(text.empty() ? "" : ", ").append(name_of(flag));
    }
    std::ranges::replace(text, '_', ' ');
    return text;
}

std::string review_text(const StudyScan& scan) {
    const NamedGrading* grading = scan.held_back() ? scan.held_back() : scan.grading_of_record();
    if (grading == nullptr || !grading->record.signed_off) return "";
    if (grading->record.reviews.empty()) return "Signed by " + grading->record.signed_off->reader;
    const Review& review = grading->record.reviews.back();
    return (review.approved ? "Approved by " : "Returned by ") + review.by.reader;
}

std::vector<Cell> cells_of(const StudyScan& scan, const ListedScan& listed) {
    const ScanInfo& info = scan.info;
    std::vector<Cell> cells{
        {"Patient", listed.patient_name},
        {"In the file", listed.identity, {}, true},
        {"Arm", scan.visit.arm, {}, true},
        {"Eye", std::string(name_of(info.eye))},
        {"Date", info.date ? iso_text(*info.date) : ""},
        {"Visit", scan.visit.name, {}, true},
        {"Scan", fmt::format("{} {} × {}", name_of(info.pattern), info.bscans, info.width)},
        {"Grading", listed.grading},
        {"Review", review_text(scan), {}, true}};
    for (const Quantity& quantity : all_quantities()) {
        if (quantity.role != Quantity::Role::headline) continue;
        cells.push_back({quantity.label});
        if (!listed.numbers) continue;
        cells.back().text = value_text(quantity, *listed.numbers);
        cells.back().number = quantity.of(*listed.numbers);
    }
    cells.push_back({"Flags", flags_text(listed)});
    cells.push_back({"Source", listed.source});
    return cells;
}

}  // namespace

std::span<const CohortTable::Row> CohortTable::rows() const {
    return workspace_.masked() ? std::span<const Row>() : rows_;
}

Download CohortTable::csv() const {
    std::vector<ScanId> scans;
    for (const Row& row : rows()) scans.push_back(row.scan);
    return csv_download(study_file_stem(workspace_.visible()),
                        csv_text(records_of(workspace_, scans, false, with_identity)));
}

void CohortTable::sort_by(const std::string& heading, bool descending) {
    sorted_by_ = heading;
    descending_ = descending;
    list_serial_.reset();
}

void CohortTable::advance() {
    if (std::exchange(list_serial_, list_.serial()) == list_.serial()) return;
    ++serial_;
    header_.clear();
    rows_.clear();
    std::vector<std::vector<Cell>> all;
    for (const ListedScan& listed : list_.rows()) {
        all.push_back(cells_of(workspace_.study.scan(listed.id), listed));
        rows_.push_back({listed.id});
    }
    for (std::size_t column = 0; !all.empty() && column < all.front().size(); ++column) {
        const auto is_blank = [column](const std::vector<Cell>& cells) {
            return cells[column].is_optional && cells[column].text.empty();
        };
        if (std::ranges::all_of(all, is_blank)) continue;
        header_.emplace_back(all.front()[column].heading);
        for (std::size_t row = 0; row < all.size(); ++row) {
            rows_[row].cells.push_back(std::move(all[row][column].text));
            rows_[row].numbers.push_back(all[row][column].number);
        }
    }
    const auto column = std::ranges::find(header_, sorted_by_) - header_.begin();
    if (column == std::ssize(header_)) return;
    const auto less = [column](const Row& a, const Row& b) {
        if (a.numbers[column] != b.numbers[column]) return a.numbers[column] < b.numbers[column];
        return natural_less(a.cells[column], b.cells[column]);
    };
    std::ranges::stable_sort(rows_, [&](const Row& a, const Row& b) {
        // Whichever way, scans without a number come last.
        if (a.numbers[column].has_value() != b.numbers[column].has_value())
            return a.numbers[column].has_value();
        return descending_ ? less(b, a) : less(a, b);
    });
}

}  // namespace ezmap
