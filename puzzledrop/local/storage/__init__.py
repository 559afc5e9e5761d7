"""Keeps the emulator's objects in a data folder, so that they outlast `serve`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
