#include "report/trial/transfer.hpp"

#include <fmt/format.h>

#include "report/tables/records.hpp"
#include "report/tables/study_records.hpp"
#include "report/trial/final_table.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"
#include "study/file/seal.hpp"
#include "study/trial/protocol_file.hpp"

namespace ezmap {
namespace {

constexpr std::string_view about =
    R"(final.csv       A row for each patient, eye and visit. Only final rows have measurements.
dictionary.csv  What each of its columns means.
amendments.csv  Each value that changed after an unlocking, and why.
changes.csv     Who changed what when. Each line's hash covers that line and all before it.
SHA256SUMS      Check the files with: sha256sum -c SHA256SUMS

A name here is what someone typed, and a time is from their computer's clock: neither proves who
did the work, or when. The hashes have no key, so they find an edit but do not stop someone who
works them all out again; keep the last one somewhere else. EZMap is research software, and claims
no compliance with any regulation.
)";

std::string csv_file(const std::vector<Record>& rows, std::string_view header_if_empty) {
    return std::string(byte_order_mark) +
           (rows.empty() ? std::string(header_if_empty) : csv_text(rows));
}

}  // namespace

std::vector<TransferFile> transfer_files(const Study& study) {
    if (study.package())
        throw InputError("This is a masked package. Open it with its trial's study.");
    if (was_edited(study.data())) {
        throw InputError(
            "The study's file, or one that it came from, was edited outside EZMap. Go back to a "
            "copy that passes `ezmap study --verify`.");
    }
    std::vector<Record> changes;
    changes.reserve(study.audit().size());
    std::string link;
    for (const AuditEntry& entry : study.audit()) {
        const StudyScan* scan = study.find(entry.scan);
        link = chained(link, entry, scan ? scan->uid : Uid{});
        changes.push_back(audit_record(study, entry));
        changes.back().push_back({"hash", link});
    }
    const std::vector<Record> rows = final_rows(study);
    const Protocol* protocol = study.protocol();
    std::string readme = fmt::format(
        "{}\n\n{}\n", protocol && !protocol->name.empty() ? protocol->name : "Results from EZMap",
        study.is_locked() ? lock_text(study) : "NOT LOCKED: these numbers can still change.");
    if (protocol) {
        readme += fmt::format(
            "Where two readings were {}, {} became final. A third person decided the others. "
            "protocol.json has the protocol.\n",
            tolerance_text(*protocol), rule_text(*protocol));
    }
    readme += fmt::format("The last hash of the record of changes: {}\n\n{}", link, about);

    std::vector<TransferFile> files{
        {"final.csv", csv_file(rows, "patient,eye,visit\n")},
        {"dictionary.csv", csv_file(data_dictionary(rows), "column,meaning,unit\n")},
        {"amendments.csv",
         csv_file(amendments(study),
                  "patient,eye,visit,column,old_value,new_value,unlocked_by,unlocked_at,reason\n")},
        {"changes.csv", csv_file(changes, "time,reader,change,hash\n")},
        {"README.txt", std::move(readme)}};
    if (protocol) files.push_back({"protocol.json", protocol_file_text(*protocol)});
    std::string sums;
    for (const auto& [name, text] : files) {
        sums += fmt::format("{}  {}\n", sha256_hex(bytes_of(text)), name);
    }
    files.push_back({std::string(checksums_name), std::move(sums)});
    return files;
}

}  // namespace ezmap
