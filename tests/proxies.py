"""Real nginx and Caddy on loopback, with the settings that docs/hosting.md gives."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest
from serving import Server, Visitor, wait_for

PAGE = (Path(__file__).parents[1] / "docs/hosting.md").read_text(encoding="utf-8")
NAME = "localhost"


def documented(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class SocketServer(Server):
    def _listening_port(self):
        return 0


class Proxy:
    """A proxy for the site at `url`. `sign_on` is the port of a service that says who is who."""

    program = ""

    def __init__(self, path="", sign_on=None):
        self._program = shutil.which(self.program, path=f"{os.environ['PATH']}:/usr/sbin")
        if not self._program:
            pytest.skip(f"{self.program} is not installed.")
        self.folder = Path(tempfile.mkdtemp(prefix="proxy-"))  # A socket's path must be short.
        self.port = free_port()
        self.path = path
        self.url = f"https://{NAME}:{self.port}{path}"
        self.sign_on = sign_on
        certify = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
            f"-subj /CN={NAME} -addext subjectAltName=DNS:{NAME} "
            "-keyout privkey.pem -out fullchain.pem"
        )
        subprocess.run(certify.split(), cwd=self.folder, check=True, capture_output=True)

    def here(self, text):
        """Put this machine's names, ports and paths into a part of the page."""
        for theirs, ours in {
            "/theory": self.path,
            "https://learning.example.edu": f"https://{NAME}:{self.port}",
            "learning.example.edu {": f"{NAME}:{self.port} {{",
            "learning.example.edu": NAME,
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "127.0.0.1:4180": f"127.0.0.1:{self.sign_on}",
            "/etc/ssl/learning": self.folder,
            "/var/log/nginx": self.folder,
            "/run/ltgrade": self.folder,
        }.items():
            text = text.replace(theirs, str(ours))
        return text

    def serve(self, folder, environment=None):
        """Start the site in `folder`, with the page's own command."""
        plain, signed_on = re.findall(r"(?m)^    ltgrade serve (--socket .*)", PAGE)
        options = shlex.split(self.here(signed_on if self.sign_on else plain))
        return SocketServer(folder, *options, "--jobs", "1", environment=environment)

    def visitor(self):
        visitor = Visitor(self.url)
        visitor.session.verify = str(self.folder / "fullchain.pem")
        return visitor

    @property
    def logs(self):
        return "".join(path.read_text() for path in sorted(self.folder.glob("*.log")))

    def __enter__(self):
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        self._environment = homes
        with (self.folder / "output.log").open("w") as output:
            self.process = subprocess.Popen(
                [self._program, *self._arguments()], env=homes, stdout=output, stderr=output
            )
        try:
            wait_for(lambda: self.process.poll() is not None or self._addresses(), 60)
            assert self.process.poll() is None, self.logs
            assert self._addresses() == {("127.0.0.1", self.port)}
        except BaseException:
            self.__exit__()
            raise
        return self

    def _addresses(self):
        connections = psutil.Process(self.process.pid).net_connections("tcp")
        return {tuple(each.laddr) for each in connections if each.status == "LISTEN"}

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.wait(30)
        shutil.rmtree(self.folder)


class Nginx(Proxy):
    program = "nginx"

    def _arguments(self):
        site, limits, sign_on = documented("nginx")
        if self.sign_on:
            site = site.replace("    location", f"{sign_on}    location", 1)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {self.folder}/{kind};\n" for kind in kinds)
        # This stands for Debian's nginx.conf, as one process that stays in its own folder.
        (main := self.folder / "nginx.conf").write_text(
            f"daemon off;\nmaster_process off;\npid {self.folder}/pid;\n"
            f"user {psutil.Process().username()};\nerror_log {self.folder}/error.log;\n{limits}"
            f"http {{\naccess_log {self.folder}/access.log;\n{temporary}{self.here(site)}}}\n"
        )
        return ["-e", "stderr", "-p", self.folder, "-c", main]


class Caddy(Proxy):
    program = "caddy"
    # These keep it on loopback, and from ACME, port 80, OCSP and the system's trust store.
    FENCES = "default_bind 127.0.0.1\nauto_https off\nocsp_stapling off\nskip_install_trust\n"

    def _arguments(self):
        whole, sign_on = documented("caddyfile")
        if self.sign_on:
            whole = whole.replace("    reverse_proxy", f"{sign_on}    reverse_proxy")
        (file := self.folder / "Caddyfile").write_text(
            self.here(whole).replace("{\n", "{\n" + self.FENCES, 1)
        )
        adapt = [self._program, "adapt", "--config", file]
        adapted = subprocess.run(adapt, env=self._environment, capture_output=True, text=True)
        assert adapted.returncode == 0, adapted.stderr
        settings = json.loads(adapted.stdout)
        (server,) = settings["apps"]["http"]["servers"].values()
        assert settings["admin"]["disabled"]
        assert server["automatic_https"]["disable"]
        assert server["listen"] == [f"127.0.0.1:{self.port}"]
        return ["run", "--config", file]
