"""How uploads and results lie in the buckets. The functions and the client share this."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
