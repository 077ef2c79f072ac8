#include "session/opening/open_table.hpp"

#include "formats/common/text.hpp"
#include "session/workspace.hpp"

namespace ezmap {

bool OpenTable::in_use() const {
    return !tables_.empty() && !workspace_.masked() &&
           (chosen_ || workspace_.study.scans().empty());
}

std::string OpenTable::title() const {
    if (tables_.empty()) return "";
    if (source_.empty()) return "Pasted cells";
    return std::string(file_name_of(workspace_.source_title(source_)));
}

void OpenTable::adopt(std::string source, Tables tables) {
    if (workspace_.masked()) return;
    source_ = std::move(source);
    tables_ = std::move(tables);
    guess_ = guess_columns(tables_);
    chosen_ = true;
    ++serial_;
    set_options({});
    workspace_.batch_succeeded = true;

    const bool suits_agreement = guess_.like_value.has_value();
    const bool suits_follow_up = guess_.time.has_value();
    if (suits_agreement != suits_follow_up) {
        workspace_.screen = suits_follow_up ? Screen::follow_up : Screen::agreement;
    } else if (workspace_.screen != Screen::follow_up) {
        workspace_.screen = Screen::agreement;
    }
}

void OpenTable::set_options(TableOptions options) {
    options_ = std::move(options);
    ++revision_;
}

std::optional<TableProblem> try_analysis(const std::function<void()>& analyse) {
    try {
        analyse();
    } catch (const TableQuestion& question) {
        return TableProblem{question.what(), question.topic};
    } catch (const InputError& error) {
        return TableProblem{error.what()};
    }
    return std::nullopt;
}

}  // namespace ezmap
