"""Archives made of bytes and links."""

import io
import stat
import tarfile
import zipfile
from functools import partial


class Link(str):
    pass


class HardLink(str):
    pass


def as_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            if isinstance(content, Link):
                info.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def as_tar(files, mode="w", **options):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode, **options) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
            else:
                info.type = tarfile.SYMTYPE if isinstance(content, Link) else tarfile.LNKTYPE
                info.linkname = content
                archive.addfile(info)
    return packed.getvalue()


PACKERS = {"zip": as_zip, "tar": as_tar, "tar.gz": partial(as_tar, mode="w:gz", compresslevel=1)}
