from .commands import check_command as check_command
from .commands import generate_command as generate_command
from .generated import GeneratedCase as GeneratedCase
from .generated import hard_cases as hard_cases
from .generated import random_case as random_case
