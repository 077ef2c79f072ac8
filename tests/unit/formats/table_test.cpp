#include "formats/table/table.hpp"

#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>

#include "formats/codecs/zip.hpp"
#include "formats/table/delimited.hpp"
#include "formats/table/row_groups.hpp"
#include "scan/calendar.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;
using Numbers = std::vector<double>;

namespace {

Tables read(std::string_view bytes) {
    return read_tables({"table", memory_source(Bytes(bytes.begin(), bytes.end()))});
}

ColumnRef column(const Tables& tables, const std::string& name) {
    return find_columns(tables, std::vector{name}).front();
}

Numbers known(const ColumnValues& values) {
    Numbers result;
    for (const CellValue cell : values.cells) {
        if (cell.state == CellValue::State::known) result.push_back(cell.value);
    }
    return result;
}

Numbers numbers(std::string_view text, const std::string& name, const TableAnswers& answers = {}) {
    const Tables tables = read(text);
    return known(read_numbers(column(tables, name), answers));
}

Numbers times(const std::string& header, const std::string& cells,
              const TableAnswers& answers = {}) {
    std::string text = header + "\tx\n";
    for (const char c : cells) text += c == '\n' ? "\t7\n" : std::string(1, c);
    const Tables tables = read(text);
    return known(read_times(column(tables, header), answers));
}

std::string workbook(const std::vector<std::string>& sheets, std::string_view settings = "") {
    std::string book = fmt::format("<workbook>{}<sheets>", settings);
    std::string relations = "<Relationships>";
    std::vector<ZipMember> members;
    for (std::size_t i = 0; i < sheets.size(); ++i) {
        book += fmt::format(R"(<sheet name="Sheet {0}" r:id="r{0}"/>)", i + 1);
        relations += fmt::format(R"(<Relationship Id="r{0}" Target="worksheets/{0}.xml"/>)", i + 1);
        members.push_back({fmt::format("xl/worksheets/{}.xml", i + 1), bytes_of(sheets[i])});
    }
    book += "</sheets></workbook>";
    relations += "</Relationships>";
    const std::string styles =
        R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0&quot; days&quot;"/></numFmts>)"
        R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>)";
    members.push_back({"xl/workbook.xml", bytes_of(book)});
    members.push_back({"xl/_rels/workbook.xml.rels", bytes_of(relations)});
    members.push_back({"xl/styles.xml", bytes_of(styles)});
    return std::string(as_text(write_zip(members)));
}

// A cell is a number, "<…" for XML of its own, or else text.
std::string sheet(const std::vector<std::vector<std::string>>& rows, std::string_view after = "") {
    std::string xml = "<worksheet><sheetData>";
    for (const auto& row : rows) {
        xml += "<row>";
        for (const std::string& cell : row) {
            const bool is_number = cell.find_first_not_of("0123456789.") == std::string::npos;
            xml += cell.starts_with('<') ? cell
                   : is_number           ? "<c><v>" + cell + "</v></c>"
                                         : R"(<c t="inlineStr"><is><t>)" + cell + "</t></is></c>";
        }
        xml += "</row>";
    }
    return xml + fmt::format("</sheetData>{}</worksheet>", after);
}

}  // namespace

TEST_CASE("A table gives the same values however it was saved") {
    const std::string text =
        GENERATE(as<std::string>(), "id,area,width\nA,1.5,10\nB,22.25,20\nC,3,30\n",
                 "\uFEFFid,area,width\r\nA,1.5,10\r\nB,22.25,20\r\nC,3,30",
                 "id,area,width\rA,1.5,10\r\rB,22.25,20\rC,3,30\r,,\r,,\r",
                 "id;area;width\nA;1,5;10\nB;22,25;20\nC;3;30\n",
                 "sep=;\nid;AREA ;width;\nA;1,5;10;\nB;22,25;20;\nC;3;30;\n",
                 "id\tArea (mm²)\twidth\nA\t1,5\t10\nB\t22,25\t20\nC\t3\t30\n",
                 "id,Area (mm\xB2),width\nA,1.5,10\nB,22.25,20\nC,3,30\n",
                 "\"id\", \"area\", \"width\"\n\"A, \"\"a\"\"\n1\", \"1,5\", 10\nB, \"22,25\", "
                 "20\nC, 3, 30\n",
                 "Study of 2024, first look\n\nid,area,width\nA,1.5,10\nB,22.25,20\nC,3,30\n",
                 "Study,XLRP\nExported,2024-01-31\nid,area,width\nA,1.5,10\nB,22.25,20\nC,3,30\n",
                 "# Source: the clinic\nid,area,width\n,mm2,-\nA,1.5,10\nB,22.25,20\nC,3,30\n",
                 "Patient,Measured,\nid,area,width\nA,1.5,10\nB,22.25,20\nC,3,30\n",
                 "id,area,width\nA,1.5,10\nB,22.25,20\nC,3,30\nTotal,26.75,60\n",
                 "id,area,width\nA,1.5,10\nB,22.25,20\nC,3,30\n\nmin,1.5,10\nmax,22.25,30\n",
                 "id,area,width\nMax,1.5,10\nN,22.25,20\nMin,3,30\n",
                 "id,area,width\nX,pending,pending\nA,1.5,10\nY,NA,5\nB,22.25,20\nZ,,5\nC,3,30\n",
                 "id,area,width\nA,1.5 mm²,10\nB,2.225e1,20\nC,\u00A0+3.0,30\nD,≥ 40,1\n",
                 "id,area,flags\nA,1.5,a;b;c\nB,22.25,a;b;c\nC,3,a;b;c\n", "area\n1.5\n22.25\n3\n");
    CAPTURE(text);
    CHECK(numbers(text, "area") == Numbers{1.5, 22.25, 3});
}

TEST_CASE("Excel's Unicode text is read") {
    std::string text = "\xFF\xFE";
    for (const char c : std::string_view("id\ta\r\nA\t1.5\r\nB\t2\r\n")) text.append({c, '\0'});
    CHECK(numbers(text, "a") == Numbers{1.5, 2});
}

TEST_CASE("A mark before three digits is settled by the other numbers, or asked about") {
    CHECK(numbers("a,b\n1.234,1\n2.345,2\n", "a") == Numbers{1.234, 2.345});
    CHECK(numbers("a;b\n1,234;1\n2,345;2\n", "a") == Numbers{1.234, 2.345});
    CHECK(numbers("a,b\n\"1,234\",1.5\n987,2\n", "a") == Numbers{1234, 987});
    CHECK(numbers("a;b\n1.234;1,5\n987;2\n", "a") == Numbers{1234, 987});
    CHECK(numbers("a;b\n1.234;1\n1.000,5;2\n−1\u00A0000,5;2\n", "a") ==
          Numbers{1234, 1000.5, -1000.5});
    CHECK(numbers("a\tb\n1,234\t1\n0,987\t2\n", "a") == Numbers{1.234, 0.987});

    const std::string open = "a\tb\n1,234\t1\n2,345\t2\n";
    CHECK_THROWS_AS(numbers(open, "a"), TableQuestion);
    CHECK_THROWS_WITH(numbers(open, "a"), ContainsSubstring("\"1,234\" in row 2 of a"));
    CHECK(numbers(open, "a", {DecimalMark::comma}) == Numbers{1.234, 2.345});
    CHECK_THROWS_AS(numbers("a;b\n1.234;1\n1,25;2\n", "a"), TableQuestion);
}

TEST_CASE("Rows that cannot be used are named as a spreadsheet numbers them") {
    const Tables tables = read(
        "Title\r\n\r\nid,a,b\r\nA,1,5,2\r\nB,1.2.3,1\r\nC,NA,1\r\nD,2,1\r\nE,3,1\r\nMean,1,1\r\n");
    const Table& table = tables.front();
    REQUIRE(table.left_out.size() == 2);
    CHECK(table.left_out[0].number == 4);
    CHECK_THAT(table.left_out[0].reason, ContainsSubstring("more cells"));
    CHECK(table.left_out[1].number == 9);
    const ColumnValues values = read_numbers(column(tables, "a"), {});
    CHECK(table.row_number(0) == 5);
    CHECK(values.fault(0) == "a holds \"1.2.3\", which is not a number");
    CHECK(values.fault(1) == "a has no value");
}

TEST_CASE("EZMap's own flag for the scan's edge marks a lower bound") {
    CHECK(numbers("ez_area_mm2,flags\n50,simulated;ez_reaches_edge\n2,simulated\n",
                  "ez_area_mm2") == Numbers{2});
    CHECK(numbers("ez_vertical_um,flags,lower_bounds\n7,ez_reaches_edge,ez_area_mm2\n"
                  "8,ez_reaches_edge,ez_area_mm2;ez_vertical_um\n9,ez_reaches_edge,\n",
                  "ez_vertical_um") == Numbers{7});
}

TEST_CASE("Repeated names are told apart by group or letter") {
    const std::string grouped =
        ",Grader 1,,Grader 2,\nid,area (mm2),width,area (mm2),width\nA,1,2,3,4\nB,5,6,7,8\n";
    CHECK(numbers(grouped, "Grader 2 / area") == Numbers{3, 7});
    CHECK(numbers(grouped, "grader_1_width") == Numbers{2, 6});
    CHECK(numbers(grouped, "column D") == Numbers{3, 7});
    CHECK_THROWS_WITH(numbers(grouped, "area"),
                      ContainsSubstring(R"x("Grader 1 / area (mm2)", "Grader 2 / area (mm2)")x"));
    CHECK(numbers("id,a,a\nA,1,2\n", "a (column C)") == Numbers{2});
    CHECK(numbers("id,2019,2020\nA,1,2\nB,3,4\n", "2020") == Numbers{2, 4});
    CHECK(numbers("1.5,2\n3,4\n", "column A") == Numbers{1.5, 3});
    CHECK(numbers("A,1,2\nB,3,4\n", "column B") == Numbers{1, 3});
    CHECK_THROWS_WITH(numbers(grouped, "Grader 1 widht"),
                      ContainsSubstring("Did you mean \"Grader 1 / width\"?"));
    CHECK_THROWS_WITH(numbers(grouped, "B"), ContainsSubstring("No column is named \"B\""));
}

TEST_CASE("Dates are read in any spelling that has one meaning") {
    const std::string cells = GENERATE(
        as<std::string>(), "2020-01-31\n2021-03-04\n", "2020/1/31 14:05\n2021-03-04T08:00:00Z\n",
        "31/01/2020\n04/03/2021\n", "1/31/20\n3/4/21\n", "31.01.2020\n4.3.2021\n",
        "31 Jan 2020\n4-Mar-21\n", "January 31, 2020\nMar 4th, 2021\n", "20200131\n20210304\n");
    CAPTURE(cells);
    CHECK(times("date", cells) ==
          Numbers{years_since_1970({2020, 1, 31}), years_since_1970({2021, 3, 4})});
}

TEST_CASE("An ambiguous date is asked about, never guessed") {
    const std::string open = "01/02/2020\n03/04/2021\n";
    CHECK_THROWS_AS(times("date", open), TableQuestion);
    CHECK(times("date", open, {.date_order = DateOrder::month_first}).front() ==
          years_since_1970({2020, 1, 2}));
    CHECK_THROWS_WITH(times("date", "31/01/2020\n01/31/2021\n"),
                      ContainsSubstring("has the day first"));
    CHECK(times("date", "2020-01-31\n2021-02-30\n").size() == 1);

    const std::string short_years = "19-03-14\n21-03-20\n";
    CHECK_THROWS_WITH(times("date", short_years), ContainsSubstring("may begin with its year"));
    CHECK(times("date", short_years, {.date_order = DateOrder::day_first}).front() ==
          years_since_1970({2014, 3, 19}));
}

TEST_CASE("A time that is a number is in the unit that its column names") {
    CHECK(times("visit_yr", "0\n1,5\n") == Numbers{0, 1.5});
    CHECK(times("Follow-up (months)", "0\n18\n") == Numbers{0, 1.5});
    CHECK(times("days_since_baseline", "0\n730.5\n") == Numbers{0, 2});
    for (const char* name : {"VisitMonth", "visit_month_no", "visit_mos"}) {
        CHECK(times(name, "0\n18\n") == Numbers{0, 1.5});
    }
    CHECK(times("StudyDay", "0\n73.05\n")[1] == 73.05 / days_per_year);
    for (const char* name : {"age_last_birthday", "Time (y)", "AgeAtVisit"}) {
        CHECK(times(name, "0\n18\n") == Numbers{0, 18});
    }
    for (const char* name : {"Time", "visit", "Time (m)", "Time (since baseline)", "Age (m)"})
        CHECK_THROWS_AS(times(name, "0\n18\n"), TableQuestion);
    CHECK(times("Zeit [Monate]", "0\n18\n", {.time_unit = TimeUnit::months}) == Numbers{0, 1.5});
    CHECK(times("when", "2019\n2020\n") == Numbers{2019, 2020});
    const Numbers serials = times("date", "43861\n45322\n");
    CHECK(serials == Numbers{years_since_1970({2020, 1, 31}), years_since_1970({2024, 1, 31})});
    CHECK_THROWS_AS(times("time", "0\n730\n"), TableQuestion);
}

TEST_CASE("A visit that is named for its time has that time") {
    const std::string cells = GENERATE(
        as<std::string>(), "Baseline\nMonth 6\nMonth 18\n", "BL\nM06\nM18\n", "M0\n6M\n18m\n",
        "baseline visit\n6 months\n1.5 years\n", "Day 0\nMonth-6\nYear 1,5\n",
        "Visit 1 (Baseline)\nVisit 2 (Month 6)\nV3 - 18 months\n",
        "Screening\nBASELINE\n6-month follow-up\nUnscheduled\nMONTH_18\n");
    CAPTURE(cells);
    CHECK(times("Visit", cells) == Numbers{0, 0.5, 1.5});
}

TEST_CASE("Visits' own numbers are no times, and plain numbers among names need a unit") {
    CHECK(times("Visit", "Visit 1\nV2\n").empty());
    CHECK(times("Visit", "Day -7\nWeek 1\n") == Numbers{-7 / days_per_year, 7 / days_per_year});
    CHECK(times("Month", "Baseline\n6\n") == Numbers{0, 0.5});
    CHECK_THROWS_AS(times("Visit", "Baseline\n6\n"), TableQuestion);
}

TEST_CASE("NA and ND are initials, unless NA is the one gap among coded names") {
    const auto names = [](const std::string& cells) {
        std::string text = "id,x\n";
        for (const char c : cells) text += c == ' ' ? ",1\n" : std::string(1, c);
        const Tables tables = read(text);
        return group_rows(std::vector{column(tables, "id")}).names.size();
    };
    CHECK(names("NA JB MK N/A - ") == 3);
    CHECK(names("NA ND P1 P2 P3 ") == 5);
    CHECK(names("NA P1 P2 P3 ") == 3);
    CHECK(names("None Drug ") == 2);
}

TEST_CASE("A workbook's hidden rows are asked about, and count or not as answered") {
    std::string xml = sheet({{"id", "a"}, {"A", "1"}, {"B", "2"}, {"C", "3"}});
    xml.insert(xml.rfind("<row>") + 4, R"( hidden="1")");
    const Tables tables = read(workbook({xml}));
    const std::vector columns{column(tables, "a")};
    CHECK_THROWS_WITH(choose_rows(tables, columns, {}),
                      ContainsSubstring("1 of its 3 rows, first row 4"));
    CHECK(choose_rows(tables, columns, {.hidden_rows = HiddenRows::leave_out}).used ==
          std::vector{true, true, false});
    CHECK(choose_rows(tables, columns, {.hidden_rows = HiddenRows::include}).used ==
          std::vector{true, true, true});
}

TEST_CASE("Rows group by id in any letter case, and never by a blank") {
    const Tables tables =
        read("id,eye,x\nP1,OD,1\np1 ,right,2\nP1,OS,3\nNA,OD,4\n1-11,OD,5\n11-1,OD,6\n");
    const RowGroups groups = group_rows(std::vector{column(tables, "id"), column(tables, "eye")});
    CHECK(groups.group_of_row == std::vector<std::optional<int>>{0, 0, 1, std::nullopt, 2, 3});
    CHECK(groups.names.front() == "P1 OD");
}

TEST_CASE("A column of eyes is still one with a stray word in it") {
    const Tables tables =
        read("id,eye,x\nRE,OD,1\nAB,R,2\nCD,OS,3\nEF,OU,4\nGH,both,5\nIJ,left,6\n");
    CHECK(names_eyes(column(tables, "eye")));
    CHECK_FALSE(names_eyes(column(tables, "id")));
    CHECK(group_rows(std::vector{column(tables, "eye")}).group_of_row ==
          std::vector<std::optional<int>>{0, 0, 1, 2, 3, 1});
}

TEST_CASE("A workbook's dates, merged cells and formulas are understood") {
    const std::string data =
        sheet({{"id", "date", "a"},
               {"P1", R"(<c s="1"><v>43861</v></c>)", "1.234"},
               {"", R"(<c s="1"><v>44259.6</v></c>)", R"(<c s="2"><f>C2*2</f><v>2.468</v></c>)"},
               {"P2", R"(<c s="1"><v>44259</v></c>)", R"(<c t="e"><v>#DIV/0!</v></c>)"},
               {"", "", "<c><f>AVERAGE($C$2:$C$4)</f><v>1.851</v></c>"}},
              R"(<mergeCells><mergeCell ref="A2:A3"/></mergeCells>)");
    const Tables tables = read(workbook({sheet({{"Read me"}, {"Only words"}}), data}));
    REQUIRE(tables.size() == 1);
    CHECK(known(read_numbers(column(tables, "a"), {})) == Numbers{1.234, 2.468});
    CHECK(known(read_times(column(tables, "date"), {}))[1] == years_since_1970({2021, 3, 4}));
    CHECK(group_rows(std::vector{column(tables, "id")}).group_of_row[1] == 0);

    const Tables old = read(workbook({data}, R"(<workbookPr date1904="1"/>)"));
    CHECK(known(read_times(column(old, "date"), {}))[0] == years_since_1970({2024, 2, 1}));
}

TEST_CASE("Columns of two sheets are paired only where their rows are the same scans") {
    const std::string first = sheet({{"id", "area"}, {"A", "1"}, {"B", "2"}});
    const std::vector<std::string> names{"Sheet 1 / area", "sheet 2 area", "id"};
    const Tables same = read(workbook({first, sheet({{"id", "area"}, {"A", "3"}, {"B", "4"}})}));
    const auto columns = find_columns(same, names);
    CHECK(columns[1].table == &same[1]);
    CHECK_NOTHROW(require_matching_rows(columns));
    CHECK_THROWS_WITH(column(same, "area"), ContainsSubstring("\"Sheet 2 / area\""));

    const Tables shuffled =
        read(workbook({first, sheet({{"id", "area"}, {"B", "4"}, {"A", "3"}})}));
    CHECK_THROWS_WITH(require_matching_rows(find_columns(shuffled, names)),
                      ContainsSubstring("same order"));
}

TEST_CASE("Quotes keep separators and line ends, and a stray one is text") {
    const Sheet sheet =
        read_delimited("1,\"a,\"\"b\"\"\r\nc\" ,5\" disc\r\n\r\n2, \"x\"y\",\"\",\r3,\"…\"");
    REQUIRE(sheet.row_count() == 3);
    CHECK(sheet.text(0, 1) == "a,\"b\"\r\nc");
    CHECK(sheet.text(0, 2) == "5\" disc");
    CHECK(sheet.text(1, 1) == "x\"y");
    CHECK(sheet.rows()[1].number == 3);
    CHECK(sheet.rows()[1].fields == 4);
    CHECK(sheet.text(2, 1) == "…");
}

TEST_CASE("What is no table is refused with its cause") {
    CHECK_THROWS_WITH(read(""), ContainsSubstring("empty"));
    CHECK_THROWS_WITH(read(std::string_view("HSF-OCT\0\0", 9)), ContainsSubstring("no table"));
    CHECK_THROWS_WITH(read("\xD0\xCF\x11\xE0"), ContainsSubstring(".xls"));
    CHECK_THROWS_WITH(read("a,b\n1,2\n\"3,4\n5,6\n"), ContainsSubstring("row 3 is never closed"));
    CHECK_THROWS_WITH(read(workbook({"<worksheet><sheetData>"})), ContainsSubstring("damaged"));
    CHECK_THROWS_WITH(read("a,b\n" + std::string(20'000, ',') + "1\n"),
                      ContainsSubstring("columns"));
}

TEST_CASE("Scrambled tables are read or refused, and never crash") {
    const std::string text =
        "T\n,G,\nid,date,a (mm2)\n,,mm\nP1,01/02/2020,\"1,5\"\nP2,3 Jan 21,≥ 2.345\nMean,,3\n";
    const std::string xml =
        sheet({{"id", "a"}, {"P", R"(<c r="B2" s="1"><f>SUM(B1:B1)</f><v>43861</v></c>)"}},
              R"(<mergeCells><mergeCell ref="A1:B2"/></mergeCells>)");
    std::mt19937 random(5);
    int readable = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        const bool as_workbook = trial % 5 == 0;
        std::string bytes = as_workbook ? xml : text;
        for (int change = 0; change < (as_workbook ? 1 : 6); ++change) {
            bytes[random() % bytes.size()] = bytes[random() % bytes.size()];
        }
        try {
            const Tables tables = read(as_workbook ? workbook({bytes}) : bytes);
            for (const Column& each : tables.front().columns) {
                const ColumnRef ref{&tables.front(), &each};
                group_rows(std::vector{ref});
                read_numbers(ref, {});
                read_times(ref, {.time_unit = TimeUnit::years});
            }
            readable += 1;
        } catch (const InputError&) {
            continue;
        }
    }
    CHECK(readable > 300);
}

TEST_CASE("Full-width letters are read, and an id with two spellings of its accent is refused") {
    CHECK(numbers("id,area\nA,１２．５\nB,３\n", "area") == Numbers{12.5, 3});
    const auto groups = [](std::string_view text) {
        const Tables tables = read(text);
        return group_rows(std::vector{column(tables, "id")}).names.size();
    };
    CHECK(groups("id,x\nＰｚ1,1\nPz1,2\n") == 1);
    CHECK(groups("id,x\nM\u00FCller,1\nM\u00F6ller,2\n") == 2);
    CHECK_THROWS_WITH(groups("id,x\nM\u00FCller,1\nMu\u0308ller,2\n"),
                      ContainsSubstring("two ways"));
}
