"""Compiling LaTeX, and reading what a PDF shows."""

import os
import shutil
import subprocess

import pytest


def need(*programs):
    if lacking := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{lacking[0]} is not installed")


def in_article(tables):
    return (
        "\\documentclass{article}\\usepackage{booktabs}\n"
        f"\\begin{{document}}\n{tables}\n\\end{{document}}\n"
    )


def compiled(source, folder):
    """The text of the PDF, none of which may stick out of its page."""
    need("pdflatex", "pdftotext")
    (folder / "t.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "t"]
    run = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    log = run.stdout.decode(errors="replace")
    assert run.returncode == 0, log[-2000:]
    assert "Overfull" not in log
    assert "Float too large" not in log
    return subprocess.check_output(["pdftotext", "-raw", "t.pdf", "-"], cwd=folder).decode()
