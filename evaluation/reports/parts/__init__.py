"""The parts of a report: a finding that claims no more than its figures do, tables and plots."""
