// Laying examinations and pictures on scans. The log gives no threshold and no date.

#include "formats/codecs/picture.hpp"
#include "study/changes/changes.hpp"
#include "study/function/attachments.hpp"
#include "study/parts.hpp"

namespace ezmap {
namespace {

std::string noun_of(const Attachment& attachment) {
    return attachment.examination ? "an examination" : "a fundus picture";
}

/// Adds one without a registration if there is none.
Attachment& with_uid(std::vector<Attachment>& attachments, Uid uid) {
    const auto same = std::ranges::find(attachments, uid, &Attachment::uid);
    if (same != attachments.end()) return *same;
    const auto later =
        std::ranges::find_if(attachments, [&](const auto& each) { return each.uid > uid; });
    return *attachments.insert(later, {.uid = uid});
}

void drop_unplaced(std::vector<Attachment>& attachments) {
    std::erase_if(attachments, [](const Attachment& each) { return each.registration.empty(); });
}

/// Unlike `StudyChanges::set`, it takes no value for a default: none means taken off.
void place(StudyChanges& changes, StudyScan& scan, Attachment& attachment,
           const std::optional<Registration>& registration, const char* verb) {
    Versions<Registration>& versions = attachment.registration;
    AuditEntry entry{.scan = scan.id,
                     .what = verb + noun_of(attachment),
                     .old_value = versions.empty() ? "none" : registration_text(value_of(versions)),
                     .new_value = registration ? registration_text(*registration) : "none"};
    for (const Version<Registration>& each : versions) entry.replaces.push_back(each.change);
    const AuditEntry& logged = changes.log(std::move(entry));
    versions.clear();
    if (registration) versions.push_back({*registration, logged.uid, logged.order});
    drop_unplaced(scan.kept.attachments);
}

}  // namespace

void unite_attachments(std::vector<Attachment>& attachments, std::vector<Attachment> others,
                       const std::set<Uid>& replaced) {
    for (Attachment& other : others) {
        Attachment& own = with_uid(attachments, other.uid);
        const auto samples = [](const Attachment& each) {
            return each.examination ? std::ssize(each.examination->fixation_cloud) : -1;
        };
        if (samples(other) > samples(own)) own.examination = std::move(other.examination);
        if (other.picture.hash > own.picture.hash) own.picture = std::move(other.picture);
        unite(own.registration, other.registration, replaced);
    }
    for (Attachment& own : attachments) unite(own.registration, {}, replaced);
    drop_unplaced(attachments);
}

Uid Study::attach(ScanId id, const Overlay& overlay, const Registration& registration) {
    StudyChanges changes(*this);
    StudyScan& changed = changes.scan(id);
    const Uid uid = uid_of(overlay);
    Attachment added{uid, overlay.examination};
    if (const Image& picture = overlay.picture; !picture.empty())
        added.picture = part_of(encode_jpeg(picture.pixels, picture.width, picture.height, 1));
    if (find_attachment(changed, uid)) {
        unite_attachments(changed.kept.attachments, {std::move(added)}, {});
    } else {
        // A refusal to log it must leave the scan as it was.
        place(changes, changed, added, registration, "Added ");
        with_uid(changed.kept.attachments, uid) = std::move(added);
    }
    changes.settle(changed);
    return uid;
}

void Study::place_attachment(ScanId id, Uid attachment,
                             const std::optional<Registration>& registration) {
    StudyChanges changes(*this);
    StudyScan& changed = changes.scan(id);
    const Attachment& before = required(find_attachment(changed, attachment));
    if (registration && all_are(before.registration, *registration)) return;
    place(changes, changed, with_uid(changed.kept.attachments, attachment), registration,
          registration ? "Placed " : "Removed ");
    changes.settle(changed);
}

}  // namespace ezmap
