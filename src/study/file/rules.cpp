#include "study/file/rules.hpp"

namespace ezmap {

std::string_view rules_version() { return EZMAP_RULES; }

}  // namespace ezmap
