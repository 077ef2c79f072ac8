#include "formats/table/xlsx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <pugixml.hpp>

#include "formats/codecs/zip.hpp"
#include "formats/common/metadata.hpp"
#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

using Node = pugi::xml_node;

// Some programs put a prefix such as "x:" before every name.
template <typename Named>
bool is_named(Named node, std::string_view name) {
    const char* colon = std::strchr(node.name(), ':');
    return name == (colon ? colon + 1 : node.name());
}

Node child(Node parent, std::string_view name) {
    return parent.find_child([&](Node node) { return is_named(node, name); });
}

/// One XML file of the archive. It has no root if the archive lacks it.
class Part {
public:
    Part(const std::vector<InputFile>& files, const std::string& path) {
        // A sheet's cells are many more than `parse_xml` allows a scan's description.
        constexpr std::uint64_t most_bytes = 200U << 20U;
        const auto file = std::ranges::find_if(
            files, [&](const InputFile& f) { return equal_ignoring_case(f.path, path); });
        if (file == files.end()) return;
        if (file->bytes->size() > most_bytes) {
            throw InputError("A sheet unpacks to over 200 MB. Save it as CSV instead.");
        }
        bytes_ = read_all(*file->bytes, most_bytes);
        if (!document_.load_buffer_inplace(bytes_.data(), bytes_.size(),
                                           pugi::parse_default | pugi::parse_ws_pcdata_single)) {
            throw InputError("The workbook is damaged. Open it and save it again.");
        }
    }

    [[nodiscard]] Node root() const { return document_.document_element(); }

private:
    Bytes bytes_;
    pugi::xml_document document_;
};

std::string rich_text(Node item) {
    std::string text = child(item, "t").child_value();
    for (const Node run : item.children()) {
        if (!is_named(run, "r")) continue;
        const std::string_view letters = child(run, "t").child_value();
        // The old way to write µ is an m in the font Symbol.
        const std::string_view font = child(child(run, "rPr"), "rFont").attribute("val").value();
        text += font == "Symbol" && letters == "m" ? "µ" : letters;
    }
    return text;
}

bool shows_date(std::string_view format) {
    for (std::size_t i = 0; i < format.size(); ++i) {
        const char c = format[i];
        if (c == 'd' || c == 'y' || c == 'D' || c == 'Y') return true;
        if (c == '\\' || c == '_') ++i;
        if (c == '"' || c == '[')
            i = std::min(format.find(c == '"' ? '"' : ']', i + 1), format.size());
    }
    return false;
}

std::vector<bool> date_styles(Node styles) {
    std::map<int, bool> custom;
    for (const Node format : child(styles, "numFmts").children()) {
        custom[format.attribute("numFmtId").as_int()] =
            shows_date(format.attribute("formatCode").value());
    }
    std::vector<bool> is_date;
    for (const Node style : child(styles, "cellXfs").children()) {
        const int id = style.attribute("numFmtId").as_int();
        const bool built_in =
            (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
        is_date.push_back(custom.contains(id) ? custom[id] : built_in);
    }
    return is_date;
}

struct Address {
    int row = 0;
    int column = -1;
};

// As in "AB12" or "$AB$12". Stops at anything else.
Address address_of(std::string_view text) {
    constexpr int largest = 10'000'000;
    Address address;
    for (const char c : text) {
        if (c >= 'A' && c <= 'Z' && address.column < largest) {
            address.column = (address.column + 1) * 26 + (c - 'A');
        } else if (c >= '0' && c <= '9' && address.row < largest) {
            address.row = address.row * 10 + (c - '0');
        } else if (c != '$') {
            break;
        }
    }
    return address;
}

Sheet::Merge range_of(std::string_view text) {
    const Address first = address_of(text);
    const Address last = address_of(text.substr(text.find(':') + 1));
    return {first.row, last.row, first.column, last.column};
}

// As AVERAGE(B4:B345) does in B348.
bool sums_up_rows_above(std::string_view formula, Address cell) {
    if (!contains(formula, ":") || contains(formula, "!")) return false;
    const Sheet::Merge range =
        range_of(formula.substr(formula.find_last_of("(,", formula.find(':')) + 1));
    return range.first_column == cell.column && range.last_column == cell.column &&
           range.first_row < range.last_row && range.last_row < cell.row;
}

struct SharedParts {
    std::vector<std::string> strings;
    std::vector<bool> is_date_style;
    int first_day = 0;  ///< Old workbooks of the Mac count from 1904.
};

void add_cell(Sheet& sheet, Node cell, Address at, const SharedParts& shared) {
    const std::string_view type = cell.attribute("t").value();
    const Node value = child(cell, "v");
    const std::string_view text = value.child_value();
    const Node formula = child(cell, "f");
    if (type == "s") {
        const unsigned index = value.text().as_uint(~0U);
        if (index < shared.strings.size()) sheet.add(at.row, at.column, shared.strings[index]);
    } else if (type == "inlineStr") {
        sheet.add(at.row, at.column, rich_text(child(cell, "is")));
    } else if (type == "b") {
        sheet.add(at.row, at.column, text == "1" ? "TRUE" : "FALSE");
    } else if (!type.empty() && type != "n") {
        sheet.add(at.row, at.column, text);
    } else if (formula && text.empty()) {
        sheet.add(at.row, at.column, "=a formula never calculated");
    } else {
        const unsigned style = cell.attribute("s").as_uint();
        const bool is_date = style < shared.is_date_style.size() && shared.is_date_style[style];
        const auto date =
            is_date ? date_from_ole(parse_plain_number(text).value_or(-1e9) + shared.first_day)
                    : std::nullopt;
        sheet.add(at.row, at.column, date ? iso_text(*date) : text, !date);
    }
    if (Sheet::Row* row = formula ? sheet.open_row(at.row) : nullptr) {
        row->sums_up |= sums_up_rows_above(formula.child_value(), at);
    }
}

Sheet read_sheet(Node root, const SharedParts& shared) {
    constexpr int last_row = 1 << 20;
    Sheet sheet;
    Address at;
    for (const Node row : child(root, "sheetData").children()) {
        at = {std::clamp(row.attribute("r").as_int(at.row + 1), 1, last_row), -1};
        for (const Node cell : row.children()) {
            const int named = address_of(cell.attribute("r").value()).column;
            at.column = named >= 0 ? named : at.column + 1;
            if (cell.first_child()) add_cell(sheet, cell, at, shared);
        }
        if (Sheet::Row* added = sheet.open_row(at.row))
            added->hidden =
                row.attribute("hidden").as_bool() || row.attribute("ht").as_double(1) == 0;
    }
    for (const Node merge : child(root, "mergeCells").children())
        sheet.merges.push_back(range_of(merge.attribute("ref").value()));
    return sheet;
}

}  // namespace

std::vector<Sheet> read_xlsx(const std::shared_ptr<const ByteSource>& workbook) {
    const std::vector<InputFile> files = list_zip(workbook);
    const Part book(files, "xl/workbook.xml");
    if (!book.root())
        throw InputError("This archive is no Excel workbook. Save the table as .xlsx or CSV.");

    SharedParts shared{
        .is_date_style = date_styles(Part(files, "xl/styles.xml").root()),
        .first_day = child(book.root(), "workbookPr").attribute("date1904").as_bool() ? 1462 : 0};
    const Part strings(files, "xl/sharedStrings.xml");
    for (const Node item : strings.root().children()) shared.strings.push_back(rich_text(item));

    const Part relations(files, "xl/_rels/workbook.xml.rels");
    std::vector<Sheet> sheets;
    for (const Node entry : child(book.root(), "sheets").children()) {
        const char* id =
            entry.find_attribute([](pugi::xml_attribute a) { return is_named(a, "id"); }).value();
        Node relation = relations.root().find_child_by_attribute("Id", id);
        const std::string target = relation.attribute("Target").value();
        // No part is read twice, however often it is listed.
        relations.root().remove_child(relation);
        const Part part(files, target.starts_with('/') ? target.substr(1) : "xl/" + target);
        if (!part.root())
            throw InputError("The workbook lacks one of its sheets. Open it and save it again.");
        sheets.push_back(read_sheet(part.root(), shared));
        sheets.back().name = to_utf8(entry.attribute("name").value());
    }
    return sheets;
}

}  // namespace ezmap
