#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ezmap {

/// The cells of a text file or of one sheet of a workbook. Only cells that hold something are kept.
class Sheet {
public:
    static constexpr int most_columns = 16'384;

    struct Cell {
        std::uint32_t offset = 0;
        std::uint32_t length = 0;
        std::uint16_t column = 0;
        /// A workbook's own number, whose spelling is no matter of the user's language.
        bool is_stored_number = false;
    };

    struct Row {
        int number = 0;  ///< From 1, as a spreadsheet shows it.
        std::uint32_t first_cell = 0;
        int fields = 0;        ///< In a text file, with the empty ones. 0 in a workbook.
        bool sums_up = false;  ///< It has a formula over the rows above it.
        bool hidden = false;   ///< By hand, or by a filter.
    };

    /// Merged cells, by row number and column, with both ends.
    struct Merge {
        int first_row = 0;
        int last_row = 0;
        int first_column = 0;
        int last_column = 0;
    };

    std::string name;
    char separator = 0;
    std::vector<Merge> merges;

    /// Cells come row by row, from the left. Surrounding space is dropped.
    void add(int row_number, int column, std::string_view text, bool is_stored_number = false);
    /// Null if that row, the latest, holds nothing.
    Row* open_row(int row_number);

    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] int row_count() const { return static_cast<int>(rows_.size()); }
    [[nodiscard]] int width() const { return width_; }

    /// `row` is a place in `rows()`.
    [[nodiscard]] std::span<const Cell> cells(int row) const;
    /// Null if it is empty.
    [[nodiscard]] const Cell* find(int row, int column) const;
    [[nodiscard]] std::string_view text(const Cell& cell) const {
        return std::string_view(texts_).substr(cell.offset, cell.length);
    }
    [[nodiscard]] std::string_view text(int row, int column) const;

private:
    std::string texts_;
    std::vector<Cell> cells_;
    std::vector<Row> rows_;
    int width_ = 0;
};

/// "A" for 0, "AB" for 27.
std::string column_letters(int column);

}  // namespace ezmap
