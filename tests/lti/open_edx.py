"""Open edX's own LTI platform, as a program. It runs in an environment of its own, with Django.

Launches, keys, tokens, Deep Linking, the roster and scores are all the package's own code. This
file stands in only for the rest of Open edX: one course, its users and its gradebook.
"""

import json
import sys
from types import SimpleNamespace
from unittest import mock

import django
from django.conf import settings

PORT, TOOL, DATABASE, STUDENTS = int(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4])
ROOT = f"http://localhost:{PORT}"
COURSE = "course-v1:Uni+Theory+2041"
BLOCK = "block-v1:Uni+Theory+2041+type@lti_consumer+block@week1"

settings.configure(
    SECRET_KEY="only for a test",
    ALLOWED_HOSTS=["localhost"],
    ROOT_URLCONF=__name__,
    USE_TZ=True,
    LMS_ROOT_URL=ROOT,
    PLATFORM_NAME="Open edX",
    USAGE_ID_PATTERN=r"(?P<usage_id>[^/]+)",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATABASE}},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "lti_consumer"],
    MIDDLEWARE=["edx_django_utils.cache.middleware.RequestCacheMiddleware", f"{__name__}.anybody"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    STATIC_URL="/static/",
)
django.setup()

from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse, JsonResponse
from django.urls import include, path
from django.utils.html import format_html
from lti_consumer import api, models
from lti_consumer.data import Lti1p3LaunchData
from lti_consumer.plugin import compat, views
from opaque_keys.edx.keys import CourseKey

gradebook = {}
block = SimpleNamespace(
    scope_ids=SimpleNamespace(usage_id=BLOCK),
    display_name="Week 1",
    weight=10,
    has_score=True,
    is_past_due=lambda: False,
    max_score=lambda: 10,
    set_user_module_score=lambda user, share, most, _: gradebook.update({user: share * most}),
)
members = {
    n: {"id": n, "name": f"Student No{n}", "email": f"s{n}@example.edu", "roles": ["student"]}
    for n in range(1, STUDENTS + 1)
}
members[0] = {"id": 0, "name": "Pat Ford", "email": "pat@example.edu", "roles": ["instructor"]}
compat.load_enough_xblock = compat.load_block_as_user = lambda location: block
compat.get_user_from_external_user_id = lambda external: external
compat.user_has_studio_write_access = lambda *_: True
compat.get_course_members = lambda course: {n: dict(each) for n, each in members.items()}
compat.merge_course_forum_roles = lambda *_: None
compat.batch_get_or_create_externalids = lambda users: {
    n: SimpleNamespace(external_user_id=f"external-{n}") for n in members
}
views.get_user_model = mock.Mock()


def anybody(respond):
    def with_a_user(request):
        request.user = None
        return respond(request)

    return with_a_user


def launch_data(number):
    return Lti1p3LaunchData(
        user_id=number,
        external_user_id=f"external-{number}",
        user_role=members[number]["roles"][0],
        config_id=configuration.config_id,
        resource_link_id=BLOCK,
        context_id=COURSE,
        context_title="Learning Theory",
    )


def unit(request, number):
    """The page of the course that has the tool in a frame."""
    if "choose" in request.GET:
        address = api.get_lti_1p3_launch_start_url(launch_data(number), deep_link_launch=True)
    else:
        address = api.get_lti_1p3_content_url(launch_data(number))
    return HttpResponse(format_html('<iframe src="{}" width="700" height="500"></iframe>', address))


def state(request):
    scores = models.LtiAgsScore.objects.values("user_id", "score_given", "score_maximum")
    links = [each.attributes for each in models.LtiDlContentItem.objects.all()]
    return JsonResponse({"gradebook": gradebook, "scores": list(scores), "links": links})


urlpatterns = [
    path("api/", include("lti_consumer.plugin.urls")),
    path("unit/<int:number>", unit),
    path("state", state),
]

call_command("migrate", verbosity=0)
models.CourseAllowPIISharingInLTIFlag.objects.create(
    course_id=CourseKey.from_string(COURSE), enabled=True
)
configuration = models.LtiConfiguration.objects.create(
    version=models.LtiConfiguration.LTI_1P3,
    config_store=models.LtiConfiguration.CONFIG_ON_DB,
    location=BLOCK,
    lti_1p3_passport=models.Lti1p3Passport.objects.create(
        lti_1p3_tool_keyset_url=f"{TOOL}/lti/jwks"
    ),
    lti_1p3_oidc_url=f"{TOOL}/lti/login",
    lti_1p3_launch_url=f"{TOOL}/lti/launch",
    lti_advantage_deep_linking_launch_url=f"{TOOL}/lti/choose",
    lti_advantage_deep_linking_enabled=True,
    lti_advantage_enable_nrps=True,
)
configuration.refresh_from_db()
values = api.get_lti_1p3_launch_info(launch_data(0)) | {"issuer": ROOT}
announce = lambda port: print(json.dumps(values), flush=True)  # noqa: E731
run("127.0.0.1", PORT, get_wsgi_application(), threading=True, on_bind=announce)
