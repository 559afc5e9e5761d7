"""The stack on this machine, set up from the template, for `serve`, `submit` and the tests."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
