#pragma once

#include "formats/byte_source.hpp"
#include "measure/measurements.hpp"
#include "study/study.hpp"

namespace ezmap::test {

/// 21 B-scans 0.1 mm apart, of 200 A-scans of 10 µm: each A-scan stands for 0.001 mm².
ScanInfo small_raster();

/// A model's grading with level lines, and EZ 6 px thick in B-scans 5 to 15, A-scans 50 to 149:
/// 1.1 mm². With `speck`, clean-up has a far corner to drop.
Grading square_island(bool speck = false);

/// Adds an analysed scan.
ScanId add_island(Study& study, const std::string& fingerprint = "00000000000000a1",
                  const Identity& identity = {});

/// These three are of the grading of record.
const NamedGrading& of_record(const Study& study, ScanId scan);
const Measurements& measured(const Study& study, ScanId scan);
double area_mm2(const Study& study, ScanId scan);

/// Takes 0.1 mm² from the grading of record, or from another, as the present reader. Returns the
/// grading that the correction went into.
GradingId erase_bscan(Study& study, ScanId scan, int bscan, GradingId in = {});

InputFile file_of(Bytes bytes, const std::string& path = "a.ezmap");
/// Saved without images and identities, and opened again.
Study reopened(const Study& study);
/// Opened one after another.
Study merged(const std::vector<Study>& studies);
/// The names and contents of a file's members.
std::string unpacked(const Bytes& file);

}  // namespace ezmap::test
