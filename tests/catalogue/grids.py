"""SimpleITK images on oblique, anisotropic grids."""

import numpy as np
import SimpleITK as sitk
from driver import assert_agrees


def oblique(array, turn=(0.3, -0.2, 0.5), spacing=(0.7, 1.1, 1.9), origin=(-7.3, 4.1, 2.6)):
    image = sitk.GetImageFromArray(array, isVector=False)
    rank = image.GetDimension()
    rotation = (
        sitk.Euler3DTransform((0, 0, 0), *turn)
        if rank == 3
        else sitk.Euler2DTransform((0, 0), turn[2])
    )
    image.SetDirection(rotation.GetMatrix())
    image.SetSpacing(spacing[:rank])
    image.SetOrigin(origin[:rank])
    return image


def saved(driver, name, image):
    path = driver.folder / f"{name}.mha"
    sitk.WriteImage(image, path)
    return path


def assert_same_image(path, expected, tolerance=None):
    actual = sitk.ReadImage(path)
    assert_agrees(sitk.GetArrayFromImage(actual), sitk.GetArrayFromImage(expected), tolerance)
    for getter in (sitk.Image.GetSpacing, sitk.Image.GetOrigin, sitk.Image.GetDirection):
        np.testing.assert_allclose(getter(actual), getter(expected), rtol=0, atol=1e-9)
