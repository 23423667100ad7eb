"""NRRD and MetaImage headers for bytes."""

# A plane of 3.6 GB.
SIDE = 60_000


def nrrd(encoding, more="", sizes=f"{SIDE} {SIDE}"):
    fields = f"type: uchar\ndimension: {len(sizes.split())}\nsizes: {sizes}\nencoding: {encoding}"
    return f"NRRD0005\n{fields}\n{more}\n".encode()


def metaimage(more="", sizes=f"{SIDE} {SIDE}", file="LOCAL"):
    fields = f"NDims = 2\nDimSize = {sizes}\nElementType = MET_UCHAR\n{more}"
    return f"ObjectType = Image\n{fields}ElementDataFile = {file}\n".encode()
