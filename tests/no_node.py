"""Hide this machine's Node from a build. Run as a script, it does so for the command given."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAMS = ("node", "nodejs", "npm", "npx", "corepack", "esbuild")


def without_node(scratch):
    """Return the environment, with a PATH that has every program but Node's."""
    variables = dict(os.environ)
    if npm := shutil.which("npm"):  # Its settings may be the only way to the registry.
        settings = subprocess.check_output([npm, "config", "get", "globalconfig"], text=True)
        variables["npm_config_globalconfig"] = settings.strip()
    folders = [Path(each).absolute() for each in os.get_exec_path()]
    kept = [_others_in(folder, Path(scratch, str(n))) for n, folder in enumerate(folders)]
    variables["PATH"] = os.pathsep.join(map(str, kept))
    assert not any(shutil.which(name, path=variables["PATH"]) for name in PROGRAMS)
    return variables


def _others_in(folder, stand_in):
    if not any((folder / name).exists() for name in PROGRAMS):
        return folder
    stand_in.mkdir(parents=True)
    for program in folder.iterdir():
        if program.name not in PROGRAMS:
            (stand_in / program.name).symlink_to(program)
    return stand_in


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(subprocess.call(sys.argv[1:], env=without_node(scratch)))
