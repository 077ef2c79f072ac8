#include "scan/scan_json.hpp"

#include "scan/json_fields.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses, modernize-avoid-c-arrays): the library's macros
namespace ezmap {

NLOHMANN_JSON_SERIALIZE_ENUM(Eye, {{Eye::unknown, nullptr}, {Eye::right, "OD"}, {Eye::left, "OS"}})
NLOHMANN_JSON_SERIALIZE_ENUM(ScaleOrigin, {{ScaleOrigin::unknown, nullptr},
                                           {ScaleOrigin::read, "read"},
                                           {ScaleOrigin::computed, "computed"},
                                           {ScaleOrigin::preset, "preset"},
                                           {ScaleOrigin::entered, "entered"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Pattern, {{Pattern::unknown, nullptr},
                                       {Pattern::raster, "raster"},
                                       {Pattern::line, "line"},
                                       {Pattern::radial, "radial"},
                                       {Pattern::circle, "circle"}})
NLOHMANN_JSON_SERIALIZE_ENUM(BScanPath::Shape,
                             {{BScanPath::Shape::line, "line"},
                              {BScanPath::Shape::clockwise_circle, "clockwise_circle"},
                              {BScanPath::Shape::anticlockwise_circle, "anticlockwise_circle"}})
NLOHMANN_JSON_SERIALIZE_ENUM(GradingOrigin::Kind, {{GradingOrigin::Kind::model, "model"},
                                                   {GradingOrigin::Kind::device, "device"},
                                                   {GradingOrigin::Kind::file, "file"},
                                                   {GradingOrigin::Kind::reader, "reader"},
                                                   {GradingOrigin::Kind::simulation, "simulation"}})
NLOHMANN_JSON_SERIALIZE_ENUM(GradingOrigin::CleanUp,
                             {{GradingOrigin::CleanUp::standard, "standard"},
                              {GradingOrigin::CleanUp::doctad, "doctad"},
                              {GradingOrigin::CleanUp::doctad_largest_region,
                               "doctad_largest_region"},
                              {GradingOrigin::CleanUp::done, "done"}})

EZMAP_JSON_FIELDS(Point, x, y)
EZMAP_JSON_FIELDS(ScanPoint, bscan, column)
EZMAP_JSON_FIELDS(Date, year, month, day)
EZMAP_JSON_FIELDS(Identity, name, patient_number, birth_date)
// NOLINTNEXTLINE(misc-use-internal-linkage): found by argument-dependent lookup
EZMAP_JSON_FIELDS(BScanPath, start_mm, end_mm, shape)
EZMAP_JSON_FIELDS(ScanInfo, source, series, format, device, simulated, macular, identity, eye, date,
                  bscans, width, height, pattern, um_across, um_deep, um_between, scale_origin,
                  scale_note, paths_oriented, width_degrees, paths, fundus_size_mm, grid_centre_mm,
                  quality_db, frames_averaged, has_stored_lines, warnings)
EZMAP_JSON_FIELDS(EnteredValues, um_across, um_deep, um_between, eye, date, axial_length_mm,
                  from_preset)
EZMAP_JSON_FIELDS(GradingOrigin, kind, method, model_name, model_hash, backend, clean_up,
                  area_sd_share)

}  // namespace ezmap
// NOLINTEND(bugprone-macro-parentheses, modernize-avoid-c-arrays)
