#include "cli/files/patient_pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "cli/system_lettering.hpp"
#include "intake/intake.hpp"
#include "report/patient/page_files.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

static_assert(std::ranges::equal(page_formats, page_endings, {}, &PageFormat::ending));

PageImages images_of(const StudyWithImages& content) {
    const auto reader_of = [&content](ScanId id) {
        const auto found = content.readers.find(id);
        return found == content.readers.end() ? nullptr : found->second;
    };
    return {[=](ScanId id) { return reader_of(id) ? reader_of(id)->read_fundus() : Image(); },
            [=](ScanId id, int bscan) {
                return reader_of(id) ? reader_of(id)->read_bscan(bscan).image : Image();
            }};
}

/// So that a run which finds nothing new leaves its files as they are.
void write_if_changed(const std::string& path, const Bytes& bytes) {
    if (file_stamp(path).empty() || read_file(path) != bytes) write_file(path, bytes);
}

}  // namespace

Option PatientPages::option() {
    Option option{"--also", "FORM", "With --out, the patient's page in this form beside its PDF",
                  &also_};
    for (const PageFormat& format : page_formats) {
        if (format.form != PageForm::pdf) option.choices.emplace_back(format.name);
    }
    return option;
}

void PatientPages::prepare(const std::string& folder) const {
    if (folder.empty() && !also_.empty()) throw UsageError("--also needs --out.");
}

bool PatientPages::write(StudyWithImages& content, const std::map<ScanId, std::string>& names,
                         const std::string& folder, bool with_identity) const {
    Study& study = content.study;
    const PageImages images = images_of(content);
    std::map<EyeId, std::shared_ptr<const FollowUp>> followed;
    const auto follow = [&](EyeId eye) {
        auto& follow_up = followed[eye];
        if (follow_up) return follow_up;
        if (study.visits(eye.patient, eye.eye).size() > 1)
            fit_all_vessels(study, eye, images.fundus);
        return follow_up = std::make_shared<const FollowUp>(follow_eye(study, eye));
    };

    bool whole = true;
    std::map<PatientId, std::vector<ScanId>> scans_by_patient;
    for (const auto& [id, name] : names) scans_by_patient[study.scan(id).patient].push_back(id);
    ProgressBar bar(names.size());
    const auto attempt = [&](const std::string& path, const auto& step) {
        try {
            step();
        } catch (const InputError& error) {
            bar.erase();
            print_note(fmt::format("{} was not written: {}", escaped_line(path), error.what()));
            whole = false;
        }
    };
    for (const auto& each : scans_by_patient) {
        const PatientId patient = each.first;
        followed.clear();
        for (const ScanId id : each.second) {
            const std::string stem = fmt::format("{}/{}", folder, names.at(id));
            attempt(stem + std::string(page_formats.front().ending), [&] {
                // Aligning changes the study, so it comes before anything is read from it.
                for (const auto& eye : eyes_on_page(study, patient)) follow(eye);
                follow({patient, study.scan(id).info.eye});
                const PatientPage page = patient_page(study, patient, follow, id);
                const PageSource source{study, page, images, system_lettering, with_identity};
                for (const PageFormat& format : page_formats) {
                    if (format.form != PageForm::pdf && std::ranges::count(also_, format.name) == 0)
                        continue;
                    const std::string path = stem + std::string(format.ending);
                    attempt(path, [&] { write_if_changed(path, page_file(source, format.form)); });
                }
            });
            bar.advance(1);
        }
    }
    bar.erase();
    return whole;
}

}  // namespace ezmap
