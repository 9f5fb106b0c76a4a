"""Short ways to generate answers from the mock endpoint."""

from evaluation.generation.missing_answers import find_missing
from evaluation.generation.purposes.answers import Run
from evaluation.models import Study
from tests.support.studies import design, load

KEY = "sk-test-0123456789"


def prepare(endpoint, extra="", *, units=1, systems="a", key='key_env = "TEST_KEY"'):
    design("".join(f'[systems.{s}]\nbase_url = "{endpoint.url}"\n{key}\n' for s in systems) + extra)
    load("units", [{"id": n, "question": f"q{n}"} for n in range(units)])


def generate(concurrency=1, **options):
    study = Study.objects.get()
    run = Run(study, find_missing(study, **options).requests, concurrency=concurrency)
    run.finish()
    return run.tallies


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}
