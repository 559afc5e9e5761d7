"""Lints the template after the SAM transform.

Before it, cfn-lint passes a circular template and too short a visibility timeout.
"""

import json
import sys
from typing import Any

from cfnlint import api

from infra.sam_transform import transformed
from puzzledrop.local import load_template


def findings(sam_template: dict[str, Any]) -> list[str]:
    matches = api.lint(json.dumps(transformed(sam_template), indent=1))
    return [f"{match.rule.id} {match.message}" for match in matches]


if __name__ == "__main__":
    sys.exit("\n".join(findings(load_template())) or None)
