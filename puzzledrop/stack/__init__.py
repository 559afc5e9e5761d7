"""Reaching a stack, deployed or served: upload to it, wait for it, and read its results."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
