"""The result tables' rows. A field is a column of the export. What is undefined is None.

`units` is the n behind an interval, so a conversation counts as one.
"""
