"""The first cell of a handout's notebook, which is no student's own code."""

from ..student.colab import set_up_cell

# Students may still have a handout that was released before an upgrade.
_RELEASE_2 = """\
# Run this cell first. In Colab, it asks you for the rest of the handout.
def _fetch_handout():
    import os
    import pathlib
    import sys
    import zipfile

    from IPython.core.error import UsageError

    def unzipped():
        notebooks = pathlib.Path("handout").resolve().rglob("{stem}.ipynb")
        return [each.parent for each in notebooks if each.with_name("lt.py").exists()]

    if not unzipped():
        try:
            import google.colab.files
        except ImportError:
            raise UsageError("Unzip the whole handout, and open its notebook there.") from None
        print("Choose {name}.zip, the handout as you downloaded it.")
        for upload in filter(zipfile.is_zipfile, google.colab.files.upload()):
            zipfile.ZipFile(upload).extractall("handout")
    if not unzipped():
        raise UsageError("That was not the handout. Run this cell again, and choose its zip.")
    folder = unzipped()[0]
    os.chdir(folder)
    sys.path.append(str(folder))
    print("Ready. Files of your own, such as a PDF to hand in, go into", folder)


try:
    import lt
except ModuleNotFoundError:
    _fetch_handout()
    import lt"""


def set_up_cells(name: str, stem: str) -> list[str]:
    """Return that cell as each release has written it."""
    return [set_up_cell(name, stem), _RELEASE_2.format(name=name, stem=stem)]
