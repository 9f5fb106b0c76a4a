"""Asking a judge: what it lacks, what it is sent, and how its verdicts are read and stored."""
