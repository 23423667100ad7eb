"""Linear, edge-preserving and Hessian filters."""

import itertools

import numpy as np
import pytest
import SimpleITK as sitk
from driver import SHAPES, assert_agrees, noise
from scipy import ndimage as ndi
from skimage import restoration

BORDERS = ["nearest", "reflect", "mirror", "wrap", "constant"]
TYPES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split()
SPACING = [0.5, 0.75, 1.5]
CALIBRATE = {"op": "set_geometry", "spacing": SPACING, "unit": "mm"}


def real(values, image):
    narrow = image.dtype == np.float32 or image.itemsize <= 2
    return values.astype(np.float32 if narrow else np.float64)


def eigenvalues(element, rank):
    """From greatest to least, along the first axis."""
    matrix = np.array([[element(i, j) for j in range(rank)] for i in range(rank)])
    return np.moveaxis(np.linalg.eigvalsh(np.moveaxis(matrix, (0, 1), (-2, -1))), -1, 0)[::-1]


def hessian(a, sigma, mode, spacing=(1, 1, 1)):
    def element(i, j):
        order = np.bincount([i, j], minlength=a.ndim)
        return ndi.gaussian_filter(a, sigma, order, mode=mode) / spacing[i] / spacing[j]

    return eigenvalues(element, a.ndim)


def frangi(a, sigmas, mode, spacing=(1, 1, 1), gamma=None):
    """For bright ridges, from central differences of the blur."""
    padding = {"nearest": "edge", "reflect": "symmetric", "mirror": "reflect"}.get(mode, mode)
    inner = (slice(1, -1),) * a.ndim
    scales = []
    for sigma in sigmas:
        voxels = sigma / np.array(spacing[: a.ndim])
        blur = ndi.gaussian_filter(np.pad(a, 20, padding), voxels)[(slice(19, -19),) * a.ndim]

        def element(i, j, blur=blur, voxels=voxels):
            first = np.gradient(np.gradient(blur, axis=i), axis=j)
            second = first if i != j else ndi.correlate1d(blur, [1, -2, 1], i)
            return second[inner] * voxels[i] * voxels[j]

        values = eigenvalues(element, a.ndim)
        scales.append(np.take_along_axis(values, np.abs(values).argsort(0), 0))
    gamma = gamma or max(np.linalg.norm(values, axis=0).max() for values in scales) / 2
    responses = []
    for values in scales:
        least, middle, most = values[0], values[1], values[-1]
        plate = 1 - np.exp(-2 * (middle / most) ** 2) if a.ndim == 3 else 1
        blob = np.exp(-2 * least**2 / np.abs(middle * most))
        structure = 1 - np.exp(-(values**2).sum(0) / 2 / gamma**2)
        responses.append(np.where((middle < 0) & (most < 0), plate * blob * structure, 0))
    return np.max(responses, axis=0)


def blur(a, sigma, mode):
    return ndi.gaussian_filter(a, sigma, mode=mode)


CASES = {
    "variance": ({"radius": 2}, lambda a, mode: ndi.generic_filter(a, np.var, 5, mode=mode)),
    "difference_of_gaussians": (
        {"sigma1": 1, "sigma2": 1.6},
        lambda a, mode: blur(a, 1, mode) - blur(a, 1.6, mode),
    ),
    "laplacian_of_gaussian": ({"sigma": 1}, lambda a, mode: ndi.gaussian_laplace(a, 1, mode=mode)),
    "gradient_magnitude": (
        {"sigma": 1},
        lambda a, mode: ndi.gaussian_gradient_magnitude(a, 1, mode=mode),
    ),
    "sobel": ({}, lambda a, mode: ndi.generic_gradient_magnitude(a, ndi.sobel, mode=mode)),
    "laplacian": ({}, lambda a, mode: ndi.laplace(a, mode=mode)),
    "unsharp": ({"sigma": 1, "amount": 1.5}, lambda a, mode: a + 1.5 * (a - blur(a, 1, mode))),
    "hessian_eigenvalues": ({"sigma": 1}, lambda a, mode: hessian(a, 1, mode)),
    "vesselness": ({"sigmas": [1, 1.1]}, lambda a, mode: frangi(a, [1, 1.1], mode)),
}
OTHERS = {
    "bilateral": {"sigma": 1, "range_sigma": 30},
    "anisotropic_diffusion": {"iterations": 2},
    "non_local_means": {"h": 60, "patch_radius": 1, "search_radius": 1},
}
STEPS = [{"op": name, **case[0]} for name, case in CASES.items()]
STEPS += [{"op": name, **parameters} for name, parameters in OTHERS.items()]
each_step = pytest.mark.parametrize("step", STEPS, ids=lambda step: step["op"])


def check(driver, name, image, border="nearest"):
    parameters, definition = CASES[name]
    actual = driver.image({"op": name, "border": border, **parameters}, a=image)
    expected = real(definition(image.astype(float), border), image)
    if name == "vesselness":
        # It jumps where two eigenvalues of opposite sign have one magnitude.
        jumps = (actual == 0) != (expected == 0)
        assert jumps.mean() < 1e-3
        actual[jumps] = expected[jumps]
    assert_agrees(actual, expected)


@pytest.mark.parametrize("name", CASES)
def test_definitions(voxloom, name):
    check(voxloom, name, noise(SHAPES[1]))


@pytest.mark.parametrize("name", CASES)
def test_borders_and_types(cpu, name):
    for border, shape in itertools.product(BORDERS, [SHAPES[0], (2, 3, 7)]):
        check(cpu, name, noise(shape), border)
    for dtype in TYPES:
        check(cpu, name, noise((5, 7, 9), dtype, high=127))


@each_step
def test_tiles_and_channels_change_nothing(cpu, step):
    movie = noise((2, 2, 21, 47, 59), np.uint16)
    together = cpu.image(step, a=movie, memory="400K")
    alone = cpu.image(step, a=movie[1, 1])
    assert_agrees(together[1, -3:] if alone.ndim == 4 else together[1, 1], alone, 1e-6)


@each_step
def test_a_nan_stays_in_its_window(cpu, step):
    image = noise((41, 43))
    image[20, 20] = np.nan
    spoilt = np.isnan(cpu.image(step, a=image))
    assert spoilt[..., 20, 21].all()
    spoilt[..., 14:27, 14:27] = False
    assert not spoilt.any()


@each_step
def test_a_flat_image_stays_flat(cpu, step):
    for value in [0, 1000]:
        result = cpu.image(step, a=np.full((5, 6, 7), value, np.uint16))
        assert np.ptp(result) < 1e-3
        assert step["op"] != "vesselness" or result.max() < 1e-4


def test_variance_of_faint_noise_on_a_bright_background(cpu):
    image = noise(SHAPES[1], np.uint16, 60000, 60004)
    expected = ndi.generic_filter(image.astype(float), np.var, (3, 1, 7), mode="nearest")
    actual = cpu.image({"op": "variance", "radius": {"x": 3, "z": 1}}, a=image)
    assert_agrees(actual, real(expected, image))


def test_derivatives_are_per_unit_length(cpu):
    image = noise(SHAPES[1], float)
    spacing = SPACING[::-1]
    sigma = 1.5 / np.array(spacing)

    def run(name):
        return cpu.image([CALIBRATE, {"op": name, "sigma": "1500um"}], a=image)

    expected = hessian(image, sigma, "nearest", spacing)
    assert_agrees(run("hessian_eigenvalues"), expected)
    assert_agrees(run("laplacian_of_gaussian"), expected.sum(0))
    slopes = [
        ndi.gaussian_filter(image, sigma, order, mode="nearest") / length
        for order, length in zip(np.eye(3, dtype=int), spacing, strict=True)
    ]
    assert_agrees(run("gradient_magnitude"), np.linalg.norm(slopes, axis=0))


def test_an_axis_without_sigma_takes_no_part(cpu):
    image = noise(SHAPES[1], float)
    actual = cpu.image({"op": "laplacian_of_gaussian", "sigma": {"x": 1, "y": 1}}, a=image)
    assert_agrees(actual, np.array([ndi.gaussian_laplace(a, 1, mode="nearest") for a in image]))


def test_equal_eigenvalues_keep_their_digits(cpu):
    z, y, x = np.indices((21, 23, 25)) - 11.0
    tube = np.exp(-(x * x + y * y + z * z - (x + y + z) ** 2 / 3) / 18)
    for image in [tube, tube.astype(np.float32)]:
        actual = cpu.image({"op": "hessian_eigenvalues", "sigma": 1.5}, a=image)
        expected = real(hessian(image.astype(float), 1.5, "nearest"), image)
        assert_agrees(actual, expected, 100 * np.finfo(image.dtype).eps)


def test_vesselness_at_physical_scales(cpu):
    image = noise(SHAPES[1], float)
    step = {"op": "vesselness", "sigmas": [600, 1500], "unit": "um", "ridges": "dark", "gamma": 9}
    expected = frangi(-image, [0.6, 1.5], "nearest", SPACING[::-1], gamma=9)
    assert_agrees(cpu.image([CALIBRATE, step], a=image), expected)


def test_thick_and_thin_vessels_respond_alike(cpu):
    _, y, x = np.indices((5, 41, 81))
    tubes = sum(np.exp(-((x - at) ** 2 + (y - 20) ** 2) / 2 / r**2) for at, r in [(20, 2), (55, 4)])
    result = cpu.image({"op": "vesselness", "sigmas": [2, 4]}, a=tubes + 100)
    assert result[2, 20, 20] == pytest.approx(result[2, 20, 55], rel=0.05)
    assert result[2, 20, 20] > 0.7 and result[2, 20, 36] < 0.01


def through_itk(function, image, *arguments, **keywords):
    placed = sitk.GetImageFromArray(image.astype(float))
    placed.SetSpacing(SPACING[: image.ndim])
    return real(sitk.GetArrayFromImage(function(placed, *arguments, **keywords)), image)


def check_bilateral(driver, image, sigma=0.9):
    step = {"op": "bilateral", "sigma": f"{sigma}mm", "range_sigma": 30}
    expected = through_itk(sitk.Bilateral, image, sigma, 30)
    assert_agrees(driver.image([CALIBRATE, step], a=image), expected)


def check_diffusion(driver, image):
    step = {"op": "anisotropic_diffusion", "iterations": 3, "conductance": 1.5}
    expected = through_itk(
        sitk.GradientAnisotropicDiffusion,
        image,
        timeStep=min(SPACING) / 2 ** (image.ndim + 1),
        conductanceParameter=1.5,
        numberOfIterations=3,
    )
    assert_agrees(driver.image([CALIBRATE, step], a=image), expected)


def check_non_local_means(driver, image):
    step = {"op": "non_local_means", "h": 50, "noise": 10, "search_radius": 2, "border": "mirror"}
    expected = restoration.denoise_nl_means(image.astype(float), 5, 2, 50, sigma=10)
    assert_agrees(driver.image(step, a=image), real(expected, image))


each_denoiser = pytest.mark.parametrize(
    "compare", [check_bilateral, check_diffusion, check_non_local_means]
)


@each_denoiser
def test_denoisers(voxloom, compare):
    compare(voxloom, noise(SHAPES[1], np.uint8))


@each_denoiser
def test_denoisers_in_each_type(cpu, compare):
    for dtype in TYPES:
        compare(cpu, noise(SHAPES[0], dtype, high=127))


def test_a_bilateral_window_of_several_launches(voxloom):
    check_bilateral(voxloom, noise((3, 4, 5), np.uint8), sigma=5.5)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"op": "laplacian_of_gaussian", "sigma": 0}, "`sigma` must be above 0"),
        ({"op": "hessian_eigenvalues", "sigma": {"z": 1}}, "`sigma` must be above 0"),
        ({"op": "vesselness", "sigmas": []}, "`sigmas` must list"),
        ({"op": "vesselness", "sigmas": [1, -1]}, "must be above 0"),
        ({"op": "vesselness", "sigmas": ["nan"]}, "sigmas"),
        ({"op": "vesselness", "sigmas": [1], "unit": "mm"}, "has no unit"),
        ({"op": "bilateral", "sigma": 1, "range_sigma": 0}, "range_sigma"),
        ({"op": "bilateral", "sigma": 900, "range_sigma": 1}, "may hold at most"),
        ({"op": "anisotropic_diffusion", "time_step": 0.3}, "above 0.25 is unstable"),
        ({"op": "non_local_means", "h": 0}, "'h' must be at least"),
    ],
)
def test_refusals(cpu, step, words):
    assert words in cpu.refusal(step, a=noise(SHAPES[0]))


def test_vesselness_does_not_depend_on_the_background(cpu):
    line = np.zeros((15, 15), np.uint16)
    line[7] = 10
    step = {"op": "vesselness", "sigmas": [4]}
    assert_agrees(cpu.image(step, image=line + 60000), cpu.image(step, image=line))
    assert_agrees(cpu.image(step, image=np.int16(line) - 30000), cpu.image(step, image=line))


@pytest.mark.parametrize("outlier", [-1e8, 1e8])
def test_vesselness_is_unchanged_far_from_an_outlier(cpu, outlier):
    image = noise((40, 40), high=1)
    step = {"op": "vesselness", "sigmas": [2], "gamma": 0.1}
    expected = cpu.image(step, image=image)
    image[0, 0] = outlier
    assert_agrees(cpu.image(step, image=image)[20:], expected[20:])
