"""Does Lambda's part: it runs the template's functions, and feeds the solver from the queue."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
