#include "cli/analysis/journal.hpp"

#include <cstdio>

#include "report/tables/records.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr std::size_t head_fields = 6;

}  // namespace

Journal::Journal(std::string path) : path_(std::move(path)) {
    std::ifstream file(path_);
    for (std::string line; std::getline(file, line);) {
        Record record;
        try {
            record = record_from_json(line);
        } catch (const InputError&) {
            continue;
        }
        std::vector<std::string> head;
        for (const Field& field : record) {
            const auto* text = std::get_if<std::string>(&field.value);
            if (!text || head.size() == head_fields) break;
            head.push_back(*text);
        }
        if (head.size() < head_fields) continue;
        finished_[head[0]] = {{record.begin() + head_fields, record.end()},
                              head[1],
                              head[2],
                              head[3],
                              head[4],
                              head[5]};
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
    Record record{{"key", key},
                  {"text", result.text},
                  {"fingerprint", result.fingerprint},
                  {"lines_hash", result.lines_hash},
                  {"files", result.out_name},
                  {"files_stamp", result.files_stamp}};
    record.insert(record.end(), result.record.begin(), result.record.end());
    file_ << json_line(record) << std::flush;
}

void Journal::erase_file() {
    file_.close();
    std::remove(path_.c_str());
}

}  // namespace ezmap
