"""An add-on for teaching: the drop page, links, rosters and exercises, with their commands.

The modules beside this file hold what is stored, which the page and the commands share.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
