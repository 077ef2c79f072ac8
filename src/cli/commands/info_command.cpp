#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/inputs.hpp"
#include "cli/scan_text.hpp"
#include "report/tables/records.hpp"

namespace ezmap {
namespace {

class InfoCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"info",
                "Say what each file or folder holds",
                {"ezmap info export/", "ezmap info visit.e2e --json"}};
    }

    std::vector<Option> options() override {
        std::vector<Option> options = scans_.options();
        options.push_back({"--json", "", "Print one JSON object a line", &json_});
        return options;
    }

    int run() override {
        IntakeOptions options{.entered = scans_.entered_values(),
                              .others = IntakeOptions::Others::always};
        const Catalog catalog = scans_.catalog(options);
        const Intake intake = plan_intake(found_in(catalog), catalog.failures, options);
        for (const Arrival& arrival : intake.arrivals) {
            const ScanInfo info =
                with_entered_values(catalog.scans[arrival.index].reader->info(), arrival.entered);
            print(json_ ? json_line(with_source(info, info_record(info)))
                        : display_name(info) + '\n' + info_text(info));
        }
        for (const FileNote& note : intake.failures) print_failure(note.source, note.text, json_);
        print_left_out(catalog);
        return intake.failures.empty() ? exit_done : exit_input_failed;
    }

private:
    ScanOptions scans_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace ezmap
