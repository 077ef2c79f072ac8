#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "queue/messages.hpp"

namespace ezmap {

/// A teaching case's visits; none for an unknown name.
std::vector<FileRef> simulated_files(std::string_view case_name);

struct TeachingCase;

struct TeachingVisit {
    const TeachingCase* of = nullptr;
    int visit = 0;
};

/// Empty for any scan but those.
std::optional<TeachingVisit> teaching_visit(const ScanInfo& info);

/// One of the endless eyes to practise on. The same number always gives the same eye.
FileRef practice_file(int number);

/// A .vol file whose B-scans are rendered as they are read.
std::shared_ptr<const ByteSource> open_simulated(const FileRef& file);

}  // namespace ezmap
