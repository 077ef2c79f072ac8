#include "formats/table/delimited.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>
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
    namespace x3 = boost::spirit::x3;
    const auto add_plain = [&](auto& match) {
        const auto cell = x3::_attr(match);
        sheet.add(reading.row_number, column++, {cell.begin(), cell.end()});
    };
    const auto add_quoted = [&](auto& match) {
        std::string cell(x3::_attr(match).begin(), x3::_attr(match).end());
        boost::replace_all(cell, R"("")", R"(")");
        sheet.add(reading.row_number, column++, cell);
    };
    const auto end_row = [&](auto& /*match*/) {
        if (Sheet::Row* row = sheet.open_row(reading.row_number)) row->fields = column;
        reading.row_number += 1;
        column = 0;
    };

    const auto quote = x3::lit('"');
    const auto cell_end = x3::lit(separator) | x3::eol | x3::eoi;
    const auto blanks = *((x3::lit(' ') | '\t') - separator);
    const auto closing = quote >> blanks >> &cell_end;
    const auto within_quotes = *((quote >> quote) | (x3::char_ - closing)) >> &closing;
    const auto quoted = quote >> x3::raw[within_quotes][add_quoted] >> closing;
    const auto plain = !quote >> x3::raw[*(x3::char_ - cell_end)][add_plain];
    const auto cells = (blanks >> (quoted | plain)) % separator;
    auto stop = text.begin();
    x3::parse(stop, text.end(), *(!x3::eoi >> cells >> (x3::eol | x3::eoi)[end_row]));
    reading.quote_left_open = stop != text.end();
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
