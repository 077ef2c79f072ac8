// One libFuzzer program for all parsers. FUZZ_TARGET chooses one; FUZZ_SEEDS instead names a folder
// in which to write each target's seeds. With FUZZ_FIXED, its inputs are the same on every run.
// run.sh sets all three.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fuzz/fixed_inputs.hpp"
#include "fuzz/targets.hpp"
#include "scan/error.hpp"
#include "writers/writers.hpp"

namespace ezmap::testing {
namespace {

constexpr std::string_view separator = "\n=FILE=\n";

std::vector<FuzzTarget> all_targets() {
    std::vector<FuzzTarget> targets = scan_targets();
    std::ranges::move(study_targets(), std::back_inserter(targets));
    std::ranges::move(table_targets(), std::back_inserter(targets));
    std::ranges::move(perimetry_targets(), std::back_inserter(targets));
    return targets;
}

void write_seeds(const std::filesystem::path& folder) {
    for (const FuzzTarget& target : all_targets()) {
        std::filesystem::create_directories(folder / target.name);
        int number = 0;
        for (const Bytes& seed : target.seeds()) {
            target.run(seed);  // A seed that is refused would lead nowhere.
            std::ofstream(folder / target.name / std::to_string(++number), std::ios::binary)
                << as_text(seed);
        }
    }
}

FuzzTarget chosen_target() {
    const char* name = std::getenv("FUZZ_TARGET");
    const std::vector<FuzzTarget> targets = all_targets();
    const auto target = std::ranges::find(targets, name ? name : "", &FuzzTarget::name);
    expect(target != targets.end(), "FUZZ_TARGET names a target");
    return *target;
}

}  // namespace

Bytes bundled(const Files& files) {
    Packer bundle;
    for (const auto& [path, bytes] : files) {
        bundle.add_text(path).add_text("\n").add_bytes(bytes).add_text(separator);
    }
    return bundle.bytes;
}

Files unbundled(Input input) {
    Files files;
    for (std::string_view rest = as_text(input); !rest.empty() && files.size() < 32;) {
        const std::string_view part = rest.substr(0, rest.find(separator));
        const std::string_view path = part.substr(0, part.find('\n'));
        files.push_back(
            {std::string(path), bytes_from(part.substr(std::min(path.size() + 1, part.size())))});
        rest.remove_prefix(std::min(part.size() + separator.size(), rest.size()));
    }
    return files;
}

InputFile packed(const std::string& name, Input members) {
    return {name, memory_source(zip_file(unbundled(members), 0))};
}

void expect(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "ERROR: expected that %s\n", what);
    std::abort();
}

}  // namespace ezmap::testing

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int*, char***) {
    if (const char* folder = std::getenv("FUZZ_SEEDS")) {
        ezmap::testing::write_seeds(folder);
        std::exit(0);
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned /*seed*/) {
    using namespace ezmap::testing;
    static const bool fixed = std::getenv("FUZZ_FIXED") != nullptr;
    if (!fixed) return LLVMFuzzerMutate(data, size, most);
    static FixedInputs inputs(chosen_target().seeds());
    const ezmap::Bytes input = inputs.next();
    return std::copy_n(input.begin(), std::min(input.size(), most), data) - data;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto run = ezmap::testing::chosen_target().run;
    try {
        run({data, size});
    } catch (const ezmap::InputError&) {
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
