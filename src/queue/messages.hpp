#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "formats/catalog.hpp"
#include "formats/study_archive.hpp"
#include "intake/intake.hpp"
#include "methods/choice.hpp"
#include "scan/grading.hpp"
#include "scan/scan.hpp"

// What the page and its workers say to each other.
namespace ezmap {

/// A file that the browser holds for us, or one that a worker makes up.
struct FileRef {
    int id = 0;
    std::string path;
    std::string simulated_case;  ///< If set, `id` is one of its visits.

    friend bool operator==(const FileRef&, const FileRef&) = default;
};

/// Enough for any worker to find a scan again.
struct ScanRef {
    std::vector<FileRef> files;
    bool each_image = false;
    std::string source;
    std::string series;

    friend bool operator==(const ScanRef&, const ScanRef&) = default;
};

struct Request {
    enum class Kind : std::uint8_t { catalog, fundus, stored_lines, block, finish, part };

    Kind kind = Kind::catalog;
    ScanRef scan;                        ///< To catalogue, just the files.
    ScanInfo info;                       ///< With the user's entered values.
    std::optional<MethodChoice> method;  ///< Empty for a block that is only read.
    int first = 0;
    int count = 0;
    bool send_pixels = false;
    Grading grading;     ///< To finish.
    std::string member;  ///< The part to read from a study file.
};

/// A study file, but for its images, which are among the scans found.
struct FoundStudy {
    std::string path;
    StudyMembers members;
};

/// A block is answered twice, so that its pixels can be shown while it is graded.
struct Reply {
    bool last = true;
    std::string error;

    std::vector<FoundScan> scans;
    std::vector<FoundStudy> studies;
    std::vector<FileNote> failures;
    std::vector<FileNote> left_out;

    std::vector<BScan> images;  ///< A block's, or the fundus.
    std::vector<std::uint64_t> hashes;
    std::optional<Grading> grading;  ///< A block's rows, or the whole.
    bool on_gpu = false;
    Bytes part;
};

/// The large parts are buffers, which pass between threads without being copied or parsed.
struct Message {
    std::string header;
    std::vector<std::vector<std::uint8_t>> buffers;
};

Message pack(const Request& request);
Message pack(Reply reply);
Request unpack_request(const Message& message);
Reply unpack_reply(Message message);

}  // namespace ezmap
