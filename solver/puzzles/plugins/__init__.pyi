from .entry_points import EntryPoint as EntryPoint
from .entry_points import Failure as Failure
from .entry_points import find_entry_points as find_entry_points
from .guarding import guarded as guarded
from .isolation import NoTimeLeft as NoTimeLeft
from .isolation import isolated as isolated
from .validation import fault_in as fault_in
from .validation import fault_in_pattern as fault_in_pattern
