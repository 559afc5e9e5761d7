"""Archives as other tools write them, which Python's own writers cannot make."""

import io
import struct
import tarfile
import zlib


def raw_zip(members, front=b"", flags=0):
    """As Windows writes one: each name in raw bytes. A member may have an extra field too."""
    body, directory = front, b""
    for name, data, *extra in members:
        extra, sizes = b"".join(extra), (zlib.crc32(data), len(data), len(data))
        fields = struct.pack("<5H3I2H", 20, flags, 0, 0, 33, *sizes, len(name), len(extra))
        place = struct.pack("<3H2I", 0, 0, 0, 32, len(body))
        directory += b"PK\1\2\x14\0" + fields + place + name + extra
        body += b"PK\3\4" + fields + name + extra + data
    counts = (0, 0, len(members), len(members), len(directory), len(body), 0)
    return body + directory + b"PK\5\6" + struct.pack("<4H2IH", *counts)


def unicode_path(raw, name):
    field = b"\1" + struct.pack("<I", zlib.crc32(raw)) + name.encode()
    return struct.pack("<2H", 0x7075, len(field)) + field


def raw_tar(members, mode="w", tar_format=tarfile.GNU_FORMAT, pax=None):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode, format=tar_format, encoding="utf-8") as tar:
        for name, data in members:
            info = tarfile.TarInfo(name.decode(errors="surrogateescape"))
            info.size, info.pax_headers = len(data), pax or {}
            tar.addfile(info, io.BytesIO(data))
    return packed.getvalue()


def as_v7(tar):
    """The format from before `ustar`, for a tar of two small files."""
    tar = bytearray(tar)
    for at in (0, 1024):
        tar[at + 257 : at + 512] = bytes(255)
        tar[at + 148 : at + 156] = b" " * 8
        tar[at + 148 : at + 156] = b"%06o\0 " % sum(tar[at : at + 512])
    return bytes(tar)
