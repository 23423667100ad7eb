"""The libraries that Voxloom is compared with. Each gets all cores, and its own kind of image."""

import importlib
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np


def unchanged(value):
    return value


@dataclass
class Peer:
    name: str
    # The keys under which a case may have a call for it, and that call's first argument.
    keys: list
    library: object
    load: object = unchanged
    unload: object = np.asarray
    wait: object = lambda: None


def modules(package, *names):
    return {name: importlib.import_module(f"{package}.{name}") for name in names}


def scipy_like(xp, package):
    return SimpleNamespace(xp=xp, **modules(package, "ndimage", "fft", "signal"))


def skimage_like(package):
    names = "exposure feature filters measure morphology registration restoration segmentation"
    return SimpleNamespace(**modules(package, *names.split(), "transform"))


def simple_itk():
    import SimpleITK as sitk

    def unload(result):
        return sitk.GetArrayFromImage(result) if isinstance(result, sitk.Image) else result

    def load(array):
        if array.ndim < 4:
            return sitk.GetImageFromArray(array)
        return sitk.GetImageFromArray(np.moveaxis(array, 0, -1).astype(float), isVector=True)

    return Peer("SimpleITK", ["itk"], sitk, load, unload)


def diplib():
    import diplib as dip

    def load(array):
        return dip.Image(array.view(bool) if array.dtype == np.uint8 else array, None)

    return Peer("DIPlib", ["dip"], dip, load)


def on_cupy(name, keys, library):
    import cupy

    return Peer(name, keys, library, cupy.asarray, cupy.asnumpy, cupy.cuda.Device().synchronize)


def cucim():
    library = skimage_like("cucim.skimage")
    core = importlib.import_module("cucim.core.operations.morphology")
    library.distance_transform_edt = core.distance_transform_edt
    return on_cupy("cuCIM", ["cucim", "skimage"], library)


def clesperanto():
    import pyclesperanto as cle

    if cle.select_device("", "gpu").name not in cle.list_available_devices("gpu"):
        raise ImportError("it found no GPU")
    cle.wait_for_kernel_to_finish(True)
    return Peer("pyclesperanto", ["cle"], cle, cle.push)


def plain(name, key, module):
    return lambda: Peer(name, [key], importlib.import_module(module))


ON_CPU = {
    "SciPy": lambda: Peer("SciPy", ["scipy"], scipy_like(np, "scipy")),
    "SimpleITK": simple_itk,
    "scikit-image": lambda: Peer("scikit-image", ["skimage"], skimage_like("skimage")),
    "DIPlib": diplib,
    "OpenCV": plain("OpenCV", "cv", "cv2"),
    "Numba": plain("Numba", "numba", "numba"),
    "edt": plain("edt", "edt", "edt"),
    "cc3d": plain("cc3d", "cc3d", "cc3d"),
}
ON_GPU = {
    "CuPy": lambda: on_cupy(
        "CuPy", ["cupy", "scipy"], scipy_like(importlib.import_module("cupy"), "cupyx.scipy")
    ),
    "cupy.fuse": lambda: on_cupy("cupy.fuse", ["fuse"], importlib.import_module("cupy")),
    "cuCIM": cucim,
    "pyclesperanto": clesperanto,
}


def installed_peers(on_gpu, wanted=None):
    peers = []
    for name, make in (ON_GPU if on_gpu else ON_CPU).items():
        try:
            peers += [make()] if wanted is None or name in wanted else []
        except (ImportError, RuntimeError) as error:
            print(f"{name} is left out: {error}")
    return peers
