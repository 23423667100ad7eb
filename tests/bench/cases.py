"""The cases that have speed targets, with each peer at its fastest setting for the job."""

import functools
import math
import os

import numpy as np
from case import Case, in_raster_order

PLANE = (4096, 4096)
TURN = np.array([[math.cos(0.3), -math.sin(0.3), 0], [math.sin(0.3), math.cos(0.3), 0], [0, 0, 1]])
# For a library that maps forwards, and counts from the corner of the first voxel.
TURN_BACK = np.block([[TURN.T, (np.eye(3) - TURN.T) @ np.full((3, 1), 0.5)], [np.eye(4)[3]]])
MEAN = "intensity_mean"
NEAREST = ["zero order"]


def gaussian(sigma, shape=None, **calls):
    return Case(
        {"op": "gaussian", "sigma": sigma},
        "noise",
        shape=shape,
        scipy=lambda k, a: k.ndimage.gaussian_filter(a, sigma, mode="nearest"),
        itk=lambda sitk, a: sitk.SmoothingRecursiveGaussian(a, sigma),
        dip=lambda dip, a: dip.Gauss(a, [sigma], boundaryCondition=NEAREST),
        cucim=lambda ski, a: ski.filters.gaussian(a, sigma),
        cle=lambda cle, a: cle.gaussian_blur(a, None, sigma, sigma, sigma),
        **calls,
    )


def median(radius, shape=None, **calls):
    size = 2 * radius + 1
    return Case(
        {"op": "median", "radius": radius},
        "counts",
        shape=shape,
        scipy=lambda k, a: k.ndimage.median_filter(a, size, mode="nearest"),
        itk=lambda sitk, a: sitk.Median(a, [radius] * a.GetDimension()),
        dip=lambda dip, a: dip.MedianFilter(a, dip.Kernel(size, "rectangular"), NEAREST),
        cucim=lambda ski, a: ski.filters.median(a, (size,) * a.ndim),
        cle=lambda cle, a: cle.median(a, None, radius, radius, radius),
        **calls,
    )


def label(full):
    return Case(
        {"op": "label", "connectivity": "full" if full else "face"},
        "mask",
        comparable=in_raster_order,
        scipy=lambda k, a: k.ndimage.label(a, np.ones((3, 3, 3)) if full else None)[0],
        skimage=lambda ski, a: ski.measure.label(a, connectivity=3 if full else 1),
        itk=lambda sitk, a: sitk.ConnectedComponent(a, full),
        dip=lambda dip, a: dip.Label(a, 3 if full else 1),
        cc3d=lambda cc3d, a: cc3d.connected_components(
            a, connectivity=26 if full else 6, binary_image=True
        ),
        cle=lambda cle, a: cle.connected_component_labeling(a, None, "box" if full else "sphere"),
    )


def distance(mask, inverse):
    return Case(
        {"op": "distance"},
        mask,
        comparable=lambda result: np.maximum(result, 0),
        instead={"itk": inverse},
        scipy=lambda k, a: k.ndimage.distance_transform_edt(a),
        cupy=lambda k, a: k.ndimage.distance_transform_edt(a, float64_distances=False),
        cucim=lambda ski, a: ski.distance_transform_edt(a),
        itk=lambda sitk, a: sitk.SignedMaurerDistanceMap(a, squaredDistance=False),
        dip=lambda dip, a: dip.EuclideanDistanceTransform(a, "object"),
        edt=lambda edt, a: edt.edt(a.view(bool), parallel=os.cpu_count()),
    )


@functools.cache
def compiled_chain(numba):
    @numba.njit(parallel=True, fastmath=True)
    def run(values, mask):
        real = np.float32
        for index in numba.prange(values.size):
            scaled = min(max((values[index] - real(0.1)) * real(1.7), real(0)), real(1))
            mask[index] = np.sqrt(scaled) * real(255) > real(100)

    return run


@functools.cache
def kept_mask(shape):
    return np.empty(shape, np.uint8)


def numba_chain(numba, volume):
    compiled_chain(numba)(volume.ravel(), kept_mask(volume.shape).ravel())
    return kept_mask(volume.shape)


def plain_chain(xp, a):
    real = np.float32
    return xp.sqrt(xp.clip((a - real(0.1)) * real(1.7), real(0), real(1))) * real(255) > real(100)


@functools.cache
def fused_chain(cupy):
    return cupy.fuse(kernel_name="chain")(lambda a: plain_chain(cupy, a))


def cle_chain(cle, a):
    scaled = cle.multiply_image_and_scalar(cle.add_image_and_scalar(a, None, -0.1), None, 1.7)
    root = cle.square_root(cle.clip(scaled, None, 0, 1))
    return cle.greater_constant(cle.multiply_image_and_scalar(root, None, 255), None, 100)


def itk_means(sitk, labels, image):
    statistics = sitk.LabelStatisticsImageFilter()
    statistics.UseHistogramsOff()
    statistics.Execute(image, labels)
    return [statistics.GetMean(label) for label in sorted(statistics.GetLabels())[1:]]


def scipy_nuclei(k, a):
    """Without the measurement."""
    flat = k.ndimage.white_tophat(a, 15, mode="nearest")
    smooth = k.ndimage.gaussian_filter(flat, 2, mode="nearest", output="float32")
    counts, edges = k.xp.histogram(smooth, 256)
    centres = (edges[1:] + edges[:-1]) / 2
    below, sums = k.xp.cumsum(counts)[:-1], k.xp.cumsum(counts * centres)
    above = smooth.size - below
    apart = sums[:-1] / below - (sums[-1] - sums[:-1]) / above
    return k.ndimage.label(smooth > centres[k.xp.argmax(apart**2 * below * above)])[0]


def dip_nuclei(dip, a):
    """Likewise."""
    flat = dip.Tophat(a, dip.SE(15, "rectangular"))
    smooth = dip.Gauss(flat, [2], boundaryCondition=NEAREST)
    low, high = dip.MaximumAndMinimum(smooth)
    bins = dip.Histogram(smooth, configuration=[dip.Histogram.Configuration(low, high, 256)])
    # Its level is a bin's upper end, and everyone else's the centre.
    return dip.Label(smooth > dip.OtsuThreshold(bins) - (high - low) / 512, 1)


def voxels_of_each(result):
    return np.sort(np.bincount(result.ravel())[1:] if result.ndim > 1 else result)[-5:]


CASES = {
    "gaussian-2": gaussian(2),
    "gaussian-8": gaussian(8),
    "median-1": median(1),
    "median-2": median(2),
    "top_hat-7": Case(
        {"op": "top_hat", "radius": 7},
        "counts",
        scipy=lambda k, a: k.ndimage.white_tophat(a, 15, mode="nearest"),
        itk=lambda sitk, a: sitk.WhiteTopHat(a, [7] * 3, sitk.sitkBox),
        dip=lambda dip, a: dip.Tophat(a, dip.SE(15, "rectangular")),
        cucim=lambda ski, a: ski.morphology.white_tophat(a, (15,) * 3, mode="nearest"),
        cle=lambda cle, a: cle.top_hat(a, None, 7, 7, 7),
    ),
    "label-face": label(full=False),
    "label-full": label(full=True),
    "distance": distance("mask", "background"),
    "distance-far": distance("specks", "points"),
    "affine": Case(
        {"op": "affine", "matrix": TURN.ravel().tolist()},
        "noise",
        exact=False,  # Only ITK has the same rule at the border.
        scipy=lambda k, a: k.ndimage.affine_transform(a, k.xp.asarray(TURN[::-1, ::-1]), order=1),
        itk=lambda sitk, a: sitk.Resample(a, sitk.AffineTransform(TURN.ravel(), [0, 0, 0])),
        cle=lambda cle, a: cle.affine_transform(a, None, TURN_BACK.ravel().tolist(), True),
    ),
    "measure": Case(
        {"op": "measure"},
        "labels noise",
        column="mean",
        scipy=lambda k, a, b: k.ndimage.mean(b, a, k.xp.arange(1, int(a.max()) + 1)),
        itk=itk_means,
        dip=lambda dip, a, b: dip.MeasurementTool.Measure(a, b, ["Mean"]),
        cucim=lambda ski, a, b: ski.measure.regionprops_table(a, b, [MEAN])[MEAN],
        cle=lambda cle, a, b: cle.labels_statistics(a, b)["mean_intensity"],
    ),
    "chain": Case(
        [
            {"op": "subtract", "value": 0.1},
            {"op": "multiply", "value": 1.7},
            {"op": "clamp", "min": 0, "max": 1},
            {"op": "sqrt"},
            {"id": "scaled", "op": "multiply", "value": 255},
            {"op": "expr", "code": "scaled > 100"},
        ],
        "noise",
        scipy=lambda k, a: plain_chain(k.xp, a),
        fuse=lambda cupy, a: fused_chain(cupy)(a),
        numba=numba_chain,
        cle=cle_chain,
    ),
    "nuclei": Case(
        [
            {"op": "top_hat", "radius": 7},
            {"op": "gaussian", "sigma": 2},
            {"op": "threshold_otsu"},
            {"id": "objects", "op": "label"},
            {"op": "measure", "in": ["objects", "smooth_counts"]},
        ],
        "smooth_counts",
        column="voxels",
        comparable=voxels_of_each,
        scipy=scipy_nuclei,
        dip=dip_nuclei,
    ),
    "plane-gaussian-2": gaussian(
        2, PLANE, cv=lambda cv, a: cv.GaussianBlur(a, (17, 17), 2, borderType=cv.BORDER_REPLICATE)
    ),
    "plane-median-2": median(2, PLANE, cv=lambda cv, a: cv.medianBlur(a, 5)),
    "small": Case(
        {"op": "gaussian", "sigma": {"x": 10}},
        "noise",
        shape=(10, 100, 100),
        scipy=lambda k, a: k.ndimage.gaussian_filter1d(a, 10, mode="nearest"),
        dip=lambda dip, a: dip.Gauss(a, [10, 0, 0], boundaryCondition=NEAREST),
        cle=lambda cle, a: cle.gaussian_blur(a, None, 10, 0, 0),
    ),
}
