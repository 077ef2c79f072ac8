#include "formats/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <new>
#include <set>

#include "formats/arrays/array_files.hpp"
#include "formats/codecs/zip.hpp"
#include "formats/common/folder.hpp"
#include "formats/common/text.hpp"
#include "formats/devices/bioptigen.hpp"
#include "formats/devices/cirrus.hpp"
#include "formats/devices/optovue.hpp"
#include "formats/devices/topcon.hpp"
#include "formats/dicom/dicom.hpp"
#include "formats/file_kind.hpp"
#include "formats/heidelberg/e2e.hpp"
#include "formats/heidelberg/vol.hpp"
#include "formats/heidelberg/xml_export.hpp"
#include "formats/images/image_scans.hpp"
#include "formats/limits.hpp"
#include "formats/study_archive.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

using Role = InputFile::Role;

/// What an archive and all archives within it hold.
struct ArchiveLoad {
    std::uint64_t bytes = 0;
    std::size_t files = 0;
};

/// Whether a member of an archive must be opened to find the scan with that source again.
bool bears_on(std::string_view member, std::string_view source) {
    const std::string inside = std::string(source) + '/';
    const bool stands_alone = is_any_of(extension_of(member), {"vol", "e2e", "fda", "fds", "zip"});
    return source.empty() || inside.starts_with(std::string(member) + '/') ||
           (!stands_alone && is_any_of(folder_of(member), {inside, folder_of(source)}));
}

class Cataloguer {
public:
    explicit Cataloguer(const CatalogOptions& options, int depth = 0, ArchiveLoad* load = nullptr)
        : options_(options), depth_(depth), load_(load) {}

    Catalog catalog(const std::vector<InputFile>& files) {
        std::map<std::string_view, std::size_t> folder_numbers;
        std::vector<std::vector<InputFile>> siblings;
        for (const InputFile& file : files) {
            const auto [place, is_new] =
                folder_numbers.emplace(folder_of(file.path), siblings.size());
            if (is_new) siblings.emplace_back();
            siblings[place->second].push_back(file);
        }
        std::vector<Folder> folders;
        folders.reserve(siblings.size());
        for (std::vector<InputFile>& each : siblings) folders.emplace_back(std::move(each));
        std::vector<std::size_t> parents(folders.size());
        for (const auto& [path, number] : folder_numbers) {
            const auto parent = folder_numbers.find(folder_of(path.substr(0, path.size() - 1)));
            parents[number] = parent == folder_numbers.end() ? number : parent->second;
            if (parents[number] != number) {
                folders[parents[number]].subfolders.push_back(&folders[number]);
            }
        }
        // Images wait until the exports in and above their folder have claimed theirs.
        std::vector<std::optional<std::vector<const InputFile*>>> images(folders.size());
        std::vector<std::size_t> folder_of_scan;
        for (std::size_t number = 0; number < folders.size(); ++number) {
            for (const std::size_t each : {parents[number], number}) {
                if (!images[each]) images[each] = add_all_but_images(folders[each]);
                folder_of_scan.resize(catalog_.scans.size(), each);
            }
            add_images(*images[number], folders[number]);
            folder_of_scan.resize(catalog_.scans.size(), number);
        }
        restore_order(folder_of_scan);
        dicom_.catalog_into(catalog_);
        report_unused_files();
        // What may be passed over beside a scan is the answer when there is nothing else.
        if (catalog_.scans.empty() && catalog_.studies.empty() && catalog_.failures.empty()) {
            std::swap(catalog_.failures, catalog_.left_out);
        }
        return std::move(catalog_);
    }

private:
    /// A file that is no scan, but may be part of one.
    struct Spare {
        FileNote note;
        bool fails = false;
    };

    /// One file's failure never stops the others.
    template <typename Work>
    void attempt(const InputFile& file, const Work& work) {
        try {
            work();
        } catch (const NoScanError& error) {
            spare_.push_back({{file.path, error.what()}, file.role == Role::named});
        } catch (const InputError& error) {
            catalog_.failures.push_back({file.path, error.what()});
        } catch (const std::bad_alloc&) {
            catalog_.failures.push_back({file.path, memory_refusal});
        }
    }

    /// Scans keep the order in which their folders were given, though a parent is read earlier.
    void restore_order(const std::vector<std::size_t>& folder_of_scan) {
        std::multimap<std::size_t, CatalogEntry> by_folder;
        for (std::size_t at = 0; at < folder_of_scan.size(); ++at) {
            by_folder.emplace(folder_of_scan[at], std::move(catalog_.scans[at]));
        }
        catalog_.scans.clear();
        for (auto& [folder, scan] : by_folder) catalog_.scans.push_back(std::move(scan));
    }

    std::vector<const InputFile*> add_all_but_images(Folder& folder) {
        std::vector<const InputFile*> waiting;
        for (const InputFile& file : folder.files()) {
            if (file.role == Role::beside) {
                dicom_.add_candidate(file);
                continue;
            }
            if (folder.is_claimed(file)) continue;
            attempt(file, [&] {
                if (!add_scans(file, folder)) waiting.push_back(&file);
            });
        }
        return waiting;
    }

    void add_images(const std::vector<const InputFile*>& waiting, const Folder& folder) {
        std::vector<ImageFile> images;
        for (const InputFile* file : waiting) {
            if (folder.is_claimed(*file)) continue;
            attempt(*file, [&] { add_image(ImageFile(*file), images); });
        }
        if (!images.empty()) catalog_image_folder(images, options_.only_series, catalog_);
    }

    /// Returns false for an image.
    bool add_scans(const InputFile& file, Folder& folder) {
        const auto add = [&](ScanPointer scan) {
            catalog_.scans.push_back({std::move(scan), {file.path}});
        };
        switch (const FileKind kind = kind_of(file)) {
            case FileKind::study:
                if (depth_ > 0) throw InputError("Unpack this study file from its .zip first.");
                catalog_study(file, catalog_);
                break;
            case FileKind::heidelberg_vol:
                add(open_vol(file));
                break;
            case FileKind::heidelberg_e2e:
                catalog_e2e(file, folder, options_.only_series, catalog_);
                break;
            case FileKind::heidelberg_xml:
                catalog_xml_export(file, folder, catalog_);
                break;
            case FileKind::dicom:
                dicom_.add(file);
                break;
            case FileKind::topcon:
                add(open_topcon(file));
                break;
            case FileKind::cirrus:
                add(open_cirrus(file, folder));
                break;
            case FileKind::optovue:
                catalog_.scans.push_back(open_optovue(file, folder));
                break;
            case FileKind::bioptigen:
                add(open_bioptigen(file));
                break;
            case FileKind::nifti:
                catalog_.scans.push_back(open_nifti(file, folder));
                break;
            case FileKind::nrrd:
                catalog_.scans.push_back(open_nrrd(file, folder));
                break;
            case FileKind::metaimage:
                catalog_.scans.push_back(open_metaimage(file, folder));
                break;
            case FileKind::npy:
                catalog_.scans.push_back(open_npy(file));
                break;
            case FileKind::matlab:
                catalog_matlab(file, catalog_);
                break;
            case FileKind::zip:
                add_archive(file);
                break;
            case FileKind::tiff:
            case FileKind::picture:
                return false;
            case FileKind::unknown:
            case FileKind::empty:
            case FileKind::clutter: {
                const bool promised = file.role == Role::named || has_scan_extension(file.path);
                spare_.push_back(
                    {{file.path, refusal_for(file, kind)}, promised && kind != FileKind::clutter});
            }
        }
        return true;
    }

    void add_image(ImageFile image, std::vector<ImageFile>& loose) {
        if (options_.each_image || is_stack(image)) {
            catalog_.scans.push_back({open_image(image), {image.file.path}});
        } else {
            loose.push_back(std::move(image));
        }
    }

    /// An archive reads as a folder of its own name.
    void add_archive(const InputFile& archive) {
        if (depth_ >= limits::zip_nesting) {
            throw InputError(fmt::format(
                "This .zip is beyond the limit of {} archives inside each other. Unpack it first.",
                limits::zip_nesting));
        }
        ArchiveLoad own_load;
        ArchiveLoad& load = load_ ? *load_ : own_load;
        std::vector<InputFile> members = list_zip(archive.bytes);
        if (members.empty()) throw InputError("The .zip is empty.");
        load.files += members.size();
        for (InputFile& member : members) {
            load.bytes += member.bytes->size();
            member.path = archive.path + '/' + member.path;
            if (!bears_on(member.path, options_.only_source)) member.role = Role::beside;
        }
        if (load.files > limits::zip_entries || load.bytes > limits::zip_unpacked_bytes) {
            throw InputError(fmt::format(
                "The .zip is beyond the limit of {} files and {} GB unpacked. Unpack it first.",
                limits::zip_entries, limits::zip_unpacked_bytes >> 30));
        }
        Catalog inside = Cataloguer(options_, depth_ + 1, &load).catalog(members);
        for (CatalogEntry& entry : inside.scans) {
            catalog_.scans.push_back({std::move(entry.reader), {archive.path}});
        }
        std::ranges::move(inside.failures, std::back_inserter(catalog_.failures));
        std::ranges::move(inside.left_out, std::back_inserter(catalog_.left_out));
    }

    void report_unused_files() {
        std::set<std::string_view> used;
        for (const CatalogEntry& entry : catalog_.scans) {
            used.insert(entry.paths.begin(), entry.paths.end());
        }
        for (Spare& spare : spare_) {
            if (used.contains(spare.note.source)) continue;
            (spare.fails ? catalog_.failures : catalog_.left_out).push_back(std::move(spare.note));
        }
    }

    const CatalogOptions& options_;
    int depth_;
    ArchiveLoad* load_;
    Catalog catalog_;
    DicomFiles dicom_;
    std::vector<Spare> spare_;
};

}  // namespace

Catalog catalog_scans(const std::vector<InputFile>& files, const CatalogOptions& options) {
    return Cataloguer(options).catalog(files);
}

}  // namespace ezmap
