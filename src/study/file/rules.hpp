#pragma once

#include <string_view>

namespace ezmap {

/// A hash of the code that measures.
std::string_view rules_version();

}  // namespace ezmap
