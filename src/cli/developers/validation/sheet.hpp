#pragma once

#include <string>

#include "cli/developers/validation/evidence.hpp"

namespace ezmap {

/// A page that shows each case with the lines and the EZ that were found.
std::string sheet_html(const std::vector<std::vector<Case>>& sections);

}  // namespace ezmap
