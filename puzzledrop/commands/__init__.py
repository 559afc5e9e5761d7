"""The core's commands, and the parts from which an add-on builds its own.

A command reads its options, calls a folder below, and hands it the terminal.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
