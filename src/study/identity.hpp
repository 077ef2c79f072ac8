#pragma once

#include "scan/scan.hpp"

namespace ezmap {

/// True only on evidence: a patient number, or a name with a birth date, and nothing that differs.
/// What anonymisers leave behind ("Anonymous", "000000", 1900-01-01) is no evidence. Wrongly split
/// visits are seen and regrouped; wrongly joined ones would give a false rate of loss.
bool is_same_person(const Identity& a, const Identity& b);

/// What a study keeps of an identity, to know the person again: 40 bits of a slow hash of name,
/// number and birth date together. It confirms a guess of all three, and is too short to single
/// them out. Empty where `is_same_person` would find no evidence. Files depend on its value.
std::string identity_key(const ScanInfo& info);

}  // namespace ezmap
