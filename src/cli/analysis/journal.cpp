#include "cli/analysis/journal.hpp"

#include <cstdio>

#include "report/tables/records.hpp"
#include "scan/error.hpp"

namespace ezmap {

Journal::Journal(std::string path) : path_(std::move(path)) {
    std::ifstream file(path_);
    for (std::string line; std::getline(file, line);) {
        Record record;
        try {
            record = record_from_json(line);
        } catch (const InputError&) {
            continue;
        }
        if (record.size() < 2) continue;
        const auto* key = std::get_if<std::string>(&record[0].value);
        const auto* text = std::get_if<std::string>(&record[1].value);
        if (key && text) finished_[*key] = {{record.begin() + 2, record.end()}, *text};
    }
}

std::optional<ScanResult> Journal::find(const std::string& key) const {
    const auto found = finished_.find(key);
    return found == finished_.end() ? std::nullopt : std::optional(found->second);
}

void Journal::add(const std::string& key, const ScanResult& result) {
    if (path_.empty()) return;
    if (!file_.is_open()) {
        file_.open(path_, std::ios::app);
        file_ << '\n';  // The last run may have ended within a line.
    }
    Record record{{"key", key}, {"text", result.text}};
    record.insert(record.end(), result.record.begin(), result.record.end());
    file_ << json_line(record) << std::flush;
}

void Journal::erase_file() {
    file_.close();
    std::remove(path_.c_str());
}

}  // namespace ezmap
