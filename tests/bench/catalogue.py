"""A case for each further kind of work in the catalogue, with the peers that offer it."""

import functools

import numpy as np
from case import Case, in_raster_order
from cases import NEAREST, TURN

CASES = {}
EDGE = {"mode": "nearest"}


def add(name, inputs, parameters=None, **rest):
    """The name is the operation's, perhaps with a hyphen and a variant."""
    step = {"op": name.split("-")[0], **(parameters or {})}
    CASES[name] = Case(step, inputs, exact=False, **rest)


@functools.cache
def ball(radius, xp=np):
    offsets = xp.indices((2 * radius + 1,) * 3) - radius
    return (xp.square(offsets).sum(0) <= radius**2).astype("u1")


def box(dip, size):
    return dip.SE(size, "rectangular")


def itk_resampled(sitk, a, interpolator):
    size = [round(length * 1.5) for length in a.GetSize()]
    return sitk.Resample(
        a, size, sitk.Transform(), interpolator, [-1 / 6] * 3, [2 / 3] * 3, a.GetDirection()
    )


def itk_shapes(sitk, labels):
    shapes = sitk.LabelShapeStatisticsImageFilter()
    shapes.Execute(labels)
    return [shapes.GetPerimeter(label) for label in shapes.GetLabels()]


def itk_dice(sitk, a, b):
    overlap = sitk.LabelOverlapMeasuresImageFilter()
    overlap.Execute(a, b)
    return overlap.GetDiceCoefficient()


def itk_hausdorff(sitk, a, b):
    distance = sitk.HausdorffDistanceImageFilter()
    distance.Execute(a, b)
    return distance.GetHausdorffDistance()


def rescaled(k, a):
    low, high = k.xp.percentile(a, [1, 99]).astype("float32")
    return k.xp.clip((a - low) / (high - low), 0, 1)


def signed_distance(k, a):
    distance = functools.partial(k.ndimage.distance_transform_edt, float64_distances=False)
    return distance(1 - a) - distance(a)


def dice_of_masks(k, a, b):
    return 2 * k.xp.count_nonzero(a & b) / (k.xp.count_nonzero(a) + k.xp.count_nonzero(b))


def dice_of_labels(k, a, b):
    length = int(a.max()) + 1
    images = a * (a == b), a, b
    both, in_a, in_b = (k.xp.bincount(ids[ids != 0], minlength=length) for ids in images)
    return 2 * both[1:] / (in_a + in_b)[1:]


def points(k, a):
    """All seven columns, in host memory, where a table lies."""
    indices = k.xp.nonzero(a.view(bool))
    columns = [*indices, *(index * 1.0 for index in indices), a[indices]]
    return [column if k.xp is np else column.get() for column in columns][2]


def binned(k, a):
    z, y, x = (length // 2 for length in a.shape)
    return a[: 2 * z, : 2 * y, : 2 * x].reshape(z, 2, y, 2, x, 2).mean((1, 3, 5))


def warped(k, a, field):
    return k.ndimage.map_coordinates(a, k.xp.indices(a.shape, "float32") + field[::-1], order=1)


def thresholded(name):
    return lambda ski, a: a > getattr(ski.filters, name)(a)


def as_planes(result):
    return np.stack([result.real, result.imag]) if result.dtype.kind == "c" else result


# fmt: off
add("cast", "counts", {"type": "float32"}, scipy=lambda k, a: a.astype("float32"),
    itk=lambda sitk, a: sitk.Cast(a, sitk.sitkFloat32))
add("add", "noise other", scipy=lambda k, a, b: a + b, dip=lambda dip, a, b: a + b,
    cle=lambda cle, a, b: cle.add_images(a, b))
add("exp", "noise", scipy=lambda k, a: k.xp.exp(a),
    cle=lambda cle, a: cle.exponential(a))
add("log", "counts", scipy=lambda k, a: k.xp.log(a), comparable=lambda a: np.maximum(a, -99))
add("power", "noise", {"value": 0.7}, scipy=lambda k, a: a**0.7)
add("where", "mask noise other", scipy=lambda k, a, b, c: k.xp.where(a.view(bool), b, c))
add("threshold", "counts", {"lower": 900}, scipy=lambda k, a: a >= 900)

add("rescale", "noise", {"percentiles": [1, 99]}, scipy=rescaled)
add("zscore", "noise", scipy=lambda k, a: (a - a.mean()) / a.std(),
    itk=lambda sitk, a: sitk.Normalize(a))
add("statistics", "noise", column="std", scipy=lambda k, a: (a.min(), a.max(), a.std())[2],
    dip=lambda dip, a: (dip.MaximumAndMinimum(a), dip.SampleStatistics(a).standardDev)[1])
add("histogram", "noise", {"bins": 256}, column="count",
    scipy=lambda k, a: k.xp.histogram(a, 256)[0],
    cle=lambda cle, a: cle.histogram(a))
add("histogram_match", "smooth_counts counts",
    skimage=lambda ski, a, b: ski.exposure.match_histograms(a, b))
add("histogram_match-float", "smooth noise",
    skimage=lambda ski, a, b: ski.exposure.match_histograms(a, b))
add("clahe", "smooth", skimage=lambda ski, a: ski.exposure.equalize_adapthist(a))
add("threshold_otsu", "smooth_counts", skimage=thresholded("threshold_otsu"),
    itk=lambda sitk, a: sitk.OtsuThreshold(a, 0, 1), dip=lambda dip, a: dip.OtsuThreshold(a),
    cle=lambda cle, a: cle.threshold_otsu(a))
add("threshold_otsu-float", "smooth", skimage=thresholded("threshold_otsu"),
    itk=lambda sitk, a: sitk.OtsuThreshold(a, 0, 1), dip=lambda dip, a: dip.OtsuThreshold(a))
add("threshold_li", "smooth_counts", skimage=thresholded("threshold_li"))
add("threshold_multi_otsu", "smooth",
    skimage=lambda ski, a: np.digitize(a, ski.filters.threshold_multiotsu(a)))
add("threshold_local", "noise", {"radius": 5},
    scipy=lambda k, a: a > k.ndimage.uniform_filter(a, 11, **EDGE))
add("threshold_hysteresis", "smooth", {"low": 0.6, "high": 0.8},
    skimage=lambda ski, a: ski.filters.apply_hysteresis_threshold(a, 0.6, 0.8),
    dip=lambda dip, a: dip.HysteresisThreshold(a, 0.6, 0.8))

add("mean", "noise", {"radius": 3}, scipy=lambda k, a: k.ndimage.uniform_filter(a, 7, **EDGE),
    dip=lambda dip, a: dip.Uniform(a, dip.Kernel(7, "rectangular"), NEAREST),
    cle=lambda cle, a: cle.mean_filter(a, None, 3, 3, 3))
add("variance", "noise", {"radius": 3},
    scipy=lambda k, a: k.ndimage.uniform_filter(a * a, 7, **EDGE)
    - k.ndimage.uniform_filter(a, 7, **EDGE) ** 2,
    cle=lambda cle, a: cle.variance_filter(a, None, 3, 3, 3))
add("convolve", "noise kernel", scipy=lambda k, a, b: k.signal.fftconvolve(a, b, "same"),
    dip=lambda dip, a, b: dip.Convolution(a, b, boundaryCondition=NEAREST))
add("difference_of_gaussians", "noise", {"sigma1": 1, "sigma2": 2},
    dip=lambda dip, a: dip.Gauss(a, [1]) - dip.Gauss(a, [2]),
    skimage=lambda ski, a: ski.filters.difference_of_gaussians(a, 1, 2),
    cle=lambda cle, a: cle.difference_of_gaussian(a, None, 1, 1, 1, 2, 2, 2))
add("laplacian_of_gaussian", "noise", {"sigma": 2}, dip=lambda dip, a: dip.Laplace(a, [2]),
    scipy=lambda k, a: k.ndimage.gaussian_laplace(a, 2, **EDGE))
add("gradient_magnitude", "noise", {"sigma": 2}, dip=lambda dip, a: dip.GradientMagnitude(a, [2]),
    scipy=lambda k, a: k.ndimage.gaussian_gradient_magnitude(a, 2, **EDGE))
add("sobel", "noise", itk=lambda sitk, a: sitk.SobelEdgeDetection(a),
    scipy=lambda k, a: k.ndimage.generic_gradient_magnitude(a, k.ndimage.sobel, **EDGE),
    cle=lambda cle, a: cle.sobel(a))
add("laplacian", "noise", scipy=lambda k, a: k.ndimage.laplace(a, **EDGE),
    itk=lambda sitk, a: sitk.Laplacian(a))
add("hessian_eigenvalues", "noise", {"sigma": 2},
    comparable=lambda a: np.sort(a if len(a) == 3 else np.moveaxis(a, -1, 0), axis=0),
    dip=lambda dip, a: dip.Eigenvalues(dip.Hessian(a, [2])),
    cucim=lambda ski, a: ski.feature.hessian_matrix_eigvals(
        ski.feature.hessian_matrix(a, 2, use_gaussian_derivatives=True, **EDGE)))
add("vesselness", "smooth", {"sigmas": [2]},
    skimage=lambda ski, a: ski.filters.frangi(a, [2], black_ridges=False),
    dip=lambda dip, a: dip.FrangiVesselness(a, [2]))
add("median-float", "noise", {"radius": 1}, itk=lambda sitk, a: sitk.Median(a, [1] * 3),
    scipy=lambda k, a: k.ndimage.median_filter(a, 3, **EDGE))
add("median-ball", "counts", {"radius": 3, "shape": "ball"},
    scipy=lambda k, a: k.ndimage.median_filter(a, footprint=ball(3, k.xp), **EDGE))
add("bilateral", "smooth", {"sigma": 1, "range_sigma": 0.1},
    itk=lambda sitk, a: sitk.Bilateral(a, 1, 0.1),
    dip=lambda dip, a: dip.BilateralFilter(a, spatialSigmas=[1], tonalSigma=0.1, truncation=3,
                                           method="full"))
add("anisotropic_diffusion", "smooth", {"iterations": 2, "time_step": 0.05, "conductance": 1},
    itk=lambda sitk, a: sitk.GradientAnisotropicDiffusion(a, 0.05, 1, 1, 2))
add("non_local_means", "smooth", {"h": 0.1, "patch_radius": 1, "search_radius": 2},
    cucim=None, skimage=lambda ski, a: ski.restoration.denoise_nl_means(a, 3, 2, 0.1))
add("fft", "noise", comparable=as_planes,
    scipy=lambda k, a: k.fft.fftn(a, **({"workers": -1} if k.xp is np else {})))
add("richardson_lucy", "smooth kernel", {"iterations": 5},
    skimage=lambda ski, a, b: ski.restoration.richardson_lucy(a, b, 5, clip=False))

add("dilate", "counts", {"radius": 1}, dip=lambda dip, a: dip.Dilation(a, box(dip, 3)),
    scipy=lambda k, a: k.ndimage.maximum_filter(a, 3, **EDGE),
    cle=lambda cle, a: cle.maximum_filter(a))
add("dilate-ball", "counts", {"radius": 5, "shape": "ball"},
    dip=lambda dip, a: dip.Dilation(a, dip.SE(dip.Image(ball(5) > 0, None))),
    cupy=lambda k, a: k.ndimage.maximum_filter(a, footprint=ball(5, k.xp), **EDGE))
add("erode-mask", "mask", {"radius": 2, "shape": "ball"},
    scipy=lambda k, a: k.ndimage.binary_erosion(a, ball(2, k.xp), border_value=1),
    dip=lambda dip, a: dip.Erosion(a, dip.SE(dip.Image(ball(2) > 0, None))))
add("local_maxima", "smooth", dip=lambda dip, a: dip.Maxima(a),
    scipy=lambda k, a: a == k.ndimage.maximum_filter(a, 3, **EDGE))
add("fill_holes", "background", scipy=lambda k, a: k.ndimage.binary_fill_holes(a),
    dip=lambda dip, a: dip.FillHoles(a, 1))
add("reconstruct", "lowered smooth_counts",
    itk=lambda sitk, a, b: sitk.ReconstructionByDilation(a, b),
    dip=lambda dip, a, b: dip.MorphologicalReconstruction(a, b, 1),
    cucim=lambda ski, a, b: ski.morphology.reconstruction(a, b))
add("h_maxima", "smooth_counts", {"h": 400}, skimage=lambda ski, a: ski.morphology.h_maxima(a, 400))
add("skeletonize", "mask", cucim=None, skimage=lambda ski, a: ski.morphology.skeletonize(a))

add("signed_distance", "mask", edt=lambda edt, a: -edt.sdf(a.view(bool), parallel=0),
    itk=lambda sitk, a: sitk.SignedMaurerDistanceMap(a, squaredDistance=False),
    cupy=signed_distance)
add("expand_labels", "labels", {"distance": 5},
    skimage=lambda ski, a: ski.segmentation.expand_labels(a, 5))
add("watershed", "smooth points",
    itk=lambda sitk, a, b: sitk.MorphologicalWatershedFromMarkers(a, b, False),
    dip=lambda dip, a, b: dip.SeededWatershed(a, b, maxDepth=-1, flags={"labels", "no gaps"}))
add("region_grow", "smooth points", {"lower": 0.45, "upper": 1},
    scipy=lambda k, a, b: k.ndimage.binary_propagation((b > 0) & (a >= 0.45), mask=a >= 0.45))
add("relabel", "labels", comparable=in_raster_order, dip=lambda dip, a: dip.Relabel(a),
    skimage=lambda ski, a: ski.segmentation.relabel_sequential(a)[0],
    cle=lambda cle, a: cle.relabel_sequential(a))
add("filter_labels", "labels", {"min_voxels": 100},
    dip=lambda dip, a: dip.SmallObjectsRemove(a, 100),
    scipy=lambda k, a: a * (k.xp.bincount(a.ravel()) >= 100)[a])
add("remove_border_labels", "labels", skimage=lambda ski, a: ski.segmentation.clear_border(a),
    dip=lambda dip, a: dip.EdgeObjectsRemove(a))
add("label_boundaries", "labels", comparable=lambda a: a > 0,
    skimage=lambda ski, a: ski.segmentation.find_boundaries(a, mode="inner"),
    itk=lambda sitk, a: sitk.LabelContour(a))

add("crop", "noise", {"start": 9, "size": 99}, scipy=lambda k, a: a[9:108, 9:108, 9:108].copy())
add("pad", "noise", {"before": 8, "after": 8}, scipy=lambda k, a: k.xp.pad(a, 8, "edge"))
add("flip", "noise", {"axis": "x"}, scipy=lambda k, a: a[..., ::-1].copy(),
    cle=lambda cle, a: cle.flip(a, None, True, False, False))
add("permute_axes", "noise", {"order": "xyz"}, scipy=lambda k, a: a.T.copy(),
    cle=lambda cle, a: cle.transpose_xz(a))
add("project", "counts", {"axis": "z", "mode": "max"}, scipy=lambda k, a: a.max(0),
    cle=lambda cle, a: cle.maximum_z_projection(a))
add("project-x", "noise", {"axis": "x", "mode": "max"}, scipy=lambda k, a: a.max(2))
add("project-mean", "noise", {"axis": "z", "mode": "mean"}, scipy=lambda k, a: a.mean(0))
add("bin", "noise", {"factor": 2}, itk=lambda sitk, a: sitk.BinShrink(a, [2] * 3),
    cupy=binned)
add("resample", "noise", {"spacing": 2 / 3},
    itk=lambda sitk, a: itk_resampled(sitk, a, sitk.sitkLinear),
    scipy=lambda k, a: k.ndimage.zoom(a, 1.5, order=1, grid_mode=True, **EDGE))
add("resample-nearest", "labels", {"spacing": 2 / 3, "interpolation": "nearest"},
    itk=lambda sitk, a: itk_resampled(sitk, a, sitk.sitkNearestNeighbor),
    cupy=lambda k, a: k.ndimage.zoom(a, 1.5, order=0, grid_mode=True, **EDGE))
add("resample-cubic", "smooth", {"spacing": 2 / 3, "interpolation": "cubic"},
    dip=lambda dip, a: dip.Resampling(a, [1.5], [1 / 6], "3-cubic"),
    scipy=lambda k, a: k.ndimage.zoom(a, 1.5, grid_mode=True, **EDGE))
for kind, inputs, order in ("nearest", "labels", "NearestNeighbor"), ("cubic", "noise", "BSpline3"):
    add(f"affine-{kind}", inputs, {"matrix": TURN.ravel().tolist(), "interpolation": kind},
        itk=lambda sitk, a, order=order: sitk.Resample(
            a, sitk.AffineTransform(TURN.ravel(), [0, 0, 0]), getattr(sitk, "sitk" + order)),
        cupy=lambda k, a, kind=kind: k.ndimage.affine_transform(
            a, k.xp.asarray(TURN[::-1, ::-1]), order=3 if kind == "cubic" else 0))
add("warp", "noise field", itk=lambda sitk, a, b: sitk.Warp(a, b, outputSize=a.GetSize()),
    cupy=warped)

add("measure_shape", "labels", column="surface", itk=itk_shapes)
add("points", "mask", column="x", scipy=points)
add("overlap", "mask shifted", column="dice", itk=itk_dice, cupy=dice_of_masks)
add("overlap-labels", "labels shifted_labels", column="dice", scipy=dice_of_labels)
add("surface_distance", "mask shifted", column="hausdorff", itk=itk_hausdorff)
add("colocalization", "noise smooth", column="pearson",
    dip=lambda dip, a, b: (dip.MandersColocalizationCoefficients(a, b),
                           dip.PearsonCorrelation(a, b))[1],
    scipy=lambda k, a, b: k.xp.corrcoef(a.ravel(), b.ravel())[0, 1])
# fmt: on
