"""Stand-ins for Canvas, Moodle, Brightspace and Blackboard, on loopback.

Each follows its vendor's source or documentation where that differs from the others. None of
them is the vendor's own code.
"""

import html
import json
import logging
import secrets
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from functools import cache
from urllib.parse import urlencode

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, Response, abort, request
from jwt.algorithms import RSAAlgorithm
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
CHOOSING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
SUBMISSION = "https://canvas.instructure.com/lti/submission"
VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER = f"{VOCABULARY}membership#Learner"
INSTRUCTOR = f"{VOCABULARY}membership#Instructor"
ASSISTANT = f"{VOCABULARY}membership/Instructor#TeachingAssistant"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
CONTEXT = "theory-101"


@cache
def key_named(name):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Listener:
    """A WSGI application on a port of its own, which notes every request."""

    def __init__(self, app=None, host="127.0.0.1"):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.requests = []
        self._app = app or Response("{}", mimetype="application/json")
        self._server = make_server("127.0.0.1", 0, self._noting, threaded=True)
        self.address = f"http://{host}:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def _noting(self, environ, start_response):
        self.requests.append(environ["PATH_INFO"])
        return self._app(environ, start_response)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


@dataclass
class User:
    sub: str
    name: str = ""
    email: str = ""
    number: str = ""
    roles: tuple = (LEARNER,)
    username: str = ""
    canvas_id: str = ""
    status: str = "Active"


@dataclass
class Column:
    context: str
    item: dict
    is_published: bool = True
    attempts_allowed: int = 99
    cells: dict = field(default_factory=dict)  # points, by user
    stamps: dict = field(default_factory=dict)
    submissions: list = field(default_factory=list)  # each as (user, time)


class Lms:
    """What the standard alone asks for. Pages are on `localhost`, which is another site."""

    TOKEN_PATH = "/token"
    PAGE = 2
    KEYS_NAME_THEIR_ALGORITHM = True
    HAS_CENTRAL_HOST = False  # whether signing in and tokens are on another host than courses

    def __init__(self, tool, client_id="client-1", deployment="deployment-1"):
        self.tool = tool
        self.client_id = client_id
        self.deployment = deployment
        self.users = {}
        self.courses = {CONTEXT: []}
        self.columns = []
        self.links = []  # what Deep Linking has brought
        self.scores = []  # each that was accepted, in order
        self.registration = None
        self.registration_token = secrets.token_hex(8)
        self.kid = "present"
        self.published_keys = ["past", "present", "future"]
        self.interfere = lambda: None  # It may return the reply to a request for a service.
        self.tokens = {}
        self._launches = {}
        self._used = set()
        app = self._app()
        self.school = Listener(app, "localhost")
        self.central = Listener(app, "localhost") if self.HAS_CENTRAL_HOST else self.school
        self.issuer = self.central.address
        self.token_url = self.central.address + self.TOKEN_PATH
        self.audience = self.token_url

    def close(self):
        for listener in {self.school, self.central}:
            listener.close()

    def enrol(self, sub, name="", context=CONTEXT, **more):
        self.users[sub] = User(sub, name, **more)
        self.courses.setdefault(context, []).append(sub)
        return self.users[sub]

    def add_column(self, assignment="mini", context=CONTEXT, **item):
        item = {"resourceId": assignment, "tag": "ltgrade", "scoreMaximum": 10} | item
        self.columns.append(Column(context, item))
        return self.columns[-1]

    def column_url(self, column):
        number = next(n for n, each in enumerate(self.columns) if each is column)
        return f"{self.school.address}/courses/{column.context}/columns/{number}"

    @property
    def options(self):
        """Those of `ltgrade lms add`."""
        return [
            *("--issuer", self.issuer, "--client-id", self.client_id),
            *("--deployment", self.deployment, "--auth-url", f"{self.central.address}/auth"),
            *("--token-url", self.token_url, "--keys-url", f"{self.central.address}/keys"),
        ]

    # Launches

    def details(self, user):
        given = {"name": user.name, "email": user.email}
        return {name: value for name, value in given.items() if value}

    def claims(self, sub, context=CONTEXT, assignment="mini", choosing=False):
        user = self.users[sub]
        course = f"{self.school.address}/courses/{context}"
        services = {"lineitems": f"{course}/columns"}
        for column in self.columns:
            if (column.context, column.item["resourceId"]) == (context, assignment):
                services["lineitem"] = self.column_url(column)
        claims = self.details(user) | {
            "sub": sub,
            "iss": self.issuer,
            "aud": self.client_id,
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}message_type": "LtiResourceLinkRequest",
            f"{CLAIM}deployment_id": self.deployment,
            f"{CLAIM}target_link_uri": f"{self.tool}/lti/launch",
            f"{CLAIM}resource_link": {"id": f"{context} {assignment}"},
            f"{CLAIM}context": {"id": context, "title": f"The course {context}"},
            f"{CLAIM}roles": list(user.roles),
            f"{CLAIM}lis": {"person_sourcedid": user.number or None},
            f"{CLAIM}custom": self.custom(user) | {"assignment": assignment},
            f"{GRADES}claim/endpoint": services,
            f"{ROSTER}claim/namesroleservice": {"context_memberships_url": f"{course}/members"},
        }
        if choosing:
            services.pop("lineitem", None)
            claims[f"{CLAIM}message_type"] = "LtiDeepLinkingRequest"
            claims[f"{CLAIM}target_link_uri"] = f"{self.tool}/lti/choose"
            claims[f"{CHOOSING}deep_linking_settings"] = {
                "deep_link_return_url": f"{course}/chosen",
                "accept_types": ["ltiResourceLink"],
                "accept_multiple": True,
                "data": "to be sent back",
            }
        return claims

    def custom(self, user):
        """A variable that a platform does not know comes back as it was written."""
        return {"canvas_user_id": "$Canvas.user.id", "username": user.username or "$User.username"}

    def sign(self, claims, key=None, algorithm="RS256"):
        now = int(time.time())
        claims = {
            k: v for k, v in ({"iat": now, "exp": now + 300} | claims).items() if v is not ...
        }
        key = key_named(self.kid) if key is None else key
        return jwt.encode(claims, key, algorithm, headers={"kid": self.kid})

    def login_fields(self, claims):
        hint = secrets.token_hex(8)
        self._launches[hint] = claims
        return {
            "iss": self.issuer,
            "client_id": self.client_id,
            "lti_deployment_id": self.deployment,
            "login_hint": claims["sub"],
            "lti_message_hint": hint,
            "target_link_uri": claims[f"{CLAIM}target_link_uri"],
        }

    def answer(self, query):
        """Return the claims for a request to sign in. Its hint works once, as in Canvas."""
        wanted = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.client_id,
            "redirect_uri": f"{self.tool}/lti/launch",
        }
        assert {name: query[name] for name in wanted} == wanted
        claims = self._launches.pop(query["lti_message_hint"])
        assert query["login_hint"] == claims["sub"]
        return claims | {"nonce": query["nonce"]}

    def page(self, claims, framed):
        """Return the address of a page that opens the tool, for a browser."""
        fields = self.login_fields(claims) | {"framed": "yes" * framed}
        return f"{self.school.address}/page?{urlencode(fields)}"

    # Services

    def from_the_tool(self, token, audience):
        keys = jwt.PyJWKSet.from_dict(requests.get(f"{self.tool}/lti/jwks", timeout=30).json())
        key = keys[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(token, key, ["RS256"], audience=audience, issuer=self.client_id)

    def member(self, user):
        number = {"lis_person_sourcedid": user.number} if user.number else {}
        own = {"user_id": user.sub, "roles": list(user.roles), "status": user.status}
        return own | self.details(user) | number

    def is_graded(self, column, sub):
        return sub in self.courses[column.context] and LEARNER in self.users[sub].roles

    def check_score(self, column, score, stamp):
        """Return the status and the words of any refusal."""
        if not self.is_graded(column, score["userId"]):
            return 403, "This user cannot be graded"
        if score["userId"] in column.stamps and stamp <= column.stamps[score["userId"]]:
            return 409, "The score is not later than the last"

    def points_for(self, column, score):
        if score["gradingProgress"] != "FullyGraded" or "scoreGiven" not in score:
            return None
        return score["scoreGiven"] * column.item["scoreMaximum"] / score["scoreMaximum"]

    def take_score(self, column, score):
        stamp = datetime.fromisoformat(score["timestamp"])
        if refusal := self.check_score(column, score, stamp):
            return {"errors": {"message": refusal[1]}}, refusal[0]
        column.stamps[score["userId"]] = stamp
        column.cells[score["userId"]] = self.points_for(column, score)
        self.scores.append(score)
        return {}

    def configuration(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.central.address}/auth",
            "token_endpoint": self.token_url,
            "jwks_uri": f"{self.central.address}/keys",
            "registration_endpoint": f"{self.central.address}/register",
        }

    def registering(self, invitation):
        """Return the address that an administrator's browser is sent to."""
        query = {"openid_configuration": f"{self.central.address}/configuration"}
        return f"{invitation}&{urlencode(query | {'registration_token': self.registration_token})}"

    def _require(self, scope):
        if (reply := self.interfere()) is not None:
            abort(reply)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        scopes, until = self.tokens.get(token, ("", 0))
        if scope not in scopes.split() or until < time.time():
            abort(401)

    def _column(self, context, number):
        column = self.columns[number]
        return column if column.context == context else abort(404)

    def _app(self):
        app = Flask(__name__)

        @app.get("/page")
        def page():
            fields = request.args.to_dict()
            target = "tool" if fields.pop("framed") else "_self"
            frame = '<iframe name="tool" title="Tool" width="700" height="500"></iframe>'
            listen = "<script>onmessage = (e) => document.title = e.data.subject</script>"
            return listen + frame + _form(f"{self.tool}/lti/login", fields, target)

        @app.get("/auth")
        def auth():
            fields = {"id_token": self.sign(self.answer(request.args))}
            fields |= {
                "state": request.args["state"],
                "lti_storage_target": "post_message_forwarding",
            }
            return _form(request.args["redirect_uri"], fields)

        @app.get("/keys")
        def keys():
            algorithm = {"alg": "RS256"} if self.KEYS_NAME_THEIR_ALGORITHM else {}
            public = {name: key_named(name).public_key() for name in self.published_keys}
            every = (json.loads(RSAAlgorithm.to_jwk(k)) | {"kid": n} for n, k in public.items())
            return {"keys": [key | algorithm for key in every]}

        @app.post(self.TOKEN_PATH)
        def token():
            if (reply := self.interfere()) is not None:
                return reply
            try:
                claims = self.from_the_tool(request.form["client_assertion"], self.audience)
            except (jwt.PyJWTError, KeyError) as error:
                return {"error": "invalid_client", "error_description": str(error)}, 400
            if not isinstance(claims["aud"], str):
                abort(500)
            assert claims["sub"] == self.client_id and claims["jti"] not in self._used
            assert request.form["grant_type"] == "client_credentials"
            self._used.add(claims["jti"])
            self.tokens[new := secrets.token_hex(8)] = request.form["scope"], time.time() + 3600
            return {"access_token": new, "token_type": "Bearer", "expires_in": 3600}

        @app.get("/courses/<context>/members")
        def members(context):
            self._require(f"{ROSTER}scope/contextmembership.readonly")
            everyone = [self.member(self.users[sub]) for sub in self.courses[context]]
            page, link = self._paged(everyone)
            return {"context": {"id": context}, "members": page}, link

        @app.route("/courses/<context>/columns", methods=["GET", "POST"])
        def columns(context):
            self._require(f"{GRADES}scope/lineitem")
            if request.method == "POST":
                column = self.add_column(context=context, **request.get_json())
                return column.item | {"id": self.column_url(column)}, 201
            own = (each for each in self.columns if each.context == context)
            return self._paged([each.item | {"id": self.column_url(each)} for each in own])

        @app.get("/courses/<context>/columns/<int:number>")
        def column(context, number):
            self._require(f"{GRADES}scope/lineitem")
            return self._column(context, number).item

        @app.post("/courses/<context>/columns/<int:number>/scores")
        def scores(context, number):
            self._require(f"{GRADES}scope/score")
            assert request.content_type == "application/vnd.ims.lis.v1.score+json"
            return self.take_score(self._column(context, number), request.get_json())

        @app.post("/courses/<context>/chosen")
        def chosen(context):
            claims = self.from_the_tool(request.form["JWT"], self.issuer)
            assert claims[f"{CLAIM}message_type"] == "LtiDeepLinkingResponse"
            assert claims[f"{CLAIM}deployment_id"] == self.deployment
            assert claims[f"{CHOOSING}data"] == "to be sent back"
            for link in claims[f"{CHOOSING}content_items"]:
                self.links.append(link)
                self.add_column(context=context, **link["lineItem"])
            return "<h1>Added</h1>"

        @app.get("/configuration")
        def configuration():
            return self.configuration()

        @app.post("/register")
        def register():
            if request.headers.get("Authorization") != f"Bearer {self.registration_token}":
                abort(401)
            self.registration = request.get_json()
            return self.registration | {"client_id": self.client_id}

        return app

    def _paged(self, everything):
        start = request.args.get("from", 0, int)
        end = start + self.PAGE
        following = f'<{request.base_url}?from={end}>; rel="next"'
        return everything[start:end], {"Link": following} if everything[end:] else {}


def _form(address, fields, target="_self"):
    inputs = (
        f'<input type="hidden" name="{n}" value="{html.escape(v)}">' for n, v in fields.items()
    )
    form = f'<form method="post" action="{address}" target="{target}">{"".join(inputs)}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"


class Canvas(Lms):
    TOKEN_PATH = "/login/oauth2/token"
    HAS_CENTRAL_HOST = True
    is_anonymous = False

    def details(self, user):
        return {} if self.is_anonymous else super().details(user)

    def custom(self, user):
        return super().custom(user) | ({"canvas_user_id": user.canvas_id} if user.canvas_id else {})

    def claims(self, sub, *more, **named):
        """Its launches have every role that a user has anywhere in the school."""
        claims = super().claims(sub, *more, **named)
        everywhere = (
            f"{VOCABULARY}institution/person#{each}" for each in ("Instructor", "Student")
        )
        claims[f"{CLAIM}roles"] += everywhere
        return claims | ({f"{CLAIM}lis": None} if self.is_anonymous else {})

    def member(self, user):
        member = super().member(user)
        return {k: v for k, v in member.items() if not (self.is_anonymous and k.startswith("lis"))}

    def check_score(self, column, score, stamp):
        sub = score["userId"]
        handed_in = score.get("submission", {}).get("submittedAt")
        is_new = score.get(SUBMISSION, {}).get("new_submission", True)
        if not self.is_graded(column, sub) or TEST_USER in self.users[sub].roles:
            return 422, "User not found in course or is not a student"
        if not column.is_published:
            return 422, "This assignment is still unpublished"
        if stamp < column.stamps.get(sub, stamp):
            return 400, "Provided timestamp is before the last"
        if score.get("scoreGiven", 0) < 0:
            return 422, "ScoreGiven must be greater than or equal to 0"
        soon = datetime.now(timezone.utc) + timedelta(minutes=1)
        if handed_in and datetime.fromisoformat(handed_in) > soon:
            return 400, "Provided submitted_at timestamp is in the future"
        if is_new and [who for who, _ in column.submissions].count(sub) >= column.attempts_allowed:
            return 422, "The maximum number of allowed attempts has been reached"
        if is_new:
            column.submissions.append((sub, handed_in))

    def configuration(self):
        if request.headers.get("Authorization") != f"Bearer {self.registration_token}":
            abort(401)
        elsewhere = {"registration_endpoint": f"{self.school.address}/register"}
        return super().configuration() | elsewhere | {"authorization_server": "localhost"}


class Moodle(Lms):
    TOKEN_PATH = "/mod/lti/token.php"

    def column_url(self, column):
        return f"{super().column_url(column)}?type_id=7"

    def claims(self, sub, *more, **named):
        username = {f"{CLAIM}ext": {"user_username": self.users[sub].username}}
        return super().claims(sub, *more, **named) | username

    def member(self, user):
        """Its roster has the roles' bare names, and an empty string for what a user lacks."""
        roles = [role.rpartition("#")[2] for role in user.roles]
        own = {"roles": roles, "lis_person_sourcedid": user.number}
        return super().member(user) | own | {"ext_user_username": user.username}

    def check_score(self, column, score, stamp):
        sub = score["userId"]
        if request and request.args.get("type_id") != "7":
            return 403, "No such tool"
        if not self.is_graded(column, sub):
            return 400, "Incorrect score received"
        if sub in column.stamps and int(column.stamps[sub].timestamp()) >= int(stamp.timestamp()):
            return 409, "Refusing score with an earlier timestamp"


class Brightspace(Lms):
    HAS_CENTRAL_HOST = True
    KEYS_NAME_THEIR_ALGORITHM = False

    def __init__(self, *more, **named):
        super().__init__(*more, **named)
        self.issuer = self.school.address
        self.audience = "https://api.brightspace.com/auth/token"

    @property
    def options(self):
        return [*super().options, "--audience", self.audience]

    def details(self, user):
        return {"name": user.name, "email": user.email}

    def custom(self, user):
        return super().custom(user) | {"username": user.username or "$User.Id"}

    def points_for(self, column, score):
        points = super().points_for(column, score)
        return points and min(points, column.item["scoreMaximum"])

    def configuration(self):
        return super().configuration() | {"authorization_server": self.audience}


class Blackboard(Lms):
    TOKEN_PATH = "/api/v1/gateway/oauth2/jwttoken"
    HAS_CENTRAL_HOST = True

    def registering(self, invitation):
        """Its token for registering is in the address that its configuration gives."""
        return super().registering(invitation).rpartition("&")[0]

    def configuration(self):
        address = f"{self.central.address}/register-by-address?token={self.registration_token}"
        return super().configuration() | {"registration_endpoint": address}

    def _app(self):
        app = super()._app()

        @app.post("/register-by-address")
        def register_by_address():
            assert request.args["token"] == self.registration_token
            self.registration = request.get_json()
            return {"client_id": self.client_id}

        return app


VENDORS = (Canvas, Moodle, Brightspace, Blackboard)
