import subprocess
import sys

import pytest

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "sklearn", "IPython", "pandas"]))
import maxent_sym as ms
"""


def without_extras(program):
    command = [sys.executable, "-c", WITHOUT_EXTRAS + program]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


def test_help_and_a_star_import_need_no_extra():
    done = without_extras(
        "from maxent_sym import *; help(ms); print(solve(example('berger')).status)"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "check_file(" in done.stdout
    assert done.stdout.endswith("optimal\n")


@pytest.mark.parametrize(
    ("name", "command"),
    [("plots", "pip install matplotlib"), ("MaxEntClassifier", "pip install scikit-learn")],
)
def test_a_missing_extra_names_its_install_command(name, command):
    assert command in without_extras(f"ms.{name}").stderr.splitlines()[-1]
