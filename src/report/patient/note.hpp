#pragma once

#include <string>

#include "report/patient/patient_page.hpp"

namespace ezmap {

/// Three lines: what it is, and each eye.
std::string note_text(const PatientPage& page, bool with_identity);

}  // namespace ezmap
