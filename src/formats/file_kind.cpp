#include "formats/file_kind.hpp"

#include <array>

#include "formats/arrays/array_files.hpp"
#include "formats/common/text.hpp"
#include "formats/study_archive.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t head_bytes = 2048;

bool is_clutter(std::string_view path) {
    const std::string name = lower_case(file_name_of(path));
    return name.starts_with("._") || is_any_of(name, {".ds_store", "thumbs.db", "desktop.ini"});
}

bool is_heidelberg_xml(std::string_view head) {
    const std::string text = lower_ascii(head);
    if (!trimmed(text).starts_with('<') || contains(text, "<html")) return false;
    return contains_any(
        text, {"<hedx", "<body", "<patient>", "<study>", "<series>", "<ophthalmicacquisition"});
}

bool is_metaimage(std::string_view head) {
    const std::string_view first_key = trimmed(head.substr(0, head.find('=')));
    return is_any_of(first_key, {"ObjectType", "NDims", "Comment", "DimSize"}) &&
           contains(head, "NDims");
}

bool is_bmp(std::string_view head) {
    return head.starts_with("BM") && head.size() > 18 && head.substr(15, 3) == "\0\0\0"sv;
}

}  // namespace

FileKind kind_of(const InputFile& file) {
    if (is_clutter(file.path)) return FileKind::clutter;
    const Bytes bytes = read_up_to(*file.bytes, 0, head_bytes);
    const std::string_view head = as_text(bytes);
    if (head.empty()) return FileKind::empty;
    if (head.size() >= 132 && head.substr(128, 4) == "DICM") return FileKind::dicom;

    static constexpr auto signatures = std::to_array<std::pair<std::string_view, FileKind>>(
        {{"HSF-OCT-", FileKind::heidelberg_vol},
         {"CMDb", FileKind::heidelberg_e2e},
         {"E2EMultipleVolumeFile", FileKind::heidelberg_e2e},
         {"FOCT", FileKind::topcon},
         {"\xA5\xA7\x7D\x0C", FileKind::bioptigen},
         {"II*\0"sv, FileKind::tiff},
         {"MM\0*"sv, FileKind::tiff},
         {"II+\0"sv, FileKind::tiff},
         {"MM\0+"sv, FileKind::tiff},
         {"\x89PNG", FileKind::picture},
         {"\xFF\xD8\xFF", FileKind::picture},
         {"NRRD000", FileKind::nrrd},
         {"\x93NUMPY", FileKind::npy},
         {"MATLAB 5.0", FileKind::matlab},
         {"MATLAB 7.3", FileKind::matlab},
         {"PK\3\4", FileKind::zip},
         {"PK\5\6", FileKind::zip}});
    const std::string extension = extension_of(file.path);
    // A .zip has its first member's name at byte 30.
    if (extension == "ezmap" || head.find(study_manifest) == 30) return FileKind::study;
    for (const auto& [signature, kind] : signatures) {
        if (!head.starts_with(signature)) continue;
        // These are zips inside, but what they hold is no scan that we read.
        const bool document =
            is_any_of(extension, {"oct", "xlsx", "docx", "pptx", "ods", "odt", "npz"});
        return kind == FileKind::zip && document ? FileKind::unknown : kind;
    }
    if (is_nifti(bytes)) return FileKind::nifti;
    if (is_metaimage(head)) return FileKind::metaimage;
    if (extension == "img") return FileKind::cirrus;
    if (extension == "oct") return FileKind::optovue;
    if (is_bmp(head)) return FileKind::picture;
    return is_heidelberg_xml(head) ? FileKind::heidelberg_xml : FileKind::unknown;
}

Neighbours neighbours_of(const InputFile& file) try {
    const FileKind kind = kind_of(file);
    if (kind == FileKind::heidelberg_xml) return Neighbours::beside_or_below;
    const bool beside = kind == FileKind::optovue || kind == FileKind::dicom ||
                        is_any_of(extension_of(file.path), {"sdb", "hdr", "nhdr", "mhd"});
    return beside ? Neighbours::beside : Neighbours::none;
} catch (const InputError&) {
    return Neighbours::none;
}

bool has_scan_extension(std::string_view path) {
    return is_any_of(extension_of(path),
                     {"vol", "e2e", "sdb",  "dcm",  "fda",  "fds",  "img", "oct",
                      "opt", "tif", "tiff", "png",  "jpg",  "jpeg", "bmp", "zip",
                      "7z",  "rar", "nii",  "nrrd", "nhdr", "mha",  "mhd"}) ||
           lower_case(path).ends_with(".nii.gz");
}

std::string refusal_for(const InputFile& file, FileKind kind) {
    if (kind == FileKind::empty) return "The file is empty. Copy or export it again.";
    if (kind == FileKind::clutter) return "This is a system file, not a scan.";

    const std::string extension = extension_of(file.path);
    const Bytes bytes = read_up_to(*file.bytes, 0, head_bytes);
    const std::string head = lower_ascii(as_text(bytes));
    const std::string name = lower_case(file_name_of(file.path));
    if (contains_any(head, {"oct window height", "xy scan length"})) {
        return "This is the side file of an Optovue scan. Open it together with the .OCT of the "
               "same name.";
    }
    if (name.ends_with("lslo.bin") || name.ends_with("iris.bin")) {
        return "This is a Zeiss camera picture, with no OCT in it. Open the cube_z.img beside it.";
    }
    std::string what = "This is no OCT format that EZMap knows.";
    if (extension == "oct") what = "This is probably a Thorlabs file, which EZMap cannot read.";
    if (extension == "opt") what = "This is probably an Optopol file, which EZMap cannot read.";
    if (head.starts_with("%pdf")) what = "This is a PDF document, with no OCT data in it.";
    if (extension == "mat") what = "This is no MAT-file of MATLAB 5 or later.";
    if (extension == "xml") what = "This XML file is no Heidelberg export.";
    if (is_any_of(extension, {"vol", "e2e", "sdb", "dcm", "fda", "fds", "tif", "tiff", "zip", "nii",
                              "nrrd", "nhdr", "mha", "mhd", "npy"}) ||
        name.ends_with(".nii.gz")) {
        return "Its content is not what its name says: it is damaged, or of another format. Copy "
               "or export it again.";
    }
    if (is_any_of(extension, {"7z", "rar", "gz", "tar"})) {
        return "This is an archive other than a .zip. Unpack it first.";
    }
    return what +
           " Export the scan as Heidelberg .e2e, .vol or XML, DICOM, Topcon .fda or .fds, "
           "Zeiss .img, Optovue or Bioptigen .oct, NIfTI, or as TIFF, PNG or JPEG B-scans.";
}

}  // namespace ezmap
