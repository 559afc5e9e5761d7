from .data_folder import Holdings as Holdings
from .data_folder import open_data_folder as open_data_folder
from .locations import DataLocation as DataLocation
from .locations import choose_data_location as choose_data_location
from .periodic_checks import checking_expiry_and_room as checking_expiry_and_room
