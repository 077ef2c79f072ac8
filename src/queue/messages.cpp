#include "queue/messages.hpp"

#include <cstring>
#include <span>

#include "scan/json_fields.hpp"
#include "scan/scan_json.hpp"

namespace ezmap {

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup
EZMAP_JSON_FIELDS(FileRef, id, path, simulated_case)
EZMAP_JSON_FIELDS(ScanRef, files, each_image, source, series)
EZMAP_JSON_FIELDS(FoundScan, info, paths)
EZMAP_JSON_FIELDS(FileNote, source, text)
EZMAP_JSON_FIELDS(OwnModel, file_name, sha256, kind)
EZMAP_JSON_FIELDS(MethodChoice, name, models, invert, largest_region)
EZMAP_JSON_FIELDS(Request, kind, scan, info, method, first, count, send_pixels, member)
EZMAP_JSON_FIELDS(Reply, last, error, scans, failures, left_out, hashes, on_gpu)
// NOLINTEND(misc-use-internal-linkage)

namespace {

using Bytes = std::vector<std::uint8_t>;
using nlohmann::json;

template <typename T>
void append(Bytes& bytes, const std::vector<T>& values) {
    const auto count = static_cast<std::uint32_t>(values.size());
    const auto* count_bytes = reinterpret_cast<const std::uint8_t*>(&count);
    const auto* value_bytes = reinterpret_cast<const std::uint8_t*>(values.data());
    bytes.insert(bytes.end(), count_bytes, count_bytes + sizeof count);
    bytes.insert(bytes.end(), value_bytes, value_bytes + values.size() * sizeof(T));
}

template <typename T>
void take(std::span<const std::uint8_t>& bytes, std::vector<T>& values) {
    std::uint32_t count = 0;
    std::memcpy(&count, bytes.data(), sizeof count);
    values.resize(count);
    if (count > 0) std::memcpy(values.data(), bytes.data() + sizeof count, count * sizeof(T));
    bytes = bytes.subspan(sizeof count + count * sizeof(T));
}

/// Calls `visit` on each array of a B-scan's grading, and of its members'.
template <typename Row, typename Visit>
void for_each_array(Row& row, const Visit& visit) {
    for (auto& member : row.members) for_each_array(member, visit);
    for (auto& line : row.lines) visit(line);
    visit(row.ez);
    visit(row.ez_probability);
    for (auto& sign : row.signs) visit(sign);
}

/// It takes the message's last buffer.
void put_grading(const Grading& grading, json& header, Message& message) {
    json rows = json::array();
    for (const auto& row : grading.bscans) rows.push_back({row.upside_down, row.members.size()});
    header["grading"] = {{"origin", grading.origin}, {"fovea", grading.fovea}, {"rows", rows}};
    std::size_t size = 0;
    for (const auto& row : grading.bscans) {
        for_each_array(row,
                       [&](const auto& values) { size += 4 + std::span(values).size_bytes(); });
    }
    Bytes& bytes = message.buffers.emplace_back();
    bytes.reserve(size);
    for (const auto& row : grading.bscans) {
        for_each_array(row, [&](const auto& values) { append(bytes, values); });
    }
}

Grading get_grading(const json& header, const Message& message) {
    Grading grading;
    header.at("origin").get_to(grading.origin);
    header.at("fovea").get_to(grading.fovea);
    std::span<const std::uint8_t> bytes = message.buffers.back();
    for (const json& described : header.at("rows")) {
        GradedBScan& row = grading.bscans.emplace_back();
        row.upside_down = described.at(0);
        row.members.resize(described.at(1));
        for (GradedBScan& member : row.members) member.upside_down = row.upside_down;
        for_each_array(row, [&](auto& values) { take(bytes, values); });
    }
    return grading;
}

std::string text_of(const json& header) {
    // Names inside files are not always valid UTF-8.
    return header.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace

Message pack(const Request& request) {
    Message message;
    json header = request;
    put_grading(request.grading, header, message);
    message.header = text_of(header);
    return message;
}

Request unpack_request(const Message& message) {
    const json header = json::parse(message.header);
    auto request = header.get<Request>();
    request.grading = get_grading(header.at("grading"), message);
    return request;
}

Message pack(Reply reply) {
    Message message;
    json header = reply;
    message.buffers.push_back(std::move(reply.part));
    header["images"] = json::array();
    for (BScan& bscan : reply.images) {
        header["images"].push_back({bscan.image.width, bscan.image.height});
        message.buffers.push_back(std::move(bscan.image.pixels));
        append(message.buffers.emplace_back(), bscan.valid_rows);
    }
    header["studies"] = json::array();
    for (FoundStudy& study : reply.studies) {
        json names = json::array();
        for (auto& [name, bytes] : study.members) {
            names.push_back(name);
            message.buffers.push_back(std::move(bytes));
        }
        header["studies"].push_back({{"path", study.path}, {"members", std::move(names)}});
    }
    if (reply.grading) put_grading(*reply.grading, header, message);
    message.header = text_of(header);
    return message;
}

Reply unpack_reply(Message message) {
    const json header = json::parse(message.header);
    auto reply = header.get<Reply>();
    auto buffer = message.buffers.begin();
    reply.part = std::move(*buffer++);
    for (const json& size : header.at("images")) {
        BScan& bscan = reply.images.emplace_back();
        bscan.image.width = size.at(0);
        bscan.image.height = size.at(1);
        bscan.image.pixels = std::move(*buffer++);
        std::span<const std::uint8_t> valid_rows = *buffer++;
        take(valid_rows, bscan.valid_rows);
    }
    for (const json& described : header.at("studies")) {
        FoundStudy& study = reply.studies.emplace_back();
        described.at("path").get_to(study.path);
        for (const json& name : described.at("members"))
            study.members[name.get<std::string>()] = std::move(*buffer++);
    }
    if (header.contains("grading")) reply.grading = get_grading(header.at("grading"), message);
    return reply;
}

}  // namespace ezmap
