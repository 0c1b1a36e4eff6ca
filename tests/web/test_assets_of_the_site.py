"""Scripts, style sheets and fonts travel small, and a browser never keeps an old one."""

import gzip
import os

import pytest
from flask import Flask, url_for

from autograder.web import assets, entrance

SCRIPT = b"console.log('a line that repeats');\n" * 100


@pytest.fixture
def built(tmp_path, monkeypatch):
    folder = tmp_path / "built"
    (folder / "fonts").mkdir(parents=True)
    (folder / "editor.js").write_bytes(SCRIPT)
    (folder / "fonts/Main-ABCD1234.woff2").write_bytes(b"wOF2")
    (folder / "notes.txt").write_text("Not an asset.")
    (tmp_path / "outside.js").write_text("secret")
    monkeypatch.setattr(assets, "BUILT", folder)
    monkeypatch.setattr(assets, "_FOLDERS", (folder,))
    assets._listing.cache_clear()
    yield folder
    assets._listing.cache_clear()


@pytest.fixture
def app(built):
    app = Flask(__name__, static_folder=None)
    app.register_blueprint(entrance.routes)
    return app


def address(app):
    with app.test_request_context():
        return url_for("entrance.asset", name="editor", kind="js")


def upgrade(built):
    (built / "editor.js").write_bytes(b"newer")
    os.utime(built / "editor.js", (0, 0))


def test_a_script_is_compressed_for_a_browser_that_can_read_that(app):
    response = app.test_client().get(address(app), headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(response.data) == SCRIPT
    assert (response.content_encoding, response.headers["Vary"]) == ("gzip", "Accept-Encoding")


@pytest.mark.parametrize("accepted", ["identity", "gzip;q=0"])
def test_another_client_gets_it_as_it_is(app, accepted):
    response = app.test_client().get(address(app), headers={"Accept-Encoding": accepted})
    assert (response.data, response.mimetype) == (SCRIPT, "text/javascript")


def test_the_address_in_a_page_is_kept_for_good(app):
    assert app.test_client().get(address(app)).cache_control.immutable


def test_an_upgrade_changes_that_address(app, built):
    before = address(app)
    upgrade(built)
    assert address(app) != before
    assert app.test_client().get(address(app)).data == b"newer"


@pytest.mark.parametrize("query", ["", "?v=0123456789abcdef"])
def test_any_other_address_is_asked_for_again_each_time(app, query):
    control = app.test_client().get(f"/assets/editor.js{query}").cache_control
    assert (control.no_cache, control.max_age) == (True, None)


def test_asking_again_costs_nothing_until_the_script_changes(app, built):
    client = app.test_client()
    known = {"If-None-Match": client.get("/assets/editor.js").headers["ETag"]}
    assert client.get("/assets/editor.js", headers=known).status_code == 304
    upgrade(built)
    assert client.get("/assets/editor.js", headers=known).data == b"newer"


def test_a_font_is_served_as_one(app):
    response = app.test_client().get("/assets/fonts/Main-ABCD1234.woff2")
    assert (response.data, response.mimetype) == (b"wOF2", "font/woff2")


@pytest.mark.parametrize("name", ["notes.txt", "../outside.js", "..%2foutside.js", "a%00.js"])
def test_nothing_else_is_served(app, name):
    assert app.test_client().get(f"/assets/{name}").status_code == 404


def test_a_site_that_is_not_built_says_how_to_build_it(built, empty):
    said = empty.run("serve", "--port", "0", status=1)
    assert "scripts are not built" in said
    assert "make browser" in said
