"""An add-on for people who write their own solution: generated cases, `generate` and `check`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
