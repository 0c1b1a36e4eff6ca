import re
import subprocess
from pathlib import Path

import pytest
from office import environment, table

GUIDE = Path(__file__).parents[2] / "docs" / "instructors.md"


@pytest.mark.full
def test_the_guides_commands_run_in_order(tmp_path):
    script = "\n".join(re.findall(r"```sh\n(.*?)```", GUIDE.read_text(), re.DOTALL))
    ran = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=environment(), capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    _, ada, ben, cy = table(tmp_path / "course" / "grades" / "totals.csv")
    assert float(ada[2]) > 10 and ben[2] == "1.0727"  # 1 point of 55, scaled up to 59
    assert float(cy[2]) == round(0.9 * float(ada[2]), 4)
