// The licence texts of the libraries in the site and the command, from their fetched packages.

import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";

const tools = process.env.EZMAP_TOOLS;
const packages = [
  "cli11",
  "cpp-httplib",
  "emscripten",
  "fmt",
  "indicators",
  "libboost-headers",
  "nlohmann_json",
  "onnxruntime-cpp",
];

/** @param {string} name */
function packageLicences(name) {
  const [record] = globSync(`${tools}/env/conda-meta/${name}-[0-9]*.json`);
  return `${JSON.parse(readFileSync(record, "utf8")).extracted_package_dir}/info/licenses`;
}

/**
 * @param {string} name
 * @param {string} file
 */
function print(name, file) {
  console.log(`===== ${name}: ${basename(file)} =====\n\n${readFileSync(file, "utf8")}`);
}

const sources = readFileSync("tools/sources.txt", "utf8").match(/^[a-z]\w*/gm) ?? [];
const folders = [
  ...sources.map((name) => [name, `${tools}/sources/${name}`]),
  ...packages.map((name) => [name, packageLicences(name)]),
];
for (const [name, folder] of folders) {
  const names =
    name === "haru" ? "README" : "{LICENSE*,COPYING*,Copyright*,Utilities/gdcmjpeg/README}";
  const files = globSync(`${folder}/${names}`).sort();
  if (files.length === 0) throw new Error(`${folder} holds no licence`);
  for (const file of files) {
    print(name, file);
  }
}
// GDCM's copy of libjpeg has terms of its own.
for (const file of ["README", "COPYRIGHT.dcmtk"]) {
  print("libjpeg", `${tools}/sources/gdcm/Utilities/gdcmjpeg/${file}`);
}
