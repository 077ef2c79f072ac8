"""Writes this folder's files with programs other than EZMap: pydicom, DCMTK, OpenJPEG's and
libtiff's commands, tifffile, NiBabel, pynrrd, SimpleITK, NumPy and SciPy. All hold the same three
frames. Run it in this folder."""

import subprocess
from pathlib import Path

import nibabel
import nrrd
import numpy as np
import scipy.io
import SimpleITK
import tifffile
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset
from pydicom.encaps import encapsulate

frame, y, x = np.indices((3, 16, 24))
GREYS = (x * 4 + y * 8 + frame * 20 + (y * 24 + x) % 3).astype(np.uint8)
DEEP = GREYS.astype(np.uint16) * 257


def run(command):
    subprocess.run(command.split(), check=True, stdout=subprocess.DEVNULL)


def tomography(pixels, photometric="MONOCHROME2", bits=None):
    data = Dataset()
    data.file_meta = FileMetaDataset()
    data.set_pixel_data(pixels, photometric, bits or 8 * pixels.itemsize)
    data.SOPClassUID = uid.OphthalmicTomographyImageStorage
    data.SOPInstanceUID = "2.25.1"
    measures = Dataset()
    measures.PixelSpacing = [0.1, 0.25]
    measures.SliceThickness = 0.4
    data.SharedFunctionalGroupsSequence = [Dataset()]
    data.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence = [measures]
    return data


def save(data, name):
    data.save_as(name, enforce_file_format=True)


def save_jpeg2000(pixels, name, suffix, options=""):
    frames = []
    for image in pixels:
        header = f"P5\n24 16\n{np.iinfo(pixels.dtype).max}\n".encode()
        Path("frame.pgm").write_bytes(header + image.byteswap().tobytes())
        run(f"opj_compress -i frame.pgm -o frame.{suffix} -n 3 {options}")
        frames.append(Path(f"frame.{suffix}").read_bytes())
    for path in Path().glob("frame.*"):
        path.unlink()
    data = tomography(pixels)
    data.file_meta.TransferSyntaxUID = uid.JPEG2000 if options else uid.JPEG2000Lossless
    data.PixelData = encapsulate(frames, fragments_per_frame=2)
    data["PixelData"].VR = "OB"
    save(data, name)


save(tomography(GREYS), "explicit.dcm")
save(tomography(DEEP), "explicit16.dcm")
save(tomography(255 - GREYS, "MONOCHROME1"), "inverted.dcm")
save(tomography(np.round(GREYS * (4095 / 255)).astype(np.uint16), bits=12), "explicit12.dcm")
run("dcmconv +ti explicit.dcm implicit.dcm")
run("dcmconv +ti -e +g explicit16.dcm implicit16_undefined_lengths.dcm")
run("dcmcjpeg +e1 explicit.dcm jpeg_lossless.dcm")
run("dcmcjpeg +e1 -ot explicit16.dcm jpeg_lossless16.dcm")
run("dcmcjpeg +e1 explicit12.dcm jpeg_lossless12.dcm")
run("dcmcjpeg +el +sv 6 explicit.dcm jpeg_lossless_predictor6.dcm")
run("dcmcjpeg +eb +q 98 +un explicit.dcm jpeg_lossy.dcm")
run("dcmcjpls explicit.dcm jpeg_ls.dcm")
run("dcmcjpls explicit16.dcm jpeg_ls16.dcm")
run("dcmcrle explicit.dcm rle.dcm")
run("dcmcrle explicit16.dcm rle16.dcm")
save_jpeg2000(GREYS, "jpeg2000.dcm", "j2k")
save_jpeg2000(DEEP, "jpeg2000_16_boxed.dcm", "jp2")
save_jpeg2000(GREYS, "jpeg2000_lossy_tiled.dcm", "j2k", "-I -t 16,16")

grey = {"photometric": "minisblack"}
imagej = {
    "imagej": True,
    "resolution": (1 / 250, 1 / 100),
    "metadata": {"axes": "ZYX", "unit": "um", "spacing": 400},
}
sizes = {"PhysicalSizeX": 250, "PhysicalSizeY": 100, "PhysicalSizeZ": 400}
tifffile.imwrite("imagej.tif", GREYS, **grey, **imagej)
tifffile.imwrite("imagej16_one_directory.tif", DEEP, truncate=True, byteorder=">", **grey, **imagej)
tifffile.imwrite("stack.ome.tif", DEEP, metadata={"axes": "ZYX", **sizes}, **grey)
tifffile.imwrite("unscaled_big.tif", GREYS, bigtiff=True, resolution=(96, 96), **grey)
tifffile.imwrite("unscaled_big_endian.tif", DEEP, byteorder=">", **grey)
tifffile.imwrite("unscaled_big_big_endian.tif", DEEP, bigtiff=True, byteorder=">", **grey)
tifffile.imwrite("unscaled_rgb.tif", np.stack([GREYS] * 3, -1), compression="zlib")
tifffile.imwrite("unscaled_white_is_zero.tif", 255 - GREYS, photometric="miniswhite")
run("tiffcp -c lzw:2 -r 5 imagej.tif imagej_lzw.tif")
run("tiffcp -c packbits -t -w 16 -l 16 imagej.tif imagej_tiled.tif")

MM = (0.25, 0.1, 0.4)
nibabel.save(nibabel.Nifti1Image(GREYS.T, np.diag([*MM, 1])), "gzipped.nii.gz")
nibabel.save(nibabel.Nifti1Pair(DEEP.T, np.diag([*MM, 1])), "pair.hdr")
turned = nibabel.Nifti2Image(
    DEEP.transpose(2, 0, 1), np.diag([250, 400, 100, 1]), nibabel.Nifti2Header(endianness=">")
)
turned.header.set_data_dtype(np.uint16)
turned.header.set_xyzt_units("micron")
nibabel.save(turned, "version2_big_endian_turned.nii")
nrrd.write("gzipped.nrrd", DEEP.T, {"space": "RAS", "space directions": np.diag(MM)})
nrrd.write("detached.nhdr", GREYS.T, {"spacings": MM, "encoding": "raw"})
image = SimpleITK.GetImageFromArray(DEEP)
image.SetSpacing(MM)
SimpleITK.WriteImage(image, "compressed.mha", useCompression=True)
SimpleITK.WriteImage(image, "header.mhd")
np.save("unscaled.npy", GREYS)
np.save("unscaled_fortran.npy", np.asfortranarray(GREYS / 255))
in_matlab = GREYS.transpose(1, 2, 0)
scipy.io.savemat("unscaled.mat", {"age": 61, "mask": in_matlab // 128, "images": in_matlab})
scipy.io.savemat(
    "unscaled_structure.mat", {"scan": {"eye": "OD", "oct": in_matlab * 1.0}}, do_compression=True
)
