"""Short ways to generate answers from the mock endpoint."""

from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.runner import Runner
from evaluation.models import Study, Unit
from tests.support.studies import design, load

KEY = "sk-test-0123456789"


def prepare(endpoint, extra="", *, units=1, systems="a", key='key_env = "TEST_KEY"'):
    design("".join(f'[systems.{s}]\nbase_url = "{endpoint.url}"\n{key}\n' for s in systems) + extra)
    load("units", [{"id": n, "question": f"q{n}"} for n in range(units)])


def add_answered_system(endpoint):
    """Add one that lacks nothing. A run of all systems then has the calls of a run of the rest."""
    design(f'[systems.b]\nbase_url = "{endpoint.url}"')
    load("answers", [{"unit": unit.key, "system": "b", "text": "x"} for unit in Unit.objects.all()])


def generate(concurrency=1, **options):
    study = Study.objects.get()
    run = Runner(AnswerPurpose(study, **options), concurrency=concurrency)
    run.finish()
    return run.tallies


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}
