#include "viewer/browser/browser_host.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "viewer/browser/browser.hpp"
#include "worker/js_buffers.hpp"

namespace ezmap {
namespace {

using emscripten::val;
using emscripten::vecFromJSArray;

std::vector<TensorLayout> tensor_layouts(const val& list) {
    std::vector<TensorLayout> layouts;
    for (const val& each : vecFromJSArray<val>(list)) {
        const auto sizes = vecFromJSArray<int>(each["shape"]);
        layouts.push_back({{sizes.begin(), sizes.end()}, each["is_float"].as<bool>()});
    }
    return layouts;
}

StoredWork stored_work(const val& label) {
    const auto text = [&](const char* key) { return label[key].as<std::string>(); };
    return {text("key"),
            {text("fingerprint"), text("reader"),
             static_cast<std::int64_t>(label["time_s"].as<double>()), text("last_change")}};
}

}  // namespace

std::vector<FileRef> file_refs(const val& list) {
    std::vector<FileRef> files;
    for (const val& each : vecFromJSArray<val>(list)) {
        files.push_back({.id = each["id"].as<int>(), .path = each["path"].as<std::string>()});
    }
    return files;
}

int BrowserHost::ticket_for(Answered answered) {
    waiting_[++last_ticket_] = std::move(answered);
    return last_ticket_;
}

int BrowserHost::ticket_for_bytes(Read read) {
    return ticket_for([read = std::move(read)](const val& bytes, const std::string&) {
        const bool none = bytes.isUndefined() || bytes.isNull();
        read(none ? std::nullopt : std::optional(bytes_from_js(bytes)));
    });
}

int BrowserHost::ticket_for_outcome(Done done) {
    return ticket_for(
        [done = std::move(done)](const val&, const std::string& cause) { done(cause); });
}

void BrowserHost::answer(int ticket, const val& result, const std::string& cause) {
    waiting_.extract(ticket).mapped()(result, cause);
}

void BrowserHost::copy_svg_as_png(const std::string& svg, Done copied) {
    page_.call<void>("copy_svg_as_png", ticket_for_outcome(std::move(copied)), svg);
}

double BrowserHost::now_s() const { return browser::now_s(); }

void BrowserHost::post(int worker, const Request& request) {
    const Message message = pack(request);
    val ids = val::array();
    for (const FileRef& file : request.scan.files) {
        ids.call<void>("push", file.simulated_case.empty() ? file.id : -1);
    }
    page_.call<void>("post", worker, message.header, js_views(message), ids);
}

void BrowserHost::add_model(
    const std::string& network, const Bytes& file,
    std::function<void(std::optional<NetworkLayout>, const std::string&)> added) {
    const auto take = [added = std::move(added)](const val& layout, const std::string& cause) {
        if (!cause.empty() || layout.isString()) {
            added(std::nullopt, cause.empty() ? layout.as<std::string>() : cause);
        } else {
            added(
                NetworkLayout{tensor_layouts(layout["inputs"]), tensor_layouts(layout["outputs"])},
                "");
        }
    };
    page_.call<void>("add_model", ticket_for(take), network, js_view(file));
}

void BrowserHost::pick_files(const std::string& accept,
                             std::function<void(const std::vector<FileRef>&)> picked) {
    const auto take = [picked = std::move(picked)](const val& list, const std::string&) {
        picked(file_refs(list));
    };
    page_.call<void>("pick_other", ticket_for(take), accept);
}

void BrowserHost::read_whole(const FileRef& file, double most_bytes, Read read) {
    page_.call<void>("read_whole", ticket_for_bytes(std::move(read)), file.id, most_bytes);
}

void BrowserHost::add_piece(const Bytes& piece) { page_.call<void>("add_piece", js_view(piece)); }
void BrowserHost::drop_pieces() { page_.call<void>("drop_pieces"); }

void BrowserHost::save_pieces(const std::string& name, std::function<void(SaveOutcome)> saved) {
    const auto take = [saved = std::move(saved)](const val& outcome, const std::string& cause) {
        constexpr std::array<std::string_view, 4> names{"written", "downloaded", "needs_click",
                                                        "cancelled"};
        const std::string given = cause.empty() ? outcome.as<std::string>() : "";
        saved(static_cast<SaveOutcome>(std::ranges::find(names, given) - names.begin()));
    };
    page_.call<void>("save_pieces", ticket_for(take), name);
}

void BrowserHost::list_work(
    std::function<void(std::vector<StoredWork>, const std::string&)> listed) {
    const auto take = [listed = std::move(listed)](const val& labels, const std::string& cause) {
        std::vector<StoredWork> all;
        for (const val& each : vecFromJSArray<val>(cause.empty() ? labels : val::array())) {
            all.push_back(stored_work(each));
        }
        listed(std::move(all), cause);
    };
    page_.call<void>("list_work", ticket_for(take));
}

void BrowserHost::store_work(const AutosaveRecord& record, Done stored) {
    val label = val::object();
    label.set("key", record.slot);
    label.set("fingerprint", record.label.fingerprint);
    label.set("reader", record.label.reader);
    label.set("time_s", static_cast<double>(record.label.time_s));
    label.set("last_change", record.label.last_change);
    page_.call<void>("store_work", ticket_for_outcome(std::move(stored)), label,
                     js_view(record.bytes));
}

void BrowserHost::load_work(const std::string& key, Read loaded) {
    page_.call<void>("load_work", ticket_for_bytes(std::move(loaded)), key);
}

void BrowserHost::discard_work(const std::string& key) {
    page_.call<void>("discard_work", ticket_for_outcome([](const std::string&) {}), key);
}

void BrowserHost::erase_all_work(Done erased) {
    page_.call<void>("erase_all_work", ticket_for_outcome(std::move(erased)));
}

}  // namespace ezmap
