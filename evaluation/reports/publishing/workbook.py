"""The main table, and every result table that has rows, in one workbook."""

from django.utils.translation import gettext as _

from evaluation.reports.export import result_names, result_table
from evaluation.reports.judge_parts.sections import judged_measures
from evaluation.reports.judge_parts.verdicts import verdict_sentence
from evaluation.reports.main_table import MAIN_TABLE
from evaluation.reports.publishing.documents import disclaimers
from evaluation.reports.publishing.paper_table import PaperTable
from evaluation.reports.report import lay_out
from evaluation.reports.results import Results
from evaluation.tables.xlsx.writing import write_sheets


def results_workbook(results: Results) -> bytes:
    report = lay_out(results)
    cautions = [f"{s.title}: {caution}" for s in report.sections for caution in s.cautions]
    verdict = report.sections[0].parts if report.has_verdict else []
    about = [report.title, *disclaimers(sample=report.sample, split=report.split)]
    about += [sentence for part in verdict for sentence in (part.finding, *part.remarks)]
    about += [*cautions, *report.statements]
    about += [
        verdict_sentence(measure, row) for measure, rows in judged_measures(results) for row in rows
    ]
    about += [_("Methods"), report.methods] if report.methods else []
    names = [name for name in result_names(results.study) if getattr(results, name)]
    tables = {MAIN_TABLE: PaperTable(results).table()} if results.scores else {}
    return write_sheets(about, tables | {name: result_table(results, name) for name in names})
