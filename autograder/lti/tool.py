"""The addresses that an LMS is given."""

from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Tool:
    """The site, as an LMS knows it."""

    address: str
    title: str

    @property
    def domain(self) -> str:
        return urlsplit(self.address).netloc

    @property
    def login_url(self) -> str:
        return f"{self.address}/lti/login"

    @property
    def launch_url(self) -> str:
        return f"{self.address}/lti/launch"

    @property
    def choosing_url(self) -> str:
        """Return the target for Deep Linking, by which a login is known to belong in its frame."""
        return f"{self.address}/lti/choose"

    @property
    def keys_url(self) -> str:
        return f"{self.address}/lti/jwks"

    def invitation_url(self, token: str) -> str:
        return f"{self.address}/lti/register?invitation={token}"

    @property
    def values(self) -> dict[str, str]:
        """Return what an administrator copies by hand, under the names that LMSs have for it."""
        return {
            "Domain": self.domain,
            "Login URL": self.login_url,
            "Launch URL, target link URI and redirect URI": self.launch_url,
            "Deep Linking or content selection URL": self.choosing_url,
            "Public keyset (JWKS) URL": self.keys_url,
        }
