from .disk import path_as_text as path_as_text
from .disk import unreadable_file as unreadable_file
from .inputs import Inputs as Inputs
from .inputs import gather_inputs as gather_inputs
from .lookup import find_file as find_file
from .process_pool import solve_all as solve_all
