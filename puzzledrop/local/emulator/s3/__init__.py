"""Makes moto's S3 act as the real one does, and keeps it quick and small."""

from puzzledrop.local.emulator.s3.patches import patched_s3
from puzzledrop.local.emulator.s3.replies import refuse_bad_requests

__all__ = ["patched_s3", "refuse_bad_requests"]
