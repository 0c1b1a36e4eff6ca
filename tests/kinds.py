"""The assignment that docs/kinds.md sets, made by following that page."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs/kinds.md").read_text(encoding="utf-8")
_BLOCK = re.compile(
    r"(?:(Append to|Save as|Set this in)\s`(\S+)`:\n\n```\w+|```sh)\n(.*?)```", re.DOTALL
)
RIGHT = {
    "MeanModel": "self.constant_ = sum(y) / len(y); return self",
    "vc_dimension": "1 + 1",
    "larger_k": "'bias'",
    "plot_radius": "plt.loglog(sizes, sizes**-0.5, 'o'); plt.xlabel('n'); plt.ylabel('r')",
    "mean_prices": "return sales.pivot_table('price', 'street').price",
    "predict_prices": "return mean_prices(pd.read_csv('data/sales.csv')).loc[streets]",
}


def set_assignment(folder, skipping=()):
    """Return the course's folder, and all that the commands printed."""
    said = ""
    for verb, target, text in _BLOCK.findall(PAGE):
        if target:
            _edit(folder / target, verb, text)
            continue
        for program, *arguments in map(shlex.split, text.splitlines()):
            if program == "cd":
                folder /= arguments[0]
                continue
            if arguments[0] in skipping:
                continue
            command = [Path(sys.executable).with_name(program), *arguments]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            said += done.stdout + done.stderr
            assert done.returncode == 0, said
    return folder, said


def _edit(path, verb, text):
    path.parent.mkdir(exist_ok=True)
    if verb == "Append to":
        text = f"{path.read_text()}\n{text}"
    elif verb == "Set this in":
        text = re.sub(rf"(?m)^{text.split()[0]} =.*\n", text, path.read_text())
    path.write_text(text)


def fill(source, answers):
    """Put answers into a stub or one of its cells, whichever tool released it."""
    for name, answer in answers.items():
        blank = rf"(?s)((?:class|def) {name}\b.*?)raise NotImplementedError[^\n]*"
        blank += rf"|(?m:^({name} = )\.\.\.)"
        source = re.sub(blank, lambda found, a=answer: (found[1] or found[2]) + a, source, count=1)
    return source


def split_in_two(root):
    """Make the miniature course's assignment into the notebooks `shapes` and `dice`."""
    folder = root / "solutions/mini"
    source = (folder / "mini.py").read_text()
    middle = source.index("# %% [markdown]", source.index("def area"))
    (folder / "shapes.py").write_text(source[:middle])
    (folder / "dice.py").write_text(f"# %%\nimport numpy as np\n\n{source[middle:]}")
    (folder / "mini.py").unlink()
    manifest = folder / "assignment.toml"
    manifest.write_text(f'notebooks = ["shapes", "dice"]\n{manifest.read_text()}')
    return root
