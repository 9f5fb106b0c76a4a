"""The real settings, in a folder of their own."""

import atexit
import os
import shutil
import tempfile

os.environ["NUNCHI_HOME"] = tempfile.mkdtemp(prefix="nunchi-tests-")
os.environ.pop("NUNCHI_URL", None)
atexit.register(shutil.rmtree, os.environ["NUNCHI_HOME"], ignore_errors=True)

from annotate.settings import *  # noqa: F403
from annotate.settings import DATABASES, NUNCHI_HOME

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # On disk, so that threads and other processes share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": str(NUNCHI_HOME / "nunchi.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
# The real key is read from the database now and then, which would upset counts of queries.
# Servers and commands that a test starts use the real one.
SECRET_KEY = "only for requests that the test's own process serves"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
