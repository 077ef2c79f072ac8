#pragma once

#include "scan/grading.hpp"
#include "scan/scan.hpp"

namespace ezmap {

/// Where the outer nuclear layer is gone, a retina can be read one layer too high, with EZ where
/// there is none. dINL then leaps up from the RPE as no anatomy does, along a B-scan or from one to
/// the next. This marks the EZ behind such a leap as doubtful.
void doubt_slipped_layers(const ScanInfo& info, Grading& grading);

}  // namespace ezmap
