#pragma once

#include <set>
#include <string>

#include "study/study.hpp"

// A reviewer's comment on its way back to a masked reader.
namespace ezmap {

/// What a reviewer might write without thinking: whose scan it is, of when, and who else read it.
std::set<std::string> telling_words(const Study& master, const std::string& reader);

/// With "[masked]" for those words, and for every number but those of B-scans and A-scans.
std::string masked_comment(const std::string& comment, const std::set<std::string>& words);

}  // namespace ezmap
