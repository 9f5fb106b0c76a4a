"""The content security policy, in a browser."""

from playwright.sync_api import expect

from annotate.hosting.server import site_address
from annotate.sample import sample_study
from evaluation.reports.report import build_report
from tests.support.crowd import make_survey, public_path
from tests.support.desk import link_for
from tests.support.studies import design, load


def test_tables_and_formulas_pass_and_injected_markup_is_stopped(visit, endpoint):
    design("")
    text = "| a | b |\n|--:|:-:|\n| 1 | 2 |\n\n$$\\color{red} \\frac{1}{2} \\quad x$$ and $y^2$"
    load("answers", [{"unit": 1, "question": "q", "system": "a", "text": text}])
    page = visit(link_for("kim"))
    expect(page.locator(".texts table")).to_be_visible()
    expect(page.locator(".texts math").first).to_be_visible()
    assert visit.errors == []

    markup = f"<img src='{endpoint.url}' onerror='document.title = 1'><p style='color: red'>"
    page.evaluate("markup => document.body.insertAdjacentHTML('beforeend', markup)", markup)
    for directive in ("img-src", "script-src", "style-src"):
        while not any(directive in str(error) for error in visit.errors):
            page.wait_for_event("console")
    assert page.title() != "1"
    visit.errors.clear()


def test_a_plain_form_may_end_at_the_panel(visit, endpoint):
    panel = endpoint.url.removesuffix("/v1")
    make_survey(questions=1, checks=False, crowd=f'completion_url = "{panel}/done"')
    link = f"{site_address()}{public_path()}?PROLIFIC_PID=5f3a"
    page = visit(link, may_reach=panel, java_script_enabled=False)
    page.get_by_role("button", name="I consent").click()
    page.get_by_label("old").check()
    page.get_by_label("Woman").check()
    page.get_by_role("button", name="Start").click()
    with page.expect_response(f"{panel}/done") as arrival:
        page.locator("fieldset [value='4']").first.click()
        page.get_by_role("button", name="Save and continue").click()
    assert arrival.value.request.headers["referer"] == f"{site_address()}/"


def test_the_report_file_is_styled_under_its_own_policy(visit, tmp_path):
    study = sample_study()
    lead = visit(link_for("mina", slug=study.slug, role="lead"))
    file = tmp_path / "report.html"
    file.write_bytes(lead.request.get(f"{site_address()}/studies/sample/report.html").body())
    font = "getComputedStyle(document.body).fontFamily"
    report = visit(file.as_uri())
    assert report.evaluate(font) == lead.evaluate(font)
    assert report.locator("svg").count() >= len(list(build_report(study).plots())) > 0
