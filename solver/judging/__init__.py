"""One batch to its verdicts. A cold start for loose files loads only `uploads`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
