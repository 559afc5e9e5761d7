import click

from puzzledrop.cli import main
from tests.release.test_commands import FLAG


def defaults_of(name):
    """Gives the default of each of the command's options, as the releases' files record it."""
    found = {}
    for parameter in main.get_command(click.Context(main), name).params:
        info = parameter.to_info_dict()
        default = info["default"] or (FLAG if info.get("is_flag") else None)
        found |= dict.fromkeys(info["opts"], "required" if info["required"] else default)
    return found
