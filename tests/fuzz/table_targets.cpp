// Tables, as text and as workbooks.

#include <algorithm>

#include "formats/table/row_groups.hpp"
#include "fuzz/targets.hpp"

namespace ezmap::testing {
namespace {

void read_columns(const InputFile& file) {
    const Tables tables = read_tables(file);
    const auto attempt = [](const auto& work) {
        try {
            work();
        } catch (const InputError&) {
            return;
        }
    };
    std::vector<ColumnRef> columns;
    for (const Table& table : tables) {
        for (const Column& each :
             std::span(table.columns).first(std::min<std::size_t>(table.columns.size(), 6))) {
            const ColumnRef column = columns.emplace_back(ColumnRef{&table, &each});
            attempt([&] { read_numbers(column, {}); });
            attempt([&] { read_times(column, {.time_unit = TimeUnit::years}); });
            attempt([&] { find_columns(tables, std::vector{full_label(tables, column)}); });
            attempt([&] { group_rows({&column, 1}); });
            names_eyes(column);
        }
    }
    if (!columns.empty()) require_matching_rows(columns);
}

std::vector<Bytes> table_seeds() {
    return {bytes_from("id,eye,date,area (mm2)\nP1,OD,2020-01-31,1.5\nP1,OS,2021-02-28,>=2e1\n"),
            bytes_from(
                "\xEF\xBB\xBFsep=;\r\nA title\r\n\r\n;Grader 1;\r\nid;\"EZ \"\"area\"\"\";visit\r\n"
                ";mm\xC2\xB2;\r\n1;1.234,5;31.01.2020\r\n2;NA;3 Feb 21\r\nMean;2,5;\r\n"),
            bytes_from("id\tmonths\twidth\n1\t0\t3 mm\n1\t12\t-\n")};
}

std::vector<Bytes> workbook_seeds() {
    return {bundled(
        {{"xl/workbook.xml",
          bytes_from(
              R"(<workbook><workbookPr date1904="1"/><sheets><sheet name="A" r:id="r1"/></sheets></workbook>)")},
         {"xl/_rels/workbook.xml.rels",
          bytes_from(
              R"(<Relationships><Relationship Id="r1" Target="worksheets/sheet1.xml"/></Relationships>)")},
         {"xl/sharedStrings.xml",
          bytes_from("<sst><si><t>id</t></si><si><r><t>area</t></r></si></sst>")},
         {"xl/styles.xml",
          bytes_from(
              R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d/m/yy"/></numFmts>)"
              R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>)")},
         {"xl/worksheets/sheet1.xml",
          bytes_from(
              R"(<worksheet><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c>)"
              R"(<c r="B1" t="s"><v>1</v></c><c r="C1" t="inlineStr"><is><t>date</t></is></c></row>)"
              R"(<row r="2"><c r="A2"><v>1</v></c><c r="B2"><f>A2</f><v>2.5</v></c>)"
              R"(<c r="C2" s="1"><v>43000</v></c></row><row><c><v>2</v></c><c><v>3</v></c></row></sheetData>)"
              R"(<mergeCells><mergeCell ref="D1:E1"/></mergeCells></worksheet>)")}})};
}

}  // namespace

std::vector<FuzzTarget> table_targets() {
    return {
        {"table",
         [](Input input) { read_columns({"a.csv", memory_source({input.begin(), input.end()})}); },
         table_seeds},
        {"workbook", [](Input input) { read_columns(packed("a.xlsx", input)); }, workbook_seeds}};
}

}  // namespace ezmap::testing
