#pragma once

#include <functional>

#include "writers/sample.hpp"

namespace ezmap::testing {

using Input = std::span<const std::uint8_t>;

/// `run` may throw InputError. Any other exception, and any report of a sanitizer, is a finding.
struct FuzzTarget {
    std::string name;
    std::function<void(Input)> run;
    std::function<std::vector<Bytes>()> seeds;
};

std::vector<FuzzTarget> scan_targets();
std::vector<FuzzTarget> study_targets();
std::vector<FuzzTarget> table_targets();
std::vector<FuzzTarget> perimetry_targets();

/// Several named files as one input, in a form that survives insertions and has no checksum.
Bytes bundled(const Files& files);
Files unbundled(Input input);
/// A bundle as a .zip. Packed any sooner, its checksums would stop every change.
InputFile packed(const std::string& name, Input members);

/// Ends the program unless it holds.
void expect(bool holds, const char* what);

/// Reads all that the files give, as the page and the command do.
void read_scans(const std::vector<InputFile>& files);

}  // namespace ezmap::testing
