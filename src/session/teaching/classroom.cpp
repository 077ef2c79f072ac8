#include "session/teaching/classroom.hpp"

#include <algorithm>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "session/opening/open_table.hpp"
#include "session/teaching/class_findings.hpp"
#include "session/workspace.hpp"

namespace ezmap {

const Findings* Classroom::findings() const {
    const bool table_is_newer = table_.in_use() && table_.serial() != table_serial_;
    return findings_ && !table_is_newer ? &*findings_ : nullptr;
}

Download Classroom::report() const {
    return {"class.html", "text/html", findings_html(*findings_)};
}

Download Classroom::csv() const { return csv_download("class", class_csv(students_)); }

void Classroom::take_scores_from(std::vector<FileRef>& files) {
    constexpr double most_bytes = 2e6;
    const auto scores = std::ranges::stable_partition(
        files, [](const FileRef& file) { return extension_of(file.path) != scores_extension; });
    unread_ += static_cast<int>(scores.size());
    for (const FileRef& file : scores) {
        workspace_.read_whole(
            file, most_bytes, [this, path = file.path](std::optional<Bytes> bytes) {
                try {
                    if (!bytes) throw InputError("It cannot be read, or is too large for scores.");
                    add(read_scores_file(std::string(bytes->begin(), bytes->end())), path);
                } catch (const InputError& error) {
                    workspace_.notify_error(error.what(), path);
                }
                if (--unread_ == 0) sum_up();
            });
    }
    files.erase(scores.begin(), scores.end());
}

void Classroom::add(Scores scores, const std::string& path) {
    workspace_.batch_succeeded = true;
    const auto known = std::ranges::find(students_, scores.attempt, &Scores::attempt);
    if (known == students_.end()) {
        students_.push_back(std::move(scores));
        return;
    }
    workspace_.notify("These scores are open already, so they count once, as far as they go.",
                      path);
    if (scores.cases.size() > known->cases.size()) *known = std::move(scores);
}

void Classroom::sum_up() {
    if (students_.empty()) return;
    std::ranges::sort(students_, {}, &Scores::attempt);
    std::ranges::stable_sort(students_, natural_less, &Scores::student);
    findings_ = class_findings(students_);
    points_ = class_points(students_);
    ++serial_;
    table_serial_ = table_.serial();
    if (!workspace_.masked()) workspace_.screen = Screen::agreement;
}

void Classroom::close() {
    students_.clear();
    findings_.reset();
}

}  // namespace ezmap
