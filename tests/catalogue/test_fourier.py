"""Transforms, convolution and deconvolution."""

import numpy as np
import pytest
from driver import SHAPES, assert_agrees, noise
from scipy import ndimage as ndi
from scipy import signal
from skimage import restoration

PADDINGS = {
    "nearest": "edge",
    "reflect": "symmetric",
    "mirror": "reflect",
    "wrap": "wrap",
    "constant": "constant",
}
TYPES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split()
# The first takes the direct method and the second the Fourier method.
KERNEL_SHAPES = [(3, 4, 5), (12, 15, 18)]
CONVOLVE = {"op": "convolve"}


def real(values, *images):
    narrow = all(image.dtype == np.float32 or image.itemsize <= 2 for image in images)
    return values.astype(np.float32 if narrow else np.float64)


def parts(spectrum):
    return np.stack([spectrum.real, spectrum.imag])


def convolved(image, kernel, border="nearest"):
    """ndi.convolve, which itself is slow and unreliable for kernels larger than the image."""
    padding = [((n - 1) // 2, n // 2) for n in kernel.shape]
    padded = np.pad(image.astype(float), padding, PADDINGS[border])
    return real(signal.fftconvolve(padded, kernel.astype(float), "valid"), image, kernel)


def check_fft(driver, image):
    expected = real(parts(np.fft.fftn(image.astype(float))), image)
    assert_agrees(driver.image({"op": "fft"}, a=image), expected, 50 * np.finfo(expected.dtype).eps)


@pytest.mark.parametrize(
    "shape",
    [(11, 17, 24), (34, 5, 9), (3, 10, 7), (26, 35), (4,), (56, 84), (2, 1500), (2, 4096)],
)
def test_fft(voxloom, shape):
    check_fft(voxloom, noise(shape, low=-200))


@pytest.mark.parametrize("shape", [(6, 15, 20), (2, 270, 25), (1250, 3), (3, 3125), (3, 2187)])
def test_fft_with_each_pair_of_radices_and_up_to_five_sweeps(voxloom, shape):
    check_fft(voxloom, noise(shape, low=-200))


def test_fft_in_double_precision(voxloom):
    check_fft(voxloom, noise((19, 24), float, low=-200))


def test_fft_of_any_size_and_type(cpu):
    for length in [*range(1, 19), 121, 169, 210, 1009, 9000, 20011]:
        check_fft(cpu, noise((3, length), float, low=-200))
    for dtype in TYPES:
        check_fft(cpu, noise(SHAPES[1], dtype, high=127))


def test_ifft(voxloom):
    spectrum = noise((2, 11, 17, 24), low=-200)
    expected = parts(np.fft.ifftn(spectrum[0] + 1j * spectrum[1])).astype(np.float32)
    assert_agrees(voxloom.image({"op": "ifft", "complex": True}, a=spectrum), expected)
    assert_agrees(voxloom.image({"op": "ifft"}, a=spectrum), expected[0])
    assert_agrees(voxloom.image({"op": "ifft"}, a=spectrum[0]), np.fft.ifftn(spectrum[0]).real)


def test_each_channel_has_a_pair_of_parts(cpu):
    movie = noise((9, 3, 4, 15, 16), float)
    spectra = cpu.image({"op": "fft"}, a=movie, memory="300K")
    assert_agrees(spectra[7, 4:], parts(np.fft.fftn(movie[7, 2])))
    assert_agrees(cpu.image({"op": "ifft"}, a=spectra, memory="300K"), movie)


def test_phase_correlation(voxloom):
    reference = noise((11, 17, 24), low=-200)
    image = np.roll(reference, (2, -3, 5), (0, 1, 2)) + noise(reference.shape, high=50, seed=1)
    actual = voxloom.image({"op": "phase_correlation"}, a=image, b=reference)
    product = np.fft.fftn(image.astype(float)) * np.fft.fftn(reference.astype(float)).conj()
    assert_agrees(actual, np.fft.ifftn(product / abs(product)).real.astype(np.float32))
    assert np.unravel_index(actual.argmax(), actual.shape) == (2, 14, 5)


def test_phase_correlation_of_zeros(cpu):
    zeros = np.zeros(SHAPES[0], np.float32)
    assert_agrees(cpu.image({"op": "phase_correlation"}, a=zeros, b=zeros), zeros)


@pytest.mark.parametrize("shape", KERNEL_SHAPES)
def test_convolve(voxloom, shape):
    image, kernel = noise((21, 26, 43)), noise(shape, low=-200, seed=1)
    expected = ndi.convolve(image, kernel, mode="nearest")
    assert_agrees(voxloom.image(CONVOLVE, a=image, b=kernel), expected)


@pytest.mark.parametrize(
    ("size", "shape"),
    [
        ((43, 9, 12), (15, 9, 11)),
        ((30, 9, 12), (16, 9, 11)),
        ((5, 3000), (3, 301)),
        ((900,), (400,)),
    ],
)
def test_convolve_by_fourier_in_each_layout(voxloom, size, shape):
    image, kernel = noise(size), noise(shape, low=-200, seed=1)
    assert_agrees(voxloom.image(CONVOLVE, a=image, b=kernel), convolved(image, kernel))


@pytest.mark.parametrize("shape", KERNEL_SHAPES)
def test_a_nan_stays_under_the_kernel(voxloom, shape):
    image, kernel = noise((21, 26, 43)), noise(shape, low=-200, seed=1)
    image[3, 20, 30] = np.nan
    kernel[:2, :2] = 0
    expected = ndi.convolve(image, kernel, mode="nearest")
    assert_agrees(voxloom.image(CONVOLVE, a=image, b=kernel), expected)


@pytest.mark.parametrize("shape", KERNEL_SHAPES)
@pytest.mark.parametrize("border", PADDINGS)
def test_convolve_under_each_border(cpu, shape, border):
    kernel = noise(shape, low=-200, seed=1)
    for image in [noise((41, 56, 63), np.uint8), noise((1, 2, 3), float)]:
        actual = cpu.image({**CONVOLVE, "border": border}, a=image, b=kernel, memory="900K")
        assert_agrees(actual, convolved(image, kernel, border))


def test_convolve_in_each_type(cpu):
    for dtype in TYPES:
        image, kernel = noise(SHAPES[0], dtype, high=127), noise((3, 2), dtype, high=127, seed=1)
        assert_agrees(cpu.image(CONVOLVE, a=image, b=kernel), convolved(image, kernel))


def test_a_kernel_for_each_channel_or_for_each_plane(cpu):
    movie, kernels = noise((2, 3, 4, 9, 11)), noise((3, 2, 3, 3), seed=1)
    assert_agrees(cpu.image(CONVOLVE, a=movie, b=kernels)[1, 2], convolved(movie[1, 2], kernels[2]))
    flat = kernels[0, 0]
    assert_agrees(cpu.image(CONVOLVE, a=movie, b=flat)[1, 2, 3], convolved(movie[1, 2, 3], flat))


@pytest.mark.parametrize("shape", [(3, 3, 5), (11, 15, 17), (21, 11, 13)])
def test_richardson_lucy(voxloom, shape):
    image, psf = noise((22, 26, 44)), noise(shape, seed=1) ** 4
    step = {"op": "richardson_lucy", "iterations": 4, "border": "constant"}
    expected = restoration.richardson_lucy(image.astype(float), psf, 4, clip=False)
    assert_agrees(voxloom.image(step, a=image, b=psf), expected.astype(np.float32))


def gaussian_psf(length, sigma):
    line = signal.windows.gaussian(length, sigma)
    return np.outer(line, line).astype(np.float32)


def test_richardson_lucy_sharpens_without_ringing(cpu):
    truth = np.full((90, 110), 100, np.float32)
    truth[45, 50] = 20000
    psf = gaussian_psf(31, 2)
    image = convolved(truth, psf / psf.sum())
    result = cpu.image({"op": "richardson_lucy", "iterations": 30}, a=image, b=psf)
    assert result[45, 50] > 3 * image[45, 50]
    assert result.sum() == pytest.approx(truth.sum(), rel=1e-3)
    assert np.abs(result[:10] - 100).max() < 0.1


@pytest.mark.parametrize("length", [5, 31])
def test_richardson_lucy_is_finite_on_zeros(cpu, length):
    step = {"op": "richardson_lucy", "iterations": 20}
    image = np.zeros((90, 110), np.int16)
    assert not cpu.image(step, a=image, b=gaussian_psf(length, 1)).any()
    image[40:44, 50:54], image[20, 20], image[70, 80] = 30000, 1, -5
    result = cpu.image(step, a=image, b=gaussian_psf(length, 1))
    assert result.min() == 0 and result.sum() == pytest.approx(16 * 30000, rel=1e-3)


def test_richardson_lucy_in_tiles_with_a_psf_for_each_channel(cpu):
    image, psfs = noise((2, 21, 47, 59), np.int32), noise((2, 3, 4, 5), np.uint8, seed=1)
    step = {"op": "richardson_lucy", "iterations": 3}
    together = cpu.image(step, a=image, b=psfs, memory="600K")
    assert_agrees(together[1], cpu.image(step, a=image[1], b=psfs[1]))


def test_a_refusal_says_what_takes_the_rest_of_the_memory(cpu):
    inputs = {"a": noise((30, 41, 52)), "b": noise((9, 21, 23))}
    outcome = cpu.attempt("run", CONVOLVE, "no.npy", inputs, ["--memory", "700K", "--threads", "2"])
    assert outcome.returncode != 0 and "700.0 KiB, of which other values take" in outcome.stderr


def test_refusals(cpu):
    assert "image lacks" in cpu.refusal(CONVOLVE, a=noise((5, 5)), b=noise((3, 3, 3)))
    assert "length 1 or" in cpu.refusal(CONVOLVE, a=noise((2, 3, 5, 5)), b=noise((3, 1, 3, 3)))
    assert "3 channels" in cpu.refusal({"op": "ifft"}, a=noise((3, 2, 5, 5)))
    step = {"op": "richardson_lucy", "iterations": 1}
    outcome = cpu.attempt("run", step, "no.npy", {"a": noise((5, 5)), "b": np.zeros((3, 3))}, [])
    assert outcome.returncode != 0 and "add up to 0" in outcome.stderr
