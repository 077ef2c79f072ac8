#include "formats/table/delimited.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/parser/parser.hpp>
#include <string>
#include <utility>

#include "formats/table/cell_text.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

struct Reading {
    Sheet sheet;
    int row_number = 1;
    bool quote_left_open = false;
};

// RFC 4180, loosened as files need: any line end, blanks around quotes, and a stray quote within a
// cell is text.
Reading split(std::string_view text, char separator) {
    Reading reading;
    Sheet& sheet = reading.sheet;
    sheet.separator = separator;
    int column = 0;
    const auto add_plain = [&](auto& match) {
        sheet.add(reading.row_number, column++, _attr(match));
    };
    const auto add_quoted = [&](auto& match) {
        sheet.add(reading.row_number, column++,
                  boost::replace_all_copy(std::string(_attr(match)), R"("")", R"(")"));
    };
    const auto end_row = [&](auto& /*match*/) {
        if (Sheet::Row* row = sheet.open_row(reading.row_number)) row->fields = column;
        reading.row_number += 1;
        column = 0;
    };

    namespace bp = boost::parser;
    const auto quote = bp::lit('"');
    const auto row_end = bp::lit("\r\n") | '\r' | '\n' | bp::eoi;
    const auto cell_end = bp::lit(separator) | '\r' | '\n' | bp::eoi;
    const auto blanks = *((bp::lit(' ') | '\t') - separator);
    const auto closing = quote >> blanks >> &cell_end;
    const auto within_quotes = *((quote >> quote) | (bp::char_ - closing)) >> &closing;
    const auto quoted = quote >> bp::string_view[within_quotes][add_quoted] >> closing;
    const auto plain = !quote >> bp::string_view[*(bp::char_ - cell_end)][add_plain];
    const auto row = !bp::eoi >> (blanks >> (quoted | plain)) % separator >> row_end[end_row];
    reading.quote_left_open = !bp::parse(text, bp::omit[*row]);
    return reading;
}

// The one that sets the most numbers free. A decimal comma frees no more than the true separator
// does, so the comma comes last.
char separator_of(std::string_view text) {
    const std::string_view start = text.substr(0, Sheet::most_columns);
    char best = ',';
    int most_values = -1;
    for (const char separator : {'\t', ';', '|', ','}) {
        if (start.find(separator) == std::string_view::npos) continue;
        const Sheet sheet = split(start, separator).sheet;
        int values = 0;
        for (int row = 0; row < sheet.row_count(); ++row) {
            for (const Sheet::Cell& cell : sheet.cells(row)) {
                values += sheet.rows()[row].fields > 1 && is_value(sheet.text(cell));
            }
        }
        if (values > most_values) {
            best = separator;
            most_values = values;
        }
    }
    return best;
}

}  // namespace

Sheet read_delimited(std::string_view text) {
    Reading reading = split(text, separator_of(text));
    if (reading.quote_left_open) {
        throw InputError(
            fmt::format("A quotation mark in row {} is never closed.", reading.row_number));
    }
    return std::move(reading.sheet);
}

}  // namespace ezmap
