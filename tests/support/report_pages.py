"""Reading the report's pages one after another."""

from bs4 import BeautifulSoup


def read_report(lead, slug="s", **query):
    """Leave the browser with the Results page, each section's page and the methods as one.

    The findings and the main figures come only once, from their sections.
    """
    summary = lead.get(f"/studies/{slug}/results/", **query).page
    links = summary.select(".findings > li[id] > p > a, #methods")
    pages = [str(lead.get(link["href"]).page.main) for link in links]
    for repeated in summary.select(".findings, .main-figures"):
        repeated.decompose()
    lead.page = BeautifulSoup("".join([str(summary.main), *pages]), "html.parser")
    lead.content, lead.text = lead.page.encode(), " ".join(lead.page.get_text().split())
    return lead
