#pragma once

#include <string>

#include "session/session.hpp"

namespace ezmap {

/// The state, results, flags and notices for the page's real HTML: `PageText` in web/types.d.ts.
std::string page_text(const Session& session);

}  // namespace ezmap
